import Std.Data.HashSet
import Verify.M0r0.Quick

/-! ## A closed set of rough states

A rough state has the squares, the doors and the kept marks exactly, and no selection. Each other
mark is on one of its `loose` cells. Which marks are kept is a hint that soundness does not rest on. -/

namespace M0r0
open List

structure Rough where
  key : Node
  loose : Nat
  deriving DecidableEq

instance : Hashable Rough := ⟨fun r => hash (r.key.direct, r.key.mirror, r.key.marks)⟩

structure Kept (g : Setting) where
  /-- Of the marks at the level's start. -/
  home : Nat → Bool
  ground : Cells
  holds : ∀ c, g.holdsMark g.rules c = true → ground.has c = true
  large : ∀ c, g.holdsMark g.rules c = true → 66 ≤ c

variable {g : Setting} (kept : Kept g)

def Kept.push (closed loose : Cells) : Cells := loose ∪ loose.beside ∩ kept.ground.minus closed

/-- Letting the loose marks go as far as they can keeps the rough states few. -/
def Kept.spread (closed : Cells) : Nat → Cells → Cells
  | 0, loose => loose
  | most + 1, loose => if kept.push closed loose = loose then loose else spread closed most (kept.push closed loose)

def Kept.rough (key : Node) (loose : Cells) : Rough := ⟨{ key with selected := none }, kept.spread key.closed 4096 loose⟩

def Kept.roughen (keep : Nat → Bool) (n : Node) : Rough :=
  kept.rough { n with marks := n.marks.filter keep } (.of (n.marks.filter (!keep ·)))

namespace Rough
variable (r : Rough)

variable (g) in
/-- Where a square may end, and whether that takes a loose mark in its way. -/
def ends (square : Nat) (d : Dir) : List (Nat × Bool) :=
  let target : Nat := Cell.go square d
  if !r.key.free g target then [(square, false)]
  else if Cells.has r.loose target && target != r.key.direct && target != r.key.mirror then [(target, false), (square, true)]
  else [(target, false)]

def land (direct mirror : Nat) : Rough :=
  if g.hazards.has direct || g.hazards.has mirror then kept.roughen kept.home (r.key.restart g)
  else kept.rough (Node.refresh g { r.key with direct, mirror, won := g.meets r.key.direct r.key.mirror direct mirror }) r.loose

def arrow (d : Dir) : List Rough :=
  (r.ends g r.key.direct d).flatMap fun direct => (r.ends g r.key.mirror (mirrored d)).filterMap fun mirror =>
    if direct.2 ∧ mirror.2 ∧ g.home.length < r.key.marks.length + 2 ∧
      Cell.go r.key.direct d ≠ Cell.go r.key.mirror (mirrored d) then none
    else r.land kept direct.1 mirror.1

def next : List Rough :=
  kept.rough (r.key.refresh g) (kept.push r.key.closed r.loose) :: Dir.all.flatMap fun d =>
    r.arrow kept d ++ r.key.marks.map fun mark => kept.rough (r.key.pushMark g mark d) r.loose

structure Stands (n : Node) : Prop where
  direct : r.key.direct = n.direct
  mirror : r.key.mirror = n.mirror
  closed : r.key.closed = n.closed
  won : r.key.won = n.won
  marks : ∃ others, n.marks ~ r.key.marks ++ others ∧ ∀ k ∈ others, Cells.has r.loose k = true

variable {r kept} {n : Node}

theorem Stands.rough {key loose} (h : Stands ⟨key, loose⟩ n) : (kept.rough key loose).Stands n := by
  have grows (k most) (loose : Cells) (h : loose.has k = true) : (kept.spread key.closed most loose).has k = true := by
    fun_induction Kept.spread kept key.closed most loose
    case case3 ih => exact ih (by simp [Kept.push, h])
    all_goals exact h
  exact ⟨h.1, h.2, h.3, h.4, h.5.imp fun _ => And.imp_right fun all k member => grows _ _ _ (all k member)⟩

theorem stands_roughen (keep) : (kept.roughen keep n).Stands n :=
  .rough ⟨rfl, rfl, rfl, rfl, _, (filter_append_perm keep _).symm, by simp⟩

theorem Stands.refresh {loose} (h : Stands ⟨r.key, loose⟩ n) : (kept.rough (r.key.refresh g) loose).Stands (n.refresh g) :=
  .rough ⟨h.1, h.2, by simp only [Node.refresh, ← h.1, ← h.2], h.4, h.5⟩

theorem Stands.rest (h : r.Stands n) :
    (kept.rough (r.key.refresh g) (kept.push r.key.closed r.loose)).Stands (n.refresh g) :=
  .refresh ⟨h.1, h.2, h.3, h.4, h.5.imp fun _ => And.imp_right fun all k member => by simp [Kept.push, all k member]⟩

theorem Stands.free (h : r.Stands n) {c} (free : n.free g c = true) : r.key.free g c = true := by
  obtain ⟨_, _, closed, _, others, perm, _⟩ := h
  simp_all [Node.free, perm.mem_iff]

theorem Stands.push (h : r.Stands n) (ok : n.Ok g) {mark} (selected : n.selected = some mark) (d) :
    ∃ next ∈ r :: r.next kept, next.Stands (n.pushMark g mark d) := by
  simp only [Node.pushMark]
  split
  case isFalse => split; exact ⟨_, mem_cons_of_mem _ mem_cons_self, h.rest⟩; exact ⟨r, mem_cons_self, h⟩
  next free =>
  have ⟨direct, mirror, closed, won, others, perm, inside⟩ := h
  have distinct := perm.nodup_iff.mp ok.placed.2.2.2.1
  have moved : (n.marks.moved mark (Cell.go mark d)).sorted ~
      r.key.marks.moved mark (Cell.go mark d) ++ others.moved mark (Cell.go mark d) :=
    (sorted_perm _).trans (by simpa only [moved_eq_map, map_append] using perm.map _)
  have still {l : List Nat} (absent : mark ∉ l) : l.moved mark (Cell.go mark d) = l := by
    rw [moved_eq_map, map_eq_self (by grind)]
  simp only [Bool.and_eq_true] at free
  by_cases member : mark ∈ r.key.marks
  · refine ⟨kept.rough (r.key.pushMark g mark d) r.loose, mem_cons_of_mem _ (mem_cons_of_mem _
      (mem_flatMap.mpr ⟨d, Dir.mem_all d, mem_append_right _ (mem_map_of_mem member)⟩)), .rough ?_⟩
    simp only [Node.pushMark, h.free free.1.1.1, free, direct, mirror, Bool.and_self, if_true]
    rw [still (l := others) fun again => (nodup_append.mp distinct).2.2 _ member _ again rfl] at moved
    exact ⟨rfl, rfl, rfl, won, others, moved.trans ((sorted_perm _).symm.append_right _), inside⟩
  refine ⟨_, mem_cons_of_mem _ mem_cons_self, .refresh ⟨direct, mirror, closed, won, _, still member ▸ moved, fun k listed => ?_⟩⟩
  obtain ⟨k, there, rfl⟩ := mem_map.mp (moved_eq_map .. ▸ listed)
  split
  case isFalse => simp [Kept.push, inside k there]
  next same =>
  subst same
  have large := kept.large _ (ok.placed.2.2.2.2 _ (ok.selected _ selected)).1
  have beside := (Cells.has_beside r.loose (kept.large _ free.1.1.2)).mpr ⟨d.opposite, by
    rw [show Cell.go (Cell.go k d) d.opposite = k by cases d <;> simp only [Dir.opposite, Cell.go_eq] <;> grind]
    exact inside k there⟩
  have open' := (Bool.and_eq_true_iff.mp free.1.1.1).2
  simp only [Kept.push, Nat.lor_eq, Nat.land_eq, Cells.has_union, Cells.has_inter, Cells.has_minus, beside,
    kept.holds _ free.1.1.2, closed, open', Bool.and_self, Bool.or_true]

theorem Stands.arrow (h : r.Stands n) (ok : n.Ok g) (d) : ∃ next ∈ r.arrow kept d, next.Stands (n.moveSquares g d) := by
  have ⟨direct, mirror, closed, won, others, perm, inside⟩ := h
  have lands (square d) : ∃ stopped, (n.landing g square d, stopped) ∈ r.ends g square d ∧
      (stopped = true → Cell.go square d ∈ others) := by
    have apart := ok.placed.2.2.2.2 (Cell.go square d)
    have inside := inside (Cell.go square d)
    refine ⟨r.key.free g (Cell.go square d) && !n.free g (Cell.go square d), ?_⟩
    simp only [ends, Node.landing, Node.free, has_eq, perm.mem_iff, mem_append, direct, mirror, closed] at apart ⊢
    clear perm h ok
    grind
  obtain ⟨first, one, a⟩ := lands n.direct d
  obtain ⟨second, two, b⟩ := lands n.mirror (mirrored d)
  refine ⟨r.land kept (n.landing g n.direct d) (n.landing g n.mirror (mirrored d)), mem_flatMap.mpr
    ⟨_, direct ▸ one, mem_filterMap.mpr ⟨_, mirror ▸ two, ?_⟩⟩, ?_⟩
  · rw [direct, mirror]
    refine if_neg fun ⟨one, two, few, differ⟩ => ?_
    have := length_pos_of_mem ((mem_erase_of_ne differ).mpr (a one))
    rw [length_erase_of_mem (b two)] at this
    rw [← ok.count, perm.length_eq, length_append] at few
    omega
  simp only [land, Node.moveSquares, direct, mirror]
  split
  · have same : (r.key.restart g) = { n.restart g with selected := r.key.selected } := by
      simp only [Node.restart, closed, won]; split <;> rfl
    rw [same]; exact stands_roughen (kept := kept) (n := n.restart g) kept.home
  · exact .rough ⟨rfl, rfl, rfl, rfl, h.5⟩

theorem Stands.step (h : r.Stands n) (ok : n.Ok g) (a) : ∃ next ∈ r :: r.next kept, next.Stands (n.step g a) := by
  cases a
  case act => exact ⟨_, mem_cons_of_mem _ mem_cons_self, h.rest⟩
  case arrow d =>
    cases selected : n.selected <;> simp only [Node.step, selected]
    · exact (h.arrow (kept := kept) ok d).imp fun _ => And.imp_left fun member =>
        mem_cons_of_mem _ (mem_cons_of_mem _ (mem_flatMap.mpr ⟨d, Dir.mem_all d, mem_append_left _ member⟩))
    · exact h.push ok selected d
  all_goals exact ⟨r, mem_cons_self, h.1, h.2, h.3, h.4, h.5⟩

end Rough

def Kept.closed (mayFail : Rough → Bool) (set : Std.HashSet Rough) : Bool :=
  set.toList.all fun r => !mayFail r && (r.key.won || (r.next kept).all set.contains)

theorem Kept.avoids {kept : Kept g} {mayFail fails set} (closed : kept.closed mayFail set = true) {keep n}
    (start : kept.roughen keep n ∈ set) (sound : ∀ r n, r.Stands n → n.Marked g → mayFail r = false → fails n = false) :
    (space g).Avoids fails n := by
  simp only [Kept.closed, all_eq_true, Std.HashSet.mem_toList, Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true'] at closed
  refine fun (ok : n.Ok g) => ⟨fun n => n.Marked g ∧ (n.won = false → n.Ok g) ∧ ∃ r ∈ set, r.Stands n,
    ⟨ok.marked, fun _ => ok, _, start, Rough.stands_roughen keep⟩, fun n ⟨marked, ok, r, member, stands⟩ =>
      ⟨sound r n stands marked (closed r member).1, fun (playing : n.won = false) m listed => ?_⟩⟩
  obtain ⟨a, rfl⟩ := Node.mem_next.mp listed
  have onward := (closed r member).2.resolve_left (by simp [stands.won, playing])
  obtain ⟨next, follows, stands⟩ := stands.step (kept := kept) (ok playing) a
  exact ⟨(ok playing).marked_step a, (ok playing).step a, next, (mem_cons.mp follows).elim (· ▸ member) (onward next), stands⟩

end M0r0
