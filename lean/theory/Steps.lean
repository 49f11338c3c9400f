import GridLemmas

/-! ## Steps of cells, and of their sets -/

deriving instance DecidableEq for Dir

/-- In the order of the cells that they lead to. -/
def Dir.all : List Dir := [.up, .left, .right, .down]

@[simp] theorem Dir.mem_all (d : Dir) : d ∈ Dir.all := by cases d <;> simp [all]

@[simp] theorem Dir.opposite_opposite (d : Dir) : d.opposite.opposite = d := by cases d <;> rfl

theorem Cell.go_eq (c : Nat) :
    Cell.go c .up = c - 66 ∧ Cell.go c .down = c + 66 ∧ Cell.go c .left = c - 1 ∧
      Cell.go c .right = c + 1 := ⟨rfl, rfl, rfl, rfl⟩

theorem Cell.go_back {c : Nat} (inside : 66 ≤ c) (d) : Cell.go (Cell.go c d) d.opposite = c := by
  cases d <;> simp only [Dir.opposite, Cell.go_eq] <;> grind

@[simp] theorem Nat.beq_eq_decide (a b : Nat) : Nat.beq a b = decide (a = b) := by
  rw [Bool.eq_iff_iff]; simp

namespace Cells

@[simp] theorem has_of_eq (cells : List Cell) (c : Cell) : (of cells).has c = decide (c ∈ cells) := by
  rw [Bool.eq_iff_iff, has_of]; simp

theorem ext {a b : Cells} (h : ∀ c, a.has c = b.has c) : a = b :=
  Nat.eq_of_testBit_eq fun c => by simpa only [has_eq_testBit] using h c

theorem eq_zero_iff {a : Cells} : a = 0 ↔ ∀ c, a.has c = false :=
  ⟨by rintro rfl; simp, fun h => ext (by simpa using h)⟩

theorem meets_iff {a b : Cells} : a.meets b = true ↔ ∃ c, a.has c = true ∧ b.has c = true := by
  have : a.meets b = true ↔ ¬ (a &&& b : Cells) = 0 := by
    simp only [meets, Nat.ble_eq]; exact Nat.one_le_iff_ne_zero
  rw [this, eq_zero_iff]; simp

theorem has_go_eq (set : Cells) (d : Dir) {c : Nat} (inside : 66 ≤ c) :
    (set.go d).has c = set.has (Cell.go c d.opposite) := by
  simp only [has_eq_testBit]
  cases d
  · exact (Nat.testBit_shiftRight set).trans (congrArg _ (Nat.add_comm ..))
  · exact (Nat.testBit_shiftLeft set).trans (by simp [inside, Dir.opposite, Cell.go])
  · exact (Nat.testBit_shiftRight set).trans (congrArg _ (Nat.add_comm ..))
  · exact (Nat.testBit_shiftLeft set).trans (by simp [show 1 ≤ c by omega, Dir.opposite, Cell.go])

/-- The cells from which a step leads to one of these. -/
def before (set : Cells) (d : Dir) : Cells := set.go d.opposite

theorem has_before (set : Cells) (d) {c : Nat} (inside : 66 ≤ c) : (set.before d).has c = set.has (Cell.go c d) := by
  rw [before, has_go_eq _ _ inside, Dir.opposite_opposite]

theorem has_go (set : Cells) {d} {c : Nat} (inside : 66 ≤ c) (next : @LE.le Nat _ 66 (Cell.go c d)) :
    (set.go d).has (Cell.go c d) = set.has c := by
  rw [has_go_eq _ _ next, Cell.go_back inside]

theorem beside_of_go {set : Cells} {c d} (h : (set.go d).has c = true) : set.beside.has c = true := by
  cases d <;> simp [beside, h]

def within (a b : Cells) : Bool := a ∩ b ≡ a

theorem has_of_within {a b : Cells} (h : a.within b = true) {c} (member : a.has c = true) : b.has c = true := by
  simpa [member] using congrArg (has · c) (Nat.eq_of_beq_eq_true h)

theorem not_meets {a b : Cells} {c} (h : a.meets b = false) (member : a.has c = true) : b.has c = false :=
  Bool.eq_false_iff.mpr fun both => Bool.eq_false_iff.mp h (meets_iff.mpr ⟨c, member, both⟩)

/-- None of them is on the border above the map. -/
def onMap (set : Cells) : Bool := Nat.mod set (Nat.pow 2 67) ≡ 0

theorem large_of_onMap {set : Cells} (h : set.onMap = true) {c : Nat} (member : set.has c = true) : 67 ≤ c := by
  have := Nat.testBit_mod_two_pow set 67 c
  rw [show (set : Nat) % 2 ^ 67 = 0 from Nat.eq_of_beq_eq_true h, ← has_eq_testBit set, member] at this
  simpa using this

end Cells
