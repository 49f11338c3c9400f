import Steps

/-! ## More about cells and their sets -/

theorem Dir.exists_iff {p : Dir → Prop} : (∃ d, p d) ↔ p .up ∨ p .down ∨ p .left ∨ p .right :=
  ⟨fun ⟨d, h⟩ => by cases d <;> simp [h], by rintro (h | h | h | h) <;> exact ⟨_, h⟩⟩

def Dir.ofNumber (n : Nat) : Dir :=
  match n % 4 with | 0 => .up | 1 => .down | 2 => .left | _ => .right

namespace Cells

theorem has_beside (set : Cells) {c : Nat} (inside : 66 ≤ c) :
    set.beside.has c = true ↔ ∃ d, set.has (Cell.go c d) = true := by
  simp only [beside, Nat.lor_eq, has_union, has_go_eq _ _ inside, Dir.exists_iff, Dir.opposite,
    Bool.or_eq_true]
  exact Iff.of_eq (by ac_rfl)

def members (set : Cells) : List Nat := (List.range (Nat.log2 set + 1)).filter set.has

@[simp] theorem mem_members {set : Cells} {c : Nat} : c ∈ set.members ↔ set.has c = true := by
  simp only [members, List.mem_filter, List.mem_range, and_iff_right_iff_imp, has_eq_testBit]
  intro h
  have large := Nat.ge_two_pow_of_testBit h
  exact (Nat.pow_lt_pow_iff_right (by decide)).mp (Nat.lt_of_le_of_lt large Nat.lt_log2_self)

end Cells
