import Expression
import GridLemmas

/-! ## A set of cells as a list -/

namespace Cells

theorem halving_eq (log : Nat) {set : Nat} (fits : set < 2 ^ 2 ^ log) (first : Nat) (rest) :
    halving log set first rest = ((List.range (2 ^ log)).filter set.testBit).map (first + ·) ++ rest := by
  induction log generalizing set first rest with
  | zero => obtain rfl | rfl := (by omega : set = 0 ∨ set = 1) <;> rfl
  | succ log ih =>
    rw [halving]
    cases empty : set ≡ 0
    case true => simp [Nat.eq_of_beq_eq_true empty]
    rw [Nat.pow_succ, Nat.mul_two] at fits ⊢
    show halving log (set % 2 ^ 2 ^ log) first (halving log (set >>> 2 ^ log) (first + 2 ^ log) rest) = _
    rw [ih (Nat.mod_lt _ (Nat.two_pow_pos _)),
      ih (by rw [Nat.shiftRight_eq_div_pow]; exact Nat.div_lt_of_lt_mul (Nat.pow_add .. ▸ fits)),
      List.filter_congr (q := set.testBit) (by simp +contextual)]
    simp [List.range_add, List.filter_map, Function.comp_def, Nat.add_assoc, funext fun i => @Nat.testBit_shiftRight (2 ^ log) i set]

theorem toList_eq (set : Nat) : ∃ size, set < 2 ^ size ∧ toList set = (List.range size).filter set.testBit := by
  suffices ∀ log, set < 2 ^ 2 ^ log → ∃ size, set < 2 ^ size ∧ halving log set 0 [] = (List.range size).filter set.testBit by
    refine this _ ?_
    rw [show 8192 = 2 ^ 13 from rfl]
    generalize 13 = log
    cases small : Nat.shiftRight set (2 ^ log) ≡ 0
    · exact Nat.lt_trans Nat.lt_two_pow_self Nat.lt_two_pow_self
    · exact Nat.lt_of_div_eq_zero (Nat.two_pow_pos _) (Nat.shiftRight_eq_div_pow .. ▸ Nat.eq_of_beq_eq_true small)
  exact fun log fits => ⟨_, fits, by simp [halving_eq log fits]⟩

@[simp] theorem mem_toList {set : Cells} {c : Cell} : c ∈ set.toList ↔ set.has c = true := by
  obtain ⟨size, fits, same⟩ := toList_eq set
  simp only [same, List.mem_filter, List.mem_range, has_eq_testBit, and_iff_right_iff_imp]
  exact fun h => (Nat.pow_lt_pow_iff_right (by decide)).mp (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit h) fits)

theorem nodup_toList (set : Cells) : set.toList.Nodup :=
  (toList_eq set).elim fun _ h => h.2 ▸ List.nodup_range.filter _

/-- The pigeonhole principle. -/
theorem length_le {cells : List Cell} {set : Cells} (distinct : cells.Nodup) (inside : ∀ c ∈ cells, set.has c = true) :
    cells.length ≤ set.toList.length := by
  have : cells.Perm (set.toList.filter (· ∈ cells)) :=
    (List.perm_ext_iff_of_nodup distinct (set.nodup_toList.filter _)).mpr (by simpa using inside)
  exact this.length_eq ▸ List.length_filter_le ..

end Cells
