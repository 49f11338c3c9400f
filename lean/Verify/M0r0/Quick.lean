import M0r0
import Verify.Cells
import Verify.Lists
import Verify.Space

/-! ## m0r0's rules with a sorted list of marks -/

namespace M0r0
open List

/-- A test of cells, with its answers for the map at hand. -/
structure Memo (test : Nat → Bool) where
  answers : Array Bool
  right : ∀ c (h : c < answers.size), answers[c] = test c

def Memo.make (test) : Memo test := ⟨Array.ofFn (n := 66 * 66) (test ·), by simp⟩

@[inline] def Memo.has {test} (memo : Memo test) (c : Nat) : Bool :=
  if h : c < memo.answers.size then memo.answers[c] else test c

@[simp] theorem Memo.has_eq {test} (memo : Memo test) (c) : memo.has c = test c := by
  unfold has; split <;> simp [memo.right]

def Board.stands (b : Board) (c : Nat) : Bool := b.passable.has c && !b.hazards.has c
def Board.holdsMark (b : Board) (rules : Rules) (c : Nat) : Bool :=
  b.stands c && (rules.isModel || !b.switches.has c)
def Board.doors (b : Board) : Cells := doorsLeftClosed 0 b.colours
def Board.shut (b : Board) (direct mirror : Nat) : Cells :=
  doorsLeftClosed (Cells.only direct ∪ Cells.only mirror) b.colours

def Board.Placed (b : Board) (rules : Rules) (direct mirror : Nat) (marks : List Nat) : Prop :=
  b.stands direct = true ∧ b.stands mirror = true ∧ direct ≠ mirror ∧ marks.Nodup ∧
    ∀ k ∈ marks, b.holdsMark rules k = true ∧ k ≠ direct ∧ k ≠ mirror

instance {b : Board} {rules direct mirror marks} : Decidable (b.Placed rules direct mirror marks) :=
  inferInstanceAs (Decidable (_ ∧ _))

structure Setting extends Board where
  rules : Rules
  home : List Nat
  home_marks : Cells.of home = marks
  placed : toBoard.Placed rules direct mirror home
  standing : Memo toBoard.stands := .make _
  marking : Memo (toBoard.holdsMark rules) := .make _

structure Node where
  direct : Nat
  mirror : Nat
  marks : List Nat
  selected : Option Nat
  closed : Nat
  won : Bool
  deriving DecidableEq

variable (g : Setting)

namespace Node
variable (n : Node)

def state : State := ⟨n.direct, n.mirror, .of n.marks, n.selected, n.closed⟩

def refresh : Node := { n with closed := g.shut n.direct n.mirror }

def free (c : Nat) : Bool := g.passable.has c && !n.marks.has c && !Cells.has n.closed c

def landing (square : Nat) (d : Dir) : Nat :=
  if n.free g (Cell.go square d) then Cell.go square d else square

def pushMark (mark : Nat) (d : Dir) : Node :=
  let target : Nat := Cell.go mark d
  if n.free g target && g.holdsMark g.rules target && target != n.direct && target != n.mirror then
    refresh g { n with marks := (n.marks.moved mark target).sorted, selected := target }
  else if g.inside.has target then n.refresh g
  else n

def restart : Node :=
  let back := { n with direct := g.direct, mirror := g.mirror, marks := g.home }
  if g.rules.isModel then back.refresh g else back

@[inline] def _root_.M0r0.Setting.meets (direct mirror direct' mirror' : Nat) : Bool :=
  direct' == mirror' || (direct' == mirror && mirror' == direct && !g.rules.isModel)

def moveSquares (d : Dir) : Node :=
  let direct := n.landing g n.direct d
  let mirror := n.landing g n.mirror (mirrored d)
  if g.hazards.has direct || g.hazards.has mirror then n.restart g
  else refresh g { n with direct, mirror, won := g.meets n.direct n.mirror direct mirror }

def step : Action → Node
  | .click c => { n with selected := if n.marks.has c then some c else none }
  | .deselect => { n with selected := none }
  | .act => n.refresh g
  | .arrow d => match n.selected with
    | some mark => n.pushMark g mark d
    | none => n.moveSquares g d

def next : List Node := (Action.act :: .deselect :: Dir.all.map Action.arrow ++ n.marks.map Action.click).map (n.step g)

/-- What is left of `Ok` in a won node. -/
def Marked : Prop := n.marks.Nodup ∧ n.marks.length = g.home.length

structure Ok : Prop where
  placed : g.Placed g.rules n.direct n.mirror n.marks
  count : n.marks.length = g.home.length
  selected : ∀ k ∈ n.selected, k ∈ n.marks
  doors : Cells.minus n.closed g.doors = 0
  /-- Doors lag only at the start, where a hazard puts the squares. -/
  lag : (n.direct = g.direct ∧ n.mirror = g.mirror) ∨ n.closed = g.shut n.direct n.mirror
  playing : n.won = false

instance : Decidable (n.Ok g) :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _)
    ⟨fun ⟨a, b, c, d, e, f⟩ => ⟨a, b, c, d, e, f⟩, fun h => ⟨h.1, h.2, h.3, h.4, h.5, h.6⟩⟩

variable {g n}

theorem mem_next {m} : m ∈ n.next g ↔ ∃ a, n.step g a = m := by
  refine ⟨fun h => (mem_map.mp h).imp fun _ h => h.2, fun ⟨a, h⟩ => h ▸ ?_⟩
  cases a
  case click c =>
    by_cases c ∈ n.marks
    · exact mem_map_of_mem (by simpa)
    · exact mem_map.mpr ⟨.deselect, by simp, by simp [step, *]⟩
  all_goals exact mem_map_of_mem (by simp)

theorem shut_doors (b : Board) (direct mirror) : Cells.minus (b.shut direct mirror) b.doors = 0 := by
  refine Cells.eq_zero_iff.mpr fun c => ?_
  simp only [Board.shut, Board.doors, Cells.has_minus]
  generalize Cells.only direct ∪ Cells.only mirror = squares
  induction b.colours with
  | nil => simp [doorsLeftClosed]
  | cons colour rest ih =>
    have : colour.switches.meets 0 = false := by simp [Cells.meets]; rfl
    cases h : colour.switches.meets squares <;> simp [doorsLeftClosed, this, h] <;> grind

theorem ok_refresh (placed : g.Placed g.rules n.direct n.mirror n.marks)
    (count : n.marks.length = g.home.length) (selected : ∀ k ∈ n.selected, k ∈ n.marks)
    (playing : n.won = false) : (n.refresh g).Ok g := ⟨placed, count, selected, shut_doors .., .inr rfl, playing⟩

theorem landing_cases (square d) :
    (n.landing g square d = square ∧ n.free g (Cell.go square d) = false) ∨
      (n.landing g square d = Cell.go square d ∧ n.free g (Cell.go square d) = true) := by
  unfold landing; split <;> simp_all

namespace Ok
variable (ok : n.Ok g)
include ok

theorem split_marks {mark} (selected : n.selected = some mark) (target) :
    ∃ before after, n.marks = before ++ mark :: after ∧
      (n.marks.moved mark target).sorted ~ before ++ target :: after :=
  have ⟨before, after, split, moved⟩ := moved_split (l := n.marks) (source := mark)
    (by rw [ok.placed.2.2.2.1.count, if_pos (ok.selected _ selected)]) target
  ⟨before, after, split, moved ▸ sorted_perm _⟩

theorem restart (idle : n.selected = none) : (n.restart g).Ok g := by
  simp only [Node.restart]; split
  · exact ok_refresh g.placed rfl (by simp [idle]) ok.playing
  · exact ⟨g.placed, rfl, by simp [idle], ok.doors, .inl ⟨rfl, rfl⟩, ok.playing⟩

theorem step (a) (playing : (n.step g a).won = false) : (n.step g a).Ok g := by
  have same := ok_refresh ok.placed ok.count ok.selected ok.playing
  have placed := ok.placed
  cases a <;> simp only [Node.step] at playing ⊢
  case act => exact same
  case deselect => exact { ok with selected := by simp }
  case click c => exact { ok with selected := by simp }
  case arrow d =>
    split at playing
    next mark selected =>
      simp only [pushMark]
      split
      next free =>
        obtain ⟨before, after, split, perm⟩ := ok.split_marks selected (Cell.go mark d)
        refine ok_refresh ?_ (by simpa [perm.length_eq, ← ok.count] using (congrArg length split).symm)
          (by simp [perm.mem_iff]) ok.playing
        simp only [Board.Placed, perm.nodup_iff, perm.mem_iff]
        simp only [Board.Placed, Node.free, split, has_eq] at placed free
        clear perm playing
        grind
      split <;> assumption
    next idle =>
      simp only [moveSquares] at playing ⊢
      split at playing <;> rename_i hazard
      · rw [if_pos hazard]; exact ok.restart idle
      rw [if_neg hazard]
      replace playing : g.meets _ _ _ _ = false := playing
      refine ok_refresh ?_ ok.count ok.selected playing
      have := landing_cases (g := g) (n := n) n.direct d
      have := landing_cases (g := g) (n := n) n.mirror (mirrored d)
      simp only [Board.Placed, Board.stands, free, has_eq, Setting.meets] at *
      grind

theorem marked : n.Marked g := ⟨ok.placed.2.2.2.1, ok.count⟩

theorem marked_step (a) : (n.step g a).Marked g := by
  cases won : (n.step g a).won
  · exact (ok.step a won).marked
  have same : (n.step g a).marks = n.marks := by
    have := ok.playing
    cases a <;> simp only [Node.step, pushMark, moveSquares, Node.restart, refresh] at won ⊢
    grind
  simpa only [Marked, same] using ok.marked

theorem simulates (a) :
    M0r0.step g.rules g.toBoard n.state a = (bif (n.step g a).won then .won else .ok (n.step g a).state) ∧
      ((n.step g a).won = true → ending g.toBoard n.state a = (n.step g a).state) := by
  have stays {m : Node} {result : Result State} {last} (h : result = .ok m.state) (same : m.won = n.won) :
      result = (bif m.won then .won else .ok m.state) ∧ (m.won = true → last = m.state) := by
    simp [h, same, ok.playing]
  have free (c) : (M0r0.free g.toBoard n.state).has c = n.free g c := by
    simp [M0r0.free, Node.free, state, Bool.and_assoc]
  cases a <;> simp only [Node.step, M0r0.step]
  case act => exact stays rfl rfl
  case deselect => exact stays (m := n.step g .deselect) rfl rfl
  case click c => exact stays (m := n.step g (.click c)) (by simp [state, Node.step]) rfl
  case arrow d =>
    rw [show n.state.selected = n.selected from rfl]
    cases selected : n.selected <;> dsimp only
    · have lands (square d) : M0r0.landing g.toBoard n.state square d = n.landing g square d := by
        simp only [M0r0.landing, landing, free, cond_eq_ite]
      simp only [M0r0.moveSquares, moveSquares, ending, lands, cond_eq_ite (_ || _)]
      simp +instances only [show n.state.direct = n.direct from rfl, show n.state.mirror = n.mirror from rfl]
      by_cases hazard : (g.hazards.has (n.landing g n.direct d) || g.hazards.has (n.landing g n.mirror (mirrored d))) = true
      · rw [if_pos hazard, if_pos hazard]
        apply stays <;> simp only [M0r0.restart, Node.restart, ← g.home_marks] <;> cases g.rules.isModel <;> rfl
      rw [if_neg hazard, if_neg hazard]
      exact ⟨by simp [refresh, Setting.meets]; rfl, fun _ => rfl⟩
    next mark =>
      refine stays (congrArg _ ?_) (by simp only [pushMark]; split; rfl; split <;> rfl)
      simp only [M0r0.pushMark, pushMark]
      have allowed (c : Nat) : ((M0r0.free g.toBoard n.state).minus
          (g.hazards ∪ n.state.squares ∪ (bif g.rules.isModel then 0 else g.switches))).has c =
          (n.free g c && g.holdsMark g.rules c && c != n.direct && c != n.mirror) := by
        rw [Cells.has_minus, free]
        cases h : g.rules.isModel <;>
          simp [State.squares, state, Board.holdsMark, Board.stands, Node.free, h] <;> grind
      rw [allowed, cond_eq_ite, cond_eq_ite]
      split
      · obtain ⟨before, after, split, perm⟩ := ok.split_marks selected (Cell.go mark d)
        have distinct := ok.placed.2.2.2.1
        simp only [M0r0.refresh, refresh, state, State.mk.injEq, true_and]
        refine ⟨Cells.ext fun c => ?_, rfl⟩
        simp only [Nat.lor_eq, Cells.has_union, Cells.has_minus, Cells.has_of_eq, Cells.has_only, perm.mem_iff]
        rw [split] at distinct ⊢
        clear perm allowed free ‹_ = true›
        grind
      split <;> rfl

end Ok
end Node

@[inline] def space : Space Node where
  next := Node.next g
  won := Node.won
  Ok := Node.Ok g
  next_ok ok member playing := by
    obtain ⟨a, rfl⟩ := Node.mem_next.mp member
    exact ok.step a playing

theorem simulates : (space g).Simulates (game g.rules g.toBoard) (fun n s => n.state = s) :=
  fun {n _} a (ok : n.Ok g) same => ⟨_, Node.mem_next.mpr ⟨a, rfl⟩, by
    have ⟨step, ending⟩ := ok.simulates a
    cases won : (n.step g a).won <;> simp_all [Game.play, Game.wins, game, space]⟩

end M0r0
