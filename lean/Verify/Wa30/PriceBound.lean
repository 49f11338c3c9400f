import Verify.Listing
import Verify.Wa30.Slack

/-! ## Tables of prices, one turn at a time -/

namespace Wa30
open List

variable (g : Setting)

/-- Planes of 256 numbers: 8 for the player, 15 for the moles, and the loose doughnuts' prices. -/
structure Slice where
  numbers : Array Int

@[inline] def Dir.index : Dir → Nat
  | .up => 0 | .down => 1 | .left => 2 | .right => 3

@[inline] def Role.index : Role → Nat
  | .helper => 0 | .first => 1 | .later => 2

@[inline] def Role.ofNumber : Nat → Role
  | 0 => .helper | 1 => .first | _ => .later

@[inline] def handsOf (n : Nat) : Option Dir := if n < 4 then some (.ofNumber n) else none

namespace Slice
variable (slice : Slice)

@[inline] def get (plane c : Nat) : Int := slice.numbers.getD (plane * 256 + spot c) 0
@[inline] def loose : Nat → Int := slice.get 23

@[inline] def values : Values where
  player facing holding := slice.get (Dir.index facing + if holding then 4 else 0)
  mole role holds := slice.get (8 + role.index * 5 + match holds with | some d => Dir.index d | none => 4)

@[inline] def entry (loose : Nat → Int) (values : Values) (plane c : Nat) : Int :=
  if !g.carryable.has c then 0
  else if plane < 8 then values.player (.ofNumber plane) (4 ≤ plane) c
  else if plane = 23 then loose c
  else
    let role := Role.ofNumber ((plane - 8) / 5)
    if g.employs role then values.mole role (handsOf ((plane - 8) % 5)) c else 0

@[inline] def make (loose : Nat → Int) (values : Values) : Slice :=
  ⟨Array.ofFn (n := 24 * 256) fun i => entry g loose values (i / 256) (cellOf (i % 256))⟩

variable {g} {loose : Nat → Int} {values : Values} {c : Nat} (lies : g.carryable.has c = true)
include lies

theorem get_make {plane} (h : plane < 24) : (make g loose values).get plane c = entry g loose values plane c := by
  have inside := Bits.onScreen_of_has lies
  have := spot_lt inside
  rw [get, make, Array.getD_eq_getD_getElem?, Array.getElem?_ofFn, dif_pos (by omega)]
  simp only [Option.getD_some, show (plane * 256 + spot c) / 256 = plane by omega,
    show (plane * 256 + spot c) % 256 = spot c by omega, cellOf_spot inside]

theorem loose_make : (make g loose values).loose c = loose c := by
  simp [Slice.loose, get_make lies, entry, lies]

theorem player_make (facing holding) :
    (make g loose values).values.player facing holding c = values.player facing holding c := by
  cases facing <;> cases holding <;>
    simp [Slice.values, Dir.index, get_make lies, entry, lies, Dir.ofNumber]

theorem mole_make {role} (employed : g.employs role = true) (holds) :
    (make g loose values).values.mole role holds c = values.mole role holds c := by
  cases role <;> obtain _ | _ | _ | _ | _ := holds <;>
    simp [Slice.values, Dir.index, Role.index, get_make lies, entry, lies, Dir.ofNumber, Role.ofNumber,
      handsOf, employed]

end Slice

/-- The slack is `worth` plus `win`. With `left` turns left, it is not negative where a win is near. -/
structure Table where
  left : Nat
  win : Int
  slice : Slice
  player : ∀ facing c, g.carryable.has c = true → 0 ≤ slice.values.player facing false c
  moles : ∀ role c, g.carryable.has c = true → g.employs role = true → 0 ≤ slice.values.mole role none c
  dearest : ∀ n : Node, n.Ok g → n.won g = true → n.doughnuts.total slice.loose ≤ win
  slack : ∀ n : Node, n.Ok g → (space g).CanWin left n → 0 ≤ n.worth slice.loose slice.values + win

variable {g} {n : Node}

def Node.loads (n : Node) : List Nat :=
  (if n.holding then [n.front] else []) ++ n.moles.filterMap fun m => m.holds.map (Cell.go m.cell)

theorem Node.count_loads (c) : n.loads.count c = n.holders c := by
  rw [loads, count_append, holders, count_filterMap]
  congr 1
  · cases n.holding <;> simp [count_cons, cond_eq_ite]
  · congr 1; funext ⟨_, _, holds, _⟩; cases holds <;> simp

theorem Node.worth_eq (loose values) : n.worth loose values =
    values.player n.facing n.holding n.player + n.moles.total (fun m => values.mole m.role m.holds m.cell)
      - (n.doughnuts.total loose - n.loads.total loose) := by
  have (l : List Agent) : l.total (fun m => loadPrice loose m.cell m.holds) =
      (l.filterMap fun m => m.holds.map (Cell.go m.cell)).total loose := by
    induction l with
    | nil => rfl
    | cons m l ih => obtain ⟨_, _, _ | _, _⟩ := m <;> simp [← ih, loadPrice]
  simp only [worth, total_add, this, loads, total_append]
  split <;> simp <;> omega

theorem Table.slack_won (t : Table g) (ok : n.Ok g) (won : n.won g = true) :
    0 ≤ n.worth t.slice.loose t.slice.values + t.win := by
  have := t.dearest n ok won
  simp only [Node.won, Bool.and_eq_true, all_eq_true, Bool.not_eq_true', Option.isNone_iff_eq_none] at won
  have := t.player n.facing _ ok.player
  have := total_nonneg (l := n.moles)
    (f := fun m => t.slice.values.mole m.role m.holds m.cell + loadPrice t.slice.loose m.cell m.holds)
    fun m member => by
      simpa [won.2 m member, loadPrice] using
        t.moles _ _ (g.walkable_carryable (ok.moles m member).1) (ok.moles m member).2
  simp only [Node.worth, won.1.1, Bool.false_eq_true, if_false]
  omega

/-- No filling of the containers costs more, whatever `floor` is. -/
def Setting.dearest (g : Setting) (loose : Nat → Int) (cells : List Nat) (floor : Int) : Int :=
  g.doughnuts * floor + cells.total fun c => max (loose c - floor) 0

def Setting.containerCells (g : Setting) : List Nat := (range 1122).filter g.containers.has

theorem Node.Ok.le_dearest (ok : n.Ok g) (won : n.won g = true) (loose floor) :
    n.doughnuts.total loose ≤ g.dearest loose g.containerCells floor := by
  simp only [Node.won, Bool.and_eq_true, all_eq_true] at won
  have part := total_rest_le (f := fun _ => 0) (g := fun c => max (loose c - floor) 0)
    (part := n.doughnuts) (all := g.containerCells) (by omega) fun c => by
      by_cases member : c ∈ n.doughnuts
      · have home := won.1.2 c member
        have : 0 < g.containerCells.count c := count_pos_iff.mpr <|
          mem_filter.mpr ⟨mem_range.mpr (onScreen_iff.mp (Bits.onScreen_of_has home)).2.1, home⟩
        have := ok.apart c
        unfold Node.things at this
        omega
      · simp [count_eq_zero.mpr member]
  have each := total_le (f := loose) (g := fun c => floor + max (loose c - floor) 0) (l := n.doughnuts) (by omega)
  simp only [total_add, total_const, ok.count, Int.mul_zero] at part each
  unfold Setting.dearest
  omega

/-- The stream has a turn's prices as four planes of 16-bit numbers, and then that of a skip. -/
def turnBytes : Nat := 2050

@[inline] def price (bytes : ByteArray) (first plane c : Nat) : Int :=
  ((bytes.u16 (first + 2 * (plane * 256 + spot c)) ^^^ 32768 : Nat) : Int) - 32768

attribute [local irreducible] Slice.make price

variable (g) in
/-- With no turns left. -/
def Table.begin (bytes : ByteArray) : Table g :=
  let slice := Slice.make g (price bytes 0 0)
    ⟨fun _ holding _ => if holding then impossible else 0, fun _ holds _ => if holds.isSome then impossible else 0⟩
  let prices := (g.containerCells.map slice.loose).mergeSort (· ≥ ·)
  { left := 0, slice
    win := g.dearest slice.loose g.containerCells (prices.getD (g.doughnuts - 1) (-32768))
    player := fun _ _ lies => by simp [slice, Slice.player_make lies]
    moles := fun _ _ lies employed => by simp [slice, Slice.mole_make lies employed]
    dearest := fun _ ok won => ok.le_dearest won ..
    slack := fun _ _ h => h.elim }

/-- A slice for one more turn left. A loose doughnut may not be dearer than it is a turn later. -/
def Slice.Before (slice later : Slice) (g : Setting) : Prop :=
  ∃ byPlayer byThief knockOut skip, ∀ c, g.carryable.has c = true →
    let values := later.values.earlier g ⟨later.loose, byPlayer, byThief, knockOut, skip⟩
    slice.loose c ≤ later.loose c ∧
      (∀ facing holding, slice.values.player facing holding c = values.player facing holding c) ∧
      ∀ role holds, g.employs role = true → slice.values.mole role holds c = values.mole role holds c

def Table.extend (t : Table g) (slice : Slice) (before : slice.Before t.slice g) : Table g where
  left := t.left + 1
  win := t.win
  slice := slice
  player facing c lies := by
    obtain ⟨_, _, _, _, h⟩ := before
    rw [(h c lies).2.1]
    exact Int.le_trans (t.player facing c lies) (turn_le facing facing)
  moles role c lies employed := by
    obtain ⟨_, _, _, _, h⟩ := before
    rw [(h c lies).2.2 _ _ employed]
    exact Int.le_trans (t.moles role c lies employed) (rest_le (next := t.slice.values) role none)
  dearest n ok won := by
    obtain ⟨_, _, _, _, h⟩ := before
    exact Int.le_trans (total_le fun c member => (h c (ok.doughnuts c member)).1) (t.dearest n ok won)
  slack := fun n ok ⟨after, member, near⟩ => by
    obtain ⟨byPlayer, byThief, knockOut, skip, h⟩ := before
    have later := near.elim (t.slack_won (ok.next member)) (t.slack _ (ok.next member))
    have stands (m) (member : m ∈ n.moles) := g.walkable_carryable (ok.moles m member).1
    have turn := Node.worth_next (p := ⟨t.slice.loose, byPlayer, byThief, knockOut, skip⟩)
      ok (fun m member => t.moles _ _ (stands m member) (ok.moles m member).2) member
    refine Int.le_trans later (Int.add_le_add_right (Int.le_trans turn ?_) _)
    rw [Node.worth_eq, Node.worth_eq, (h _ ok.player).2.1]
    exact Int.sub_le_sub
      (Int.add_le_add_left (total_le fun m member =>
        Int.le_of_eq ((h _ (stands m member)).2.2 _ _ (ok.moles m member).2).symm) _)
      (total_rest_le (fun c member => (h c (ok.doughnuts c member)).1) fun c => Node.count_loads c ▸ ok.held c)

theorem Slice.make_before (later : Slice) (loose byPlayer byThief knockOut : Nat → Int) (skip) :
    (make g (fun c => min (later.loose c) (loose c))
      (later.values.earlier g ⟨later.loose, byPlayer, byThief, knockOut, skip⟩)).Before later g :=
  ⟨byPlayer, byThief, knockOut, skip, fun _ lies =>
    ⟨by rw [loose_make lies]; omega, player_make lies, fun _ holds employed => mole_make lies employed holds⟩⟩

def Table.advance (t : Table g) (bytes : ByteArray) (first : Nat) : Table g :=
  t.extend _ (t.slice.make_before (price bytes first 0) (price bytes first 1) (price bytes first 2)
    (price bytes first 3) (bytes.u16 (first + 2048)))

def Table.rulesOut (t : @& Table g) (horizon : Nat) (n : @& Node) : Bool :=
  horizon ≤ t.left && n.worth t.slice.loose t.slice.values + t.win < 0

abbrev Tables (g : Setting) := Array (Option (Table g))

/-- A hint is a table's number from 1. -/
def Tables.bound (tables : Tables g) : Bound (space g) where
  rulesOut horizon hint n := horizon != ever &&
    if hint = 0 then tables.any (·.any (·.rulesOut horizon n))
    else (tables.getD (hint - 1) none).any (·.rulesOut horizon n)
  sound {horizon hint n} h ok r short near := by
    rw [Bool.and_eq_true, bne_iff_ne] at h
    obtain ⟨t, out⟩ : ∃ t : Table g, t.rulesOut horizon n = true := by
      have h := h.2
      split at h <;> simp only [Array.any_eq_true, Option.any_eq_true] at h
      · obtain ⟨_, _, t, _, h⟩ := h; exact ⟨t, h⟩
      · obtain ⟨t, _, h⟩ := h; exact ⟨t, h⟩
    simp only [Table.rulesOut, Bool.and_eq_true, decide_eq_true_eq] at out
    have := t.slack n ok (near.mono (Nat.le_trans (short.resolve_right h.1) out.1))
    omega

/-- Reads more turns of some tables. The first of a new table gives its final prices. -/
def Tables.update (tables : Tables g) : Check (Tables g) := do
  let mut tables := tables
  let mut jobs := #[]
  for _ in [0:← Input.number] do
    let number ← Input.number
    let bytes ← Input.blob
    let old := tables.getD number none
    tables := (tables.rightpad (number + 1) none).setIfInBounds number none
    jobs := jobs.push (number, ← spawn fun _ =>
      (bytes.size / turnBytes).fold (init := old) fun turn _ table =>
        match table with
        | none => some (Table.begin g bytes)
        | some table => some (table.advance bytes (turn * turnBytes)))
  return jobs.foldl (init := tables) fun tables (number, job) => tables.setIfInBounds number job.get

end Wa30
