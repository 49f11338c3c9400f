import Grid

/-! ## Sets of cells behave as sets -/

namespace Cells

theorem has_eq_testBit (set : Cells) (c : Cell) : set.has c = Nat.testBit set c := by
  show Nat.beq ((set >>> c) &&& 1) 1 = _
  rw [Nat.testBit, Nat.and_comm 1, Nat.and_one_is_mod]
  rcases Nat.mod_two_eq_zero_or_one (set >>> c) with h | h <;> rw [h] <;> rfl

@[simp] theorem has_zero (c : Cell) : has 0 c = false := by
  rw [has_eq_testBit, Nat.zero_testBit]

@[simp] theorem has_union (a b : Cells) (c : Cell) : has (a ||| b) c = (a.has c || b.has c) := by
  simp only [has_eq_testBit, Nat.testBit_or]

@[simp] theorem has_inter (a b : Cells) (c : Cell) : has (a &&& b) c = (a.has c && b.has c) := by
  simp only [has_eq_testBit, Nat.testBit_and]

@[simp] theorem has_minus (a b : Cells) (c : Cell) : (a.minus b).has c = (a.has c && !b.has c) := by
  show has (a ^^^ (a &&& b)) c = _
  simp only [has_eq_testBit, Nat.testBit_xor, Nat.testBit_and]
  cases Nat.testBit a c <;> cases Nat.testBit b c <;> rfl

@[simp] theorem has_only (a c : Cell) : (only a).has c = decide (a = c) := by
  show has (1 <<< a) c = _
  rw [has_eq_testBit, Nat.one_shiftLeft, Nat.testBit_two_pow]

theorem has_of (cells : List Cell) (c : Cell) : (of cells).has c = true ↔ c ∈ cells := by
  induction cells with
  | nil => simp [of]
  | cons a rest ih => simp [of, ih, eq_comm (a := a)]

end Cells
