import Verify.Wa30.Pieces
import Verify.Wa30.RouteBounds

/-! ## The changes that a piece may make, when the others are known only roughly -/

namespace Wa30
open List

/-- What is known of a state's pieces. -/
structure View where
  sure : List Piece
  possible : Piece → Bool
  /-- The moles that there may be. -/
  roster : List (Nat × Role)
  /-- Cells that surely have a doughnut. -/
  full : List Nat
  crowd : Range
  wanted : (thief : Bool) → Range

def Agent.badge (m : Agent) : Nat × Role := (m.number, m.role)

variable (g : Setting)

structure View.Shows (v : View) (n : Node) : Prop where
  sure : ∀ p ∈ v.sure, n.Has p
  possible : ∀ p, n.Has p → v.possible p = true
  roster : ∀ m ∈ n.moles, m.badge ∈ v.roster
  full : ∀ c ∈ v.full, c ∈ n.doughnuts
  crowd : v.crowd.Bounds (n.crowd n.lying)
  wanted : ∀ role : Role, (v.wanted role.thief).Bounds (n.wanted g role n.lying)

namespace View
variable (v : View)

/-- The pieces that may have a doughnut on `c`. -/
def bearers (c : Nat) : List Piece :=
  filter v.possible <| .lying c :: Dir.all.flatMap fun offset =>
    let cell := Cell.go c offset.opposite
    .player cell offset true :: v.roster.map fun (number, role) => .mole ⟨role, cell, offset, number⟩

def thievesOn (c : Nat) : List Agent :=
  filter (fun m => m.role.thief && v.possible (.mole m)) <|
    (none :: Dir.all.map some).flatMap fun holds => v.roster.map fun (number, role) => ⟨role, c, holds, number⟩

/-- Pieces that clash with those that stay are weeded out later. -/
def playerChanges (c : Nat) (facing : Dir) (holding : Bool) : List Change :=
  let me := Piece.player c facing holding
  let front := Cell.go c facing
  { gone := [me], come := [me] } :: if holding then
    { gone := [me], come := [.player c facing false, .lying front] } ::
      (Dir.all.filter fun d => g.bears c facing (Cell.go c d)).map fun d =>
        ⟨[me], [.player (Cell.go c d) facing true], front, Cell.go front d⟩
  else
    (Dir.all.filter fun d => g.walkable.has (Cell.go c d)).map
        (fun d => { gone := [me], come := [.player (Cell.go c d) d false] })
      ++ (Dir.all.filter fun d => !g.walkable.has (Cell.go c d) || v.crowd.most.has (Cell.go c d)).map
        (fun d => { gone := [me], come := [.player c d false] })
      ++ (v.bearers front).map (fun p => { gone := [me, p], come := .player c facing true :: p.emptied })
      ++ (v.thievesOn front).map fun m =>
        { gone := [me, .mole m], come := me :: (Piece.mole m).load.toList.map .lying }

def stay (m : Agent) : Change := { gone := [.mole m], come := [.mole m] }

def carryChanges (m : Agent) (offset : Dir) : List Change :=
  let load := Cell.go m.cell offset
  if (g.zone m.role).has load then [{ gone := [.mole m], come := [.mole { m with holds := none }, .lying load] }] else
  let fits (crowd : Bits) :=
    let others := crowd.minus ((Bits.only m.cell).insert load)
    (g.walkable.minus others).and ((g.carryable.minus others).behind offset)
  let goals := (g.zone m.role).behind offset
  (routes m.cell ⟨fits v.crowd.most, fits v.crowd.least⟩ ⟨goals, goals⟩).map fun
    | none => stay m
    | some d => ⟨[.mole m], [.mole { m with cell := Cell.go m.cell d }], load, Cell.go load d⟩

def seekChanges (m : Agent) : List Change :=
  let wanted := v.wanted m.role.thief
  if wanted.least.beside.has m.cell then [] else
  (routes m.cell ⟨g.walkable.minus v.crowd.most, g.walkable.minus v.crowd.least⟩
      ⟨wanted.least.beside, (wanted.most.minus (Bits.only m.cell).beside).beside⟩).map fun
    | none => stay m
    | some d => { gone := [.mole m], come := [.mole { m with cell := Cell.go m.cell d }] }

def takeChanges (m : Agent) : List Change :=
  (Dir.all.filter fun d => (v.wanted m.role.thief).most.has (Cell.go m.cell d)).flatMap fun d =>
    ((v.bearers (Cell.go m.cell d)).filter (·.yieldsTo m.role)).map fun p =>
      { gone := [.mole m, p], come := .mole { m with holds := d } :: p.emptied }

def moleChanges (m : Agent) (takes : Bool) : List Change :=
  bif takes then m.holds.elim (v.takeChanges m) fun _ => []
  else m.holds.elim (v.seekChanges g m) (v.carryChanges g m)

theorem _root_.Wa30.Bits.go_back {w : Bits} {c : Nat} (h : w.has c = true) (d) :
    Cell.go (Cell.go c d) d.opposite = c := by
  have := Bits.large h
  cases d <;> simp only [Dir.opposite, Cell.go_eq] <;> grind

theorem _root_.Wa30.Bits.not_beside {w : Bits} {here c} (far : w.beside.has here = false) (h : w.has c = true) :
    (Bits.only here).beside.has c = false := by
  refine Bool.eq_false_iff.mpr fun near => ?_
  obtain ⟨-, d, next⟩ := (Bits.has_beside ..).mp near
  simp only [Bits.has_only, Bool.and_eq_true, decide_eq_true_eq] at next
  obtain ⟨shown, rfl⟩ := next
  exact Bool.eq_false_iff.mp far ((Bits.has_beside ..).mpr ⟨shown, d.opposite, by rwa [Bits.go_back h]⟩)

variable {g v} {n : Node}
attribute [local irreducible] route routes Bits.has

theorem Shows.mem_bearers (shows : v.Shows g n) (ok : n.Ok g) {p c} (has : n.Has p) (load : p.load = some c) :
    p ∈ v.bearers c := by
  refine mem_filter.mpr ⟨?_, shows.possible p has⟩
  obtain rfl | ⟨rfl, -, rfl⟩ | ⟨⟨role, cell, holds, number⟩, rfl, member, holder⟩ := has.holder load
  · simp
  · exact mem_cons_of_mem _ (mem_flatMap.mpr ⟨n.facing, by simp, by simp [Node.front, Bits.go_back ok.player]⟩)
  · obtain ⟨offset, rfl, rfl⟩ := Agent.holdsAt_iff.mp holder
    exact mem_cons_of_mem _ (mem_flatMap.mpr ⟨offset, by simp, mem_cons_of_mem _ <|
      mem_map.mpr ⟨_, shows.roster _ member, by simp [Agent.badge, Bits.go_back (ok.moles _ member).1]⟩⟩)

theorem moved_perm {before after : List Nat} {source target} :
    source :: (before ++ target :: after) ~ target :: (before ++ source :: after) :=
  perm_iff_count.mpr fun c => by simp only [count_cons, count_append]; omega

theorem Shows.player_changes (shows : v.Shows g n) (ok : n.Ok g) (a) :
    ∃ change ∈ v.playerChanges g n.player n.facing n.holding,
      .player n.player n.facing n.holding ∈ change.gone ∧ n.Becomes (n.movePlayer g a) change := by
  have same : ∃ change ∈ v.playerChanges g n.player n.facing n.holding,
      .player n.player n.facing n.holding ∈ change.gone ∧ n.Becomes n change :=
    ⟨_, mem_cons_self, by simp, by simp, by simp, fun _ => rfl, .rfl⟩
  cases holding : n.holding <;> cases a <;>
    simp only [Node.movePlayer, playerChanges, holding, if_true, if_false, Bool.false_eq_true] at same ⊢
  case true.arrow d =>
    split
    case isFalse => exact same
    next fits =>
    obtain ⟨before, after, split, moved⟩ :=
      moved_split (ok.load_once (Node.holders_front holding)) (Cell.go n.front d)
    simp only [Bool.and_eq_true] at fits
    refine ⟨_, mem_cons_of_mem _ (mem_cons_of_mem _ (mem_map_of_mem (mem_filter.mpr ⟨Dir.mem_all d, fits.1.1⟩))),
      by simp, by simpa, by simp, ?_, by rw [moved, split]; exact moved_perm⟩
    rw [moved]
    have := Bits.go_comm ok.player n.facing d
    clear same fits moved shows ok
    count_pieces [split, holding]
  case true.act =>
    refine ⟨_, mem_cons_of_mem _ mem_cons_self, by simp, by simpa, by simp, ?_, .rfl⟩
    clear same shows ok
    count_pieces [holding]
  case false.arrow d =>
    clear same
    split <;> rename_i free
    · refine ⟨_, mem_cons_of_mem _ (mem_append_left _ (mem_append_left _ (mem_append_left _ (mem_map_of_mem
        (mem_filter.mpr ⟨Dir.mem_all d, (Bool.and_eq_true_iff.mp free).1⟩))))), by simp, by simpa, by simp, ?_, .rfl⟩
      clear shows ok free
      count_pieces [holding]
    · refine ⟨_, mem_cons_of_mem _ (mem_append_left _ (mem_append_left _ (mem_append_right _ (mem_map_of_mem
        (mem_filter.mpr ⟨Dir.mem_all d, ?_⟩))))), by simp, by simpa, by simp, ?_, .rfl⟩
      · have := (shows.crowd (Cell.go n.player d)).2
        have := @Bits.onScreen_of_has g.walkable (Cell.go n.player d)
        simp only [Node.has_crowd] at *; grind
      · clear shows ok free
        count_pieces [holding]
  case false.act =>
    split
    next there =>
      obtain ⟨q, has, load⟩ := ok.mem_doughnuts.mp (show n.front ∈ n.doughnuts by simpa using there)
      refine ⟨_, mem_cons_of_mem _ (mem_append_left _ (mem_append_right _
        (mem_map_of_mem (shows.mem_bearers ok has load)))), by simp, by simp [holding, has], ?_, fun p => ?_, .rfl⟩
      · simp; rintro rfl; cases load
      have wrest := ok.copies_wrest has load p
      have lift : ∀ p, Node.copies { n with holding := true, moles := n.moles.map (·.lose n.front) } p
          + [Piece.player n.player n.facing false, .lying n.front].count p =
          (n.wrest n.front).copies p + [Piece.player n.player n.facing true].count p := by
        clear same shows ok wrest has load there
        count_pieces [Node.wrest, holding]
      have lift := lift p
      simp only [count_cons, count_nil] at wrest lift ⊢
      omega
    have kept {l : List Agent} (h : ∀ m ∈ l, (m.role.thief && m.cell == n.front) = false) :
        l.filter (fun m => !(m.role.thief && m.cell == n.front)) = l :=
      filter_eq_self.mpr fun m member => by simp only [h m member, Bool.not_false]
    obtain none | ⟨early, ⟨role, cell, holds, number⟩, late, split, has, first, second⟩ :=
      none_or_one (fun m => m.role.thief && m.cell == n.front) (l := n.moles)
        (Nat.le_trans (countP_mono_left (by simp)) (Nat.le_trans (Nat.le_add_left ..) (ok.apart n.front)))
    · rw [kept none]; cases n; cases holding; exact same
    have member : ⟨role, cell, holds, number⟩ ∈ n.moles := by simp [split]
    simp only [split, filter_append, filter_cons, kept first, kept second, has, Bool.not_true,
      Bool.false_eq_true, if_false]
    simp only [Bool.and_eq_true, beq_iff_eq] at has
    refine ⟨_, mem_cons_of_mem _ (mem_append_right _ (mem_map_of_mem (a := ⟨role, cell, holds, number⟩) ?_)),
      by simp, by simp [holding, member], by simp, ?_, .rfl⟩
    · refine mem_filter.mpr ⟨mem_flatMap.mpr ⟨holds, by cases holds <;> simp,
        mem_map.mpr ⟨_, shows.roster _ member, by rw [has.2]; rfl⟩⟩, ?_⟩
      simp [has.1, shows.possible _ (Node.has_mole.mpr member)]
    · clear same shows ok kept first second member has
      cases holds <;> simp only [Piece.load, Option.map, Option.toList, map] <;> count_pieces [split, holding]

theorem Shows.mole_changes {m later deed} (shows : v.Shows g (n.join (m :: later))) (ok : (n.join (m :: later)).Ok g)
    (member : deed ∈ (n.join (m :: later)).deeds g m) :
    ∃ change ∈ v.moleChanges g m deed.takes,
      .mole m ∈ change.gone ∧ (n.join (m :: later)).Becomes ((n.perform g m deed).join later) change := by
  have allowed := (ok.allows Node.mem_join member).1
  have mine : (n.join (m :: later)).Has (.mole m) := Node.has_mole.mpr Node.mem_join
  have stays : .mole m ∈ (stay m).gone ∧ (n.join (m :: later)).Becomes ((n.perform g m .rest).join later) (stay m) :=
    ⟨by simp [stay], by simpa [stay] using mine, by simp [stay], by simp [stay, Node.perform], .rfl⟩
  have crowd := shows.crowd
  have wanted := shows.wanted m.role
  obtain ⟨role, cell, _ | offset, number⟩ := m
  case some =>
    obtain rfl := mem_singleton.mp member
    clear member
    clear allowed
    simp only [Node.carrying]
    by_cases home : (g.zone role).has (Cell.go cell offset) = true
    case pos =>
      rw [if_pos home]
      simp only [Deed.takes, moleChanges, cond_false, Option.elim_some, carryChanges, home, if_true]
      have perm := g.letGo_perm n.doughnuts (Cell.go cell offset)
      refine ⟨_, mem_cons_self, by simp, by simpa using mine, by simp, ?_, perm.cons _⟩
      simp only [Node.perform]
      generalize g.letGo _ _ = order at perm
      have counts := perm.count_eq
      clear stays crowd wanted shows ok mine perm home
      count_pieces []
    rw [if_neg home]
    generalize step : route cell _ _ = found
    suffices listed : found ∈ routes cell _ _ by
      cases found <;> simp only [Deed.takes, moleChanges, cond_false, Option.elim_some, carryChanges, home, if_false, Bool.false_eq_true]
      · exact ⟨_, mem_map_of_mem listed, stays⟩
      next d =>
      obtain ⟨before, after, split, moved⟩ := moved_split
        (ok.load_once (c := Cell.go cell offset) (Node.holders_load Node.mem_join (by simp))) (Cell.go (Cell.go cell offset) d)
      simp only [Node.join] at split moved
      refine ⟨_, mem_map_of_mem listed, by simp, by simpa using mine, by simp, ?_, ?_⟩
      · have := Bits.go_comm (ok.moles _ Node.mem_join).1 offset d
        simp only [Node.perform, moved] at this ⊢
        clear stays crowd wanted shows ok mine step listed moved
        count_pieces [split]
      · simp only [Node.perform, Node.join, moved]; rw [split]; exact moved_perm
    refine step ▸ route_mem_routes (Bits.onScreen_of_has (ok.moles _ Node.mem_join).1) (fun c => ?_) fun c => ⟨id, id⟩
    have := crowd c; have := crowd (Cell.go c offset)
    simp only [Bits.has_and, Bits.has_minus, Bits.has_behind]
    clear stays crowd wanted shows ok mine step
    grind
  simp only [Node.deeds, Node.seeking] at member
  split at member <;> rename_i near
  · obtain ⟨d, -, rfl⟩ := mem_map.mp member
    obtain ⟨-, q, has, load, yields⟩ := ok.wants_iff_yields.mp allowed.2
    refine ⟨_, mem_flatMap.mpr ⟨d, mem_filter.mpr ⟨Dir.mem_all d, (wanted _).2 (ok.has_wanted.mpr allowed.2)⟩,
      mem_map_of_mem (mem_filter.mpr ⟨shows.mem_bearers ok has load, yields⟩)⟩,
      by simp, by simp only [forall_mem_cons]; exact ⟨mine, has, nofun⟩, ?_, fun p => ?_, .rfl⟩
    · simp; rintro rfl; cases load
    have wrest := ok.copies_wrest has load p
    have lift : ∀ p, ((n.perform g ⟨role, cell, none, number⟩ (.take d)).join later).copies p
        + [Piece.mole ⟨role, cell, none, number⟩, .lying (Cell.go cell d)].count p =
        ((n.join (⟨role, cell, none, number⟩ :: later)).wrest (Cell.go cell d)).copies p
          + [Piece.mole ⟨role, cell, some d, number⟩].count p := by
      simp only [Node.perform, Node.wrest, Node.join, map_append, map_cons, lose_nothing (ok.spares allowed.2),
        show Agent.lose (Cell.go cell d) ⟨role, cell, none, number⟩ = ⟨role, cell, none, number⟩ from rfl]
      clear stays crowd wanted shows ok mine wrest has load member near allowed yields
      count_pieces []
    have lift := lift p
    simp only [count_cons, count_nil] at wrest lift ⊢
    omega
  have besides : Range.Bounds ⟨(v.wanted role.thief).least.beside,
        ((v.wanted role.thief).most.minus (Bits.only cell).beside).beside⟩
      (Node.wanted g (n.join (⟨role, cell, none, number⟩ :: later)) role (n.join (⟨role, cell, none, number⟩ :: later)).lying).beside :=
    fun c => by
      simp only [Bits.has_beside]
      exact ⟨And.imp_right (·.imp fun _ => (wanted _).1), And.imp_right (·.imp fun _ h => by
        rw [Bits.has_minus, (wanted _).2 h, Bits.not_beside (Bool.eq_false_iff.mpr near) h]; rfl)⟩
  have listed := route_mem_routes (free := ⟨g.walkable.minus v.crowd.most, g.walkable.minus v.crowd.least⟩)
    (open' := g.walkable.minus ((n.join (⟨role, cell, none, number⟩ :: later)).crowd (n.join (⟨role, cell, none, number⟩ :: later)).lying))
    (here := cell) (Bits.onScreen_of_has (ok.moles _ Node.mem_join).1) (fun c => by have := crowd c; simp only [Bits.has_minus]; clear besides member near wanted stays crowd; grind) besides
  have far := mt (besides cell).1 near
  split at member <;> rename_i step <;> obtain rfl := mem_singleton.mp member <;> rw [step] at listed <;>
    simp only [Deed.takes, moleChanges, cond_false, Option.elim_none, seekChanges, far, if_false, Bool.false_eq_true]
  · refine ⟨_, mem_map_of_mem listed, by simp, by simpa using mine, by simp, ?_, .rfl⟩
    clear stays crowd wanted shows ok mine member near allowed besides listed far step
    count_pieces [Node.perform]
  · exact ⟨_, mem_map_of_mem listed, stays⟩

end View
end Wa30
