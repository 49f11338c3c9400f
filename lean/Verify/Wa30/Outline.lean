import Verify.Outlines
import Verify.Wa30.Abstraction
import Verify.Wa30.Simulation
import Wa30Things

/-! ## What a rough state tells of an expression -/

namespace Wa30
open List

def Role.kind (role : Role) : Kind := bif role.thief then .thief else .helper

def Node.seen (n : Node) : List Thing := (n.state n.doughnuts).things

theorem Node.Covers.seen {g n s} (covers : Node.Covers g n s) : n.seen ~ s.things := by
  obtain ⟨_, same, rfl⟩ := covers
  exact .cons _ (.append_right _ (same.1.symm.map _))

variable (kept : Kept) (key : Key) (cloud : Cloud)

def Piece.loadBoxes (pieces : List Piece) (test : Nat → Bool) : List Box :=
  pieces.filterMap fun p => (p.load.filter test).map fun c => { place := .cell c, flag := p != .lying c }

def Key.outline : Outline :=
  let all := key.sure ++ cloud.toList
  let exact := (key.sure.filterMap (·.load)).distinct
  ⟨.player, 1, 1, all.filterMap fun | .player c facing holding => some ⟨.cell c, holding, facing⟩ | _ => none⟩ ::
    (exact.map (fun c => ⟨.doughnut, 1, 1, Piece.loadBoxes all (· == c)⟩)
      ++ key.zones.distinct.map (fun zone =>
        let loose := key.zones.count zone - exact.countP (kept.zone · == zone)
        ⟨.doughnut, loose, loose, Piece.loadBoxes all fun c => kept.zone c == zone && !exact.contains c⟩)
      ++ kept.roster.map fun badge =>
        let poses (pieces : List Piece) : List Box := pieces.filterMap fun
          | .mole m => if m.badge = badge then some m.mole.thing.box else none
          | _ => none
        ⟨badge.2.kind, if badge.2 = .helper ∨ poses key.sure ≠ [] then 1 else 0, 1, poses all⟩)

variable {g : Setting} {kept key cloud} {n : Node}

theorem Node.Ok.held_iff (ok : n.Ok g) {p c} (has : n.Has p) (load : p.load = some c) :
    (p != .lying c) = (n.state n.doughnuts).held.has c := by
  have := ok.guards_iff (role := .helper) has load
  rw [Node.has_held]
  cases p <;> simp_all [Piece.yieldsTo, Role.thief, Piece.load]

theorem Key.Stands.outline (stands : key.Stands kept cloud n) (fits : n.Fits g kept) :
    (key.outline kept cloud).Shows n.seen := by
  have all (p) (has : n.Has p) : p ∈ key.sure ++ cloud.toList := by simpa using stands.loose p has
  have boxed {c least most} {test : Nat → Bool} (member : c ∈ n.doughnuts) (passes : test c = true) :
      (Part.mk .doughnut least most (Piece.loadBoxes (key.sure ++ cloud.toList) test)).Allows
        { kind := .doughnut, cell := c, flag := (n.state n.doughnuts).held.has c } := by
    obtain ⟨p, has, load⟩ := fits.mem_doughnuts.mp member
    exact ⟨rfl, { place := .cell c, flag := p != .lying c },
      mem_filterMap.mpr ⟨p, all p has, by simp [load, Option.filter, passes]⟩, rfl, by simp [fits.held_iff has load], nofun⟩
  have inside (c) (member : c ∈ (key.sure.filterMap (·.load)).distinct) : c ∈ n.doughnuts :=
    fits.mem_doughnuts.mpr ((mem_filterMap.mp (mem_distinct.mp member)).imp fun p => And.imp_left (stands.sure p))
  have once := nodup_distinct (key.sure.filterMap (·.load))
  unfold Key.outline
  generalize (key.sure.filterMap (·.load)).distinct = exact at inside once
  have perm : exact ~ n.doughnuts.filter exact.contains :=
    (perm_ext_iff_of_nodup once (fits.distinct.filter _)).mpr (by simpa using inside)
  refine .cons ⟨rfl, _, mem_filterMap.mpr ⟨.player n.player n.facing n.holding, all _ (by simp), rfl⟩,
    Thing.has_box ⟨.player, n.player, n.holding, n.facing⟩⟩ (.append (.split exact.contains ?_ ?_) ?_)
  · exact (Outline.Shows.each fun c member => boxed (test := (· == c)) (inside c member) (beq_self_eq_true c)).perm (perm.map _)
  · refine .grouped kept.zone (nodup_distinct _) (fun c member => ?_) fun zone _ => ?_
    · obtain ⟨member, loose⟩ := mem_filter.mp member
      exact ⟨mem_distinct.mpr (stands.zones.mem_iff.mpr (mem_map_of_mem member)), boxed member (by simpa using loose)⟩
    · have same := Nat.sub_eq_of_eq_add' (countP_eq_countP_filter_add n.doughnuts (kept.zone · == zone) exact.contains)
      rw [stands.zones.count_eq]
      simp only [count, countP_map, Function.comp_def, perm.countP_eq, Node.state]
      exact ⟨Nat.le_of_eq same, Nat.le_of_eq same.symm⟩
  have badges : kept.roster.Nodup := fits.ascends.imp fun less same => by simp [same] at less
  rw [show (n.state n.doughnuts).moles = n.moles.map (·.mole) from rfl, map_map]
  refine .grouped Agent.badge badges (fun m member => ⟨fits.roster.subset (mem_map_of_mem member), rfl, _,
    mem_filterMap.mpr ⟨.mole m, all _ (by simpa), if_pos rfl⟩, Thing.has_box _⟩) fun badge listed => ⟨?_, ?_⟩
  · dsimp only
    split
    next there =>
      refine countP_pos_iff.mpr (there.elim (fun helper => by simpa using fits.helpers badge listed helper) fun sure => ?_)
      obtain ⟨box, posed⟩ := exists_mem_of_ne_nil _ sure
      obtain ⟨p, member, pose⟩ := mem_filterMap.mp posed
      have has := stands.sure p member
      cases p <;> simp at pose
      exact ⟨_, Node.has_mole.mp has, beq_iff_eq.mpr pose.1⟩
    · exact Nat.zero_le _
  · simpa [count, countP_map, Function.comp_def] using nodup_iff_count.mp (badges.sublist fits.roster) badge

end Wa30
