import Checks
import Invariant

/-! ## Proof by a table of states

A table numbers some states, and says for each action which of them comes next. Nothing in it is
trusted: the theorems hold for any table that passes the checks. -/

/-- `width` bits of `n`, from bit `low` up. -/
def bits (n low width : Nat) : Nat := Nat.mod (Nat.shiftRight n low) (Nat.shiftLeft 1 width)

/-- A way to read states from numbers, with a list that stands for all of their actions. -/
structure Coding {State Action : Type} (g : Game State Action) where
  state : Nat → State
  actions : Nat → List Action
  complete : ∀ key a, ∃ listed ∈ actions key, g.step (state key) a = g.step (state key) listed
  same : State → State → Bool
  same_sound : ∀ s t, same s t = true → s = t

/-- A page holds 256 rows. A row holds a state's depth in 16 bits, its key, and then for each
action the number of the next row in 20 bits. -/
structure Table {State Action : Type} (g : Game State Action) extends Coding g where
  size : Nat
  keyBits : Nat
  rowBits : Nat
  pages : List Nat

namespace Table
variable {State Action : Type} {g : Game State Action} (t : Table g)
noncomputable section

def row (i : Nat) : Nat :=
  strictly (Nat.div i 256) fun page =>
    bits (t.pages.getD page 0) (Nat.mul (Nat.mod i 256) t.rowBits) t.rowBits

def depth (i : Nat) : Nat := bits (t.row i) 0 16
def key (i : Nat) : Nat := bits (t.row i) 16 t.keyBits
def stateAt (i : Nat) : State := t.state (t.key i)

/-- No action from row `i` wins, and `good` accepts each next state with the row that is named. -/
def leadsOn (i : Nat) (good : State → Nat → Bool) : Bool :=
  List.rec (motive := fun _ => Nat → Bool) (fun _ => true)
    (fun a _ rest links =>
      match g.step (t.stateAt i) a with
      | .won => false
      | .ok next => strictly (bits links 0 20) (good next) && rest (Nat.shiftRight links 20))
    (t.actions (t.key i)) (Nat.shiftRight (t.row i) (Nat.add 16 t.keyBits))

def isRow (s : State) (j : Nat) : Bool := Nat.blt j t.size && t.same s (t.stateAt j)

/-- Row `i` has the property, and leads only to rows. -/
def closedAt (property : State → Bool) (i : Nat) : Bool :=
  property (t.stateAt i) && t.leadsOn i t.isRow

/-- Row `i` leads only to rows that are at most one deeper, unless its action is the last. -/
def layeredAt (budget i : Nat) : Bool :=
  let deeper := (t.depth i).succ
  t.leadsOn i fun next j => Nat.ble budget deeper || (t.isRow next j && Nat.ble (t.depth j) deeper)

end

variable {t}

theorem leadsOn_sound {i good} (h : t.leadsOn i good = true) (a) :
    ∃ next j, g.step (t.stateAt i) a = .ok next ∧ good next j = true := by
  obtain ⟨listed, member, same⟩ := t.complete (t.key i) a
  rw [show g.step (t.stateAt i) a = g.step (t.stateAt i) listed from same]
  unfold leadsOn at h
  generalize Nat.shiftRight _ _ = links at h
  generalize t.actions _ = actions at h member
  induction actions generalizing links with
  | nil => cases member
  | cons first rest ih =>
    dsimp only at h
    split at h
    · cases h
    · rename_i next step
      have ⟨here, later⟩ := Bool.and_eq_true_iff.mp h
      cases member with
      | head => exact ⟨next, _, step, (strictly_eq _ _).symm.trans here⟩
      | tail _ member => exact ih _ later member

theorem isRow_sound {s j} (h : t.isRow s j = true) : j < t.size ∧ s = t.stateAt j :=
  have ⟨below, same⟩ := Bool.and_eq_true_iff.mp h
  ⟨Nat.le_of_ble_eq_true below, t.same_sound _ _ same⟩

def Lists (t : Table g) (s : State) : Prop := ∃ i, i < t.size ∧ s = t.stateAt i

theorem keeps {property} (checked : Checked (t.closedAt property) t.size) : g.Keeps t.Lists := by
  rintro _ a ⟨i, below, rfl⟩
  obtain ⟨next, j, step, good⟩ := leadsOn_sound (Bool.and_eq_true_iff.mp (checked i below)).2 a
  exact ⟨next, step, j, isRow_sound good⟩

theorem unsolvable {property s} (checked : Checked (t.closedAt property) t.size)
    (first : t.isRow s 0 = true) : g.Unsolvable s :=
  (keeps checked).unsolvable ⟨0, isRow_sound first⟩

theorem always {property s} (checked : Checked (t.closedAt property) t.size)
    (first : t.isRow s 0 = true) (next) (reached : g.Reachable s next) : property next = true := by
  obtain ⟨i, below, rfl⟩ := (keeps checked).always ⟨0, isRow_sound first⟩ reached
  exact (Bool.and_eq_true_iff.mp (checked i below)).1

theorem not_within {budget s} (checked : Checked (t.layeredAt budget) t.size)
    (first : t.isRow s 0 = true) (top : t.depth 0 = 0) : ¬ g.WinnableWithin s budget := by
  suffices safe : ∀ plan : List Action, ∀ i < t.size, t.depth i + plan.length ≤ budget →
      g.wins (t.stateAt i) plan = false by
    obtain ⟨below, rfl⟩ := isRow_sound first
    intro ⟨plan, short, wins⟩
    exact Bool.noConfusion ((safe plan 0 below (by omega)).symm.trans wins)
  intro plan
  induction plan with
  | nil => intros; rfl
  | cons a rest ih =>
    intro i below short
    obtain ⟨next, j, step, good⟩ := leadsOn_sound (checked i below) a
    rw [Game.wins, step]
    simp only [Bool.or_eq_true, Bool.and_eq_true, Nat.ble_eq, List.length_cons] at good short
    rcases good with last | ⟨isRow, deep⟩
    · rw [List.eq_nil_of_length_eq_zero (l := rest) (by omega)]; rfl
    · obtain ⟨below, rfl⟩ := isRow_sound isRow
      exact ih j below (by omega)

end Table

/-- `count` cells of 13 bits each. -/
def unpackCells : (count key : Nat) → List Nat
  | 0, _ => []
  | count + 1, key => bits key 0 13 :: unpackCells count (Nat.shiftRight key 13)
