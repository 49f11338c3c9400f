import Verify.Cells

/-! ## Sets of cells of the 16 by 16 screen, in four machine words -/

namespace Wa30

@[inline] def onScreen (c : Nat) : Bool := 67 ≤ c && c < 1122 && 1 ≤ c % 66 && c % 66 ≤ 16

/-- `16 * row + col`. -/
@[inline] def spot (c : Nat) : Nat := (c / 66 - 1) * 16 + (c % 66 - 1)
@[inline] def cellOf (spot : Nat) : Nat := spot / 16 * 66 + spot % 16 + 67

theorem onScreen_iff {c} : onScreen c = true ↔ 67 ≤ c ∧ c < 1122 ∧ 1 ≤ c % 66 ∧ c % 66 ≤ 16 := by
  simp [onScreen, and_assoc]

theorem spot_lt {c} (h : onScreen c = true) : spot c < 256 := by
  rw [onScreen_iff] at h; unfold spot; omega

theorem cellOf_spot {c} (h : onScreen c = true) : cellOf (spot c) = c := by
  rw [onScreen_iff] at h; unfold cellOf spot; omega

theorem spot_cellOf {i} (h : i < 256) : onScreen (cellOf i) = true ∧ spot (cellOf i) = i := by
  rw [onScreen_iff]; unfold cellOf spot; omega

structure Bits where
  (a b c d : UInt64)

namespace Bits

@[inline] def word (w : Bits) (k : Nat) : UInt64 :=
  if k < 2 then (if k = 0 then w.a else w.b) else if k = 2 then w.c else if k = 3 then w.d else 0

def get (w : Bits) (i : Nat) : Bool := (w.word (i / 64)).toBitVec.getLsbD (i % 64)

def has (w : @& Bits) (c : Nat) : Bool :=
  onScreen c && w.word (spot c / 64) >>> (spot c % 64).toUInt64 &&& 1 != 0

@[inline] def make (f : Nat → UInt64) : Bits := ⟨f 0, f 1, f 2, f 3⟩
@[inline] def empty : Bits := ⟨0, 0, 0, 0⟩
@[inline] def or (v w : Bits) : Bits := ⟨v.a ||| w.a, v.b ||| w.b, v.c ||| w.c, v.d ||| w.d⟩
@[inline] def and (v w : Bits) : Bits := ⟨v.a &&& w.a, v.b &&& w.b, v.c &&& w.c, v.d &&& w.d⟩
@[inline] def minus (v w : Bits) : Bits := v.and ⟨~~~w.a, ~~~w.b, ~~~w.c, ~~~w.d⟩
@[inline] def isEmpty (w : Bits) : Bool := w.a ||| w.b ||| w.c ||| w.d == 0

@[inline] def only (c : Nat) : Bits :=
  let k := (spot c / 64).toUInt64
  let bit : UInt64 := if onScreen c then 1 <<< (spot c % 64).toUInt64 else 0
  ⟨if k = 0 then bit else 0, if k = 1 then bit else 0, if k = 2 then bit else 0,
    if k = 3 then bit else 0⟩

def insert (w : Bits) (c : Nat) : Bits := w.or (only c)

def notLast : UInt64 := 0x7FFF7FFF7FFF7FFF
def notFirst : UInt64 := 0xFFFEFFFEFFFEFFFE

/-- The cells whose neighbour in that direction is in the set. -/
@[inline] def behind (w : Bits) : Dir → Bits
  | .down => ⟨w.a >>> 16 ||| w.b <<< 48, w.b >>> 16 ||| w.c <<< 48, w.c >>> 16 ||| w.d <<< 48, w.d >>> 16⟩
  | .up => ⟨w.a <<< 16, w.b <<< 16 ||| w.a >>> 48, w.c <<< 16 ||| w.b >>> 48, w.d <<< 16 ||| w.c >>> 48⟩
  | .right => ⟨w.a >>> 1 &&& notLast, w.b >>> 1 &&& notLast, w.c >>> 1 &&& notLast, w.d >>> 1 &&& notLast⟩
  | .left => ⟨w.a <<< 1 &&& notFirst, w.b <<< 1 &&& notFirst, w.c <<< 1 &&& notFirst, w.d <<< 1 &&& notFirst⟩

@[inline] def beside (w : Bits) : Bits :=
  ((w.behind .up).or (w.behind .down)).or ((w.behind .left).or (w.behind .right))

theorem shift_amount {j} (h : j < 64) : (j.toUInt64.toBitVec % 64).toNat = j := by
  simp; omega

theorem has_eq (w : Bits) (c) : w.has c = (onScreen c && w.get (spot c)) := by
  have low (x : UInt64) : (x &&& 1 != 0) = x.toBitVec.getLsbD 0 := by
    rw [Bool.eq_iff_iff, bne_iff_ne, Ne, ← UInt64.toNat_inj]
    simp [BitVec.getLsbD, Nat.and_one_is_mod]
  rw [has, low, get, UInt64.toBitVec_shiftRight, BitVec.ushiftRight_eq', BitVec.getLsbD_ushiftRight,
    shift_amount (Nat.mod_lt _ (by decide))]
  rfl

theorem onScreen_of_has {w : Bits} {c} (h : w.has c = true) : onScreen c = true := by
  rw [has_eq] at h; simp_all

theorem quarter {i : Nat} (h : i < 256) : i / 64 = 0 ∨ i / 64 = 1 ∨ i / 64 = 2 ∨ i / 64 = 3 := by omega

theorem has_pointwise (u v w : Bits) (f : Bool → Bool → Bool) (zero : f false false = false)
    (h : ∀ i < 256, u.get i = f (v.get i) (w.get i)) (c) : u.has c = f (v.has c) (w.has c) := by
  simp only [has_eq]
  cases inside : onScreen c
  · simp [zero]
  · simpa using h _ (spot_lt inside)

@[simp] theorem has_empty (c) : empty.has c = false := by simp [has_eq, get, word, empty]

@[simp] theorem has_or (v w : Bits) (c) : (v.or w).has c = (v.has c || w.has c) :=
  has_pointwise _ v w (· || ·) rfl (fun i h => by
    rcases quarter h with h | h | h | h <;> simp [get, word, or, h]) c

@[simp] theorem has_and (v w : Bits) (c) : (v.and w).has c = (v.has c && w.has c) :=
  has_pointwise _ v w (· && ·) rfl (fun i h => by
    rcases quarter h with h | h | h | h <;> simp [get, word, and, h]) c

@[simp] theorem has_minus (v w : Bits) (c) : (v.minus w).has c = (v.has c && !w.has c) :=
  has_pointwise _ v w (· && !·) rfl (fun i h => by
    rcases quarter h with h | h | h | h <;>
      simp [get, word, minus, and, h, show i % 64 < 64 by omega]) c

theorem isEmpty_iff {w : Bits} : w.isEmpty = true ↔ ∀ c, w.has c = false := by
  simp only [isEmpty, beq_iff_eq, UInt64.or_eq_zero_iff]
  refine ⟨fun h c => by simp [has_eq, get, word, h], fun h => ?_⟩
  have zero (k) (small : k < 4) : w.word k = 0 := by
    refine UInt64.toBitVec_inj.mp (BitVec.eq_of_getLsbD_eq fun j _ => ?_)
    have := h (cellOf (64 * k + j))
    have ⟨inside, same⟩ := spot_cellOf (i := 64 * k + j) (by omega)
    rw [has_eq, inside, same, get, show (64 * k + j) / 64 = k by omega,
      show (64 * k + j) % 64 = j by omega] at this
    simpa using this
  exact ⟨⟨⟨zero 0 (by decide), zero 1 (by decide)⟩, zero 2 (by decide)⟩, zero 3 (by decide)⟩

@[simp] theorem has_only (a c) : (only a).has c = (onScreen c && decide (a = c)) := by
  rw [has_eq]
  cases inside : onScreen c
  · rfl
  cases there : onScreen a
  · have : a ≠ c := by grind
    simp [only, get, word, there, this]
  have same : a = c ↔ spot a = spot c := ⟨congrArg _, fun h => by
    rw [← cellOf_spot there, h, cellOf_spot inside]⟩
  have bit (j) : ((1 : UInt64) <<< (spot a % 64).toUInt64).toBitVec.getLsbD j = decide (spot a % 64 = j) := by
    rw [UInt64.toBitVec_shiftLeft, BitVec.shiftLeft_eq', shift_amount (Nat.mod_lt _ (by decide))]
    rw [Bool.eq_iff_iff]; simp; omega
  simp only [only, there, if_true, get, same]
  generalize (1 : UInt64) <<< (spot a % 64).toUInt64 = x at bit
  rcases quarter (spot_lt inside) with h | h | h | h <;>
    rcases quarter (spot_lt there) with k | k | k | k <;> simp [word, h, k, bit] <;> omega

@[simp] theorem has_insert (w : Bits) (a c) :
    (w.insert a).has c = (w.has c || (onScreen c && decide (a = c))) := by simp [insert]

theorem get_behind (w : Bits) {i} (h : i < 256) :
    (w.behind .up).get i = (decide (16 ≤ i) && w.get (i - 16)) ∧
    (w.behind .down).get i = (decide (i < 240) && w.get (i + 16)) ∧
    (w.behind .left).get i = (decide (i % 16 ≠ 0) && w.get (i - 1)) ∧
    (w.behind .right).get i = (decide (i % 16 ≠ 15) && w.get (i + 1)) := by
  have small : i % 64 < 64 := by omega
  have masks : ∀ j < 64, notFirst.toBitVec.getLsbD j = decide (j % 16 ≠ 0) ∧
      notLast.toBitVec.getLsbD j = decide (j % 16 ≠ 15) := by decide
  have ⟨first, last⟩ := masks _ small
  rw [show i % 64 % 16 = i % 16 by omega] at first last
  refine ⟨?_, ?_, ?_, ?_⟩
  · by_cases low : i % 64 < 16
    · rcases quarter h with k | k | k | k
      · simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, low, show ¬ 16 ≤ i by omega]
      all_goals
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, low, show 16 ≤ i by omega,
          show (i - 16) / 64 = i / 64 - 1 by omega, show (i - 16) % 64 = 48 + i % 64 by omega]
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, low, small, show 16 ≤ i by omega,
          show (i - 16) / 64 = i / 64 by omega, show (i - 16) % 64 = i % 64 - 16 by omega,
          BitVec.getLsbD_of_ge _ _ (show 64 ≤ 48 + i % 64 by omega)]
  · by_cases low : i % 64 < 48
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, low, show i < 240 by omega,
          show (i + 16) / 64 = i / 64 by omega, show (i + 16) % 64 = 16 + i % 64 by omega]
    · have beyond (x : BitVec 64) := x.getLsbD_of_ge _ (show 64 ≤ 16 + i % 64 by omega)
      rcases quarter h with k | k | k | k
      rotate_right
      · simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, beyond, show ¬ i < 240 by omega]
      all_goals
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, low, small, beyond,
          show i < 240 by omega, show (i + 16) / 64 = i / 64 + 1 by omega,
          show (i + 16) % 64 = i % 64 - 48 by omega]
  · by_cases edge : i % 16 = 0
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, first, edge]
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, first, edge, small,
          show i % 64 ≠ 0 by omega, show (i - 1) / 64 = i / 64 by omega,
          show (i - 1) % 64 = i % 64 - 1 by omega]
  · by_cases edge : i % 16 = 15
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, last, edge]
    · rcases quarter h with k | k | k | k <;>
        simp [-BitVec.getLsbD_eq_getElem, get, behind, word, k, last, edge,
          show (i + 1) / 64 = i / 64 by omega, show (i + 1) % 64 = 1 + i % 64 by omega]

@[simp] theorem has_behind (w : Bits) (d c) :
    (w.behind d).has c = (onScreen c && w.has (Cell.go c d)) := by
  simp only [has_eq]
  cases inside : onScreen c
  · rfl
  have agree {p : Prop} [Decidable p] {i x} (h : p ↔ onScreen x = true) (same : p → i = spot x) :
      (decide p && w.get i) = (onScreen x && w.get (spot x)) := by
    by_cases p <;> simp_all
  have ⟨up, down, left, right⟩ := w.get_behind (spot_lt inside)
  rw [onScreen_iff] at inside
  cases d <;> simp only [up, down, left, right, Bool.true_and, Cell.go_eq] <;>
    refine agree ?_ ?_ <;> simp only [onScreen_iff, spot] <;> omega

theorem has_beside (w : Bits) (c) :
    w.beside.has c = true ↔ onScreen c = true ∧ ∃ d, w.has (Cell.go c d) = true := by
  simp [beside, Dir.exists_iff]; grind

/-- It has the same cells. -/
def Is (w : Bits) (set : Cells) : Prop := ∀ c, set.has c = w.has c

/-- It has those of the cells that are on the screen. -/
def Shows (w : Bits) (set : Cells) : Prop := ∀ c, onScreen c = true → set.has c = w.has c

theorem Is.beside {w : Bits} {set} (h : w.Is set) : w.beside.Shows set.beside := fun c inside => by
  rw [Bool.eq_iff_iff, has_beside, Cells.has_beside _ (by rw [onScreen_iff] at inside; omega)]
  simp [inside, h _]

theorem Shows.and {v w : Bits} {a b} (shows : v.Shows a) (is : w.Is b) : (v.and w).Is (a ∩ b) := by
  intro c
  have := @onScreen_of_has w c
  have := shows c
  simp [is c]; grind

def ofCells (set : Cells) : Bits := set.members.foldl insert empty

def toCells (w : Bits) : Cells := .of ((List.range 1122).filter w.has)

theorem is_toCells (w : Bits) : w.Is w.toCells := fun c => by
  have := @onScreen_of_has w c
  rw [Bool.eq_iff_iff, toCells, Cells.has_of, List.mem_filter, List.mem_range]
  grind [onScreen_iff]

end Bits
end Wa30
