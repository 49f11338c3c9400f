/-! ## Sums, sorting, and lists in which one element is special -/

variable {α : Type}

namespace List

@[specialize] def total (f : α → Int) : List α → Int
  | [] => 0
  | a :: rest => f a + total f rest

@[simp] theorem total_nil (f : α → Int) : total f [] = 0 := rfl
@[simp] theorem total_cons (f : α → Int) (a l) : total f (a :: l) = f a + total f l := rfl

@[simp] theorem total_append (f : α → Int) (a b) : total f (a ++ b) = total f a + total f b := by
  induction a <;> simp [*, Int.add_assoc]

theorem Perm.total {a b : List α} (h : a ~ b) (f) : total f a = total f b := by
  induction h <;> simp [*, Int.add_left_comm]

theorem total_le {f g : α → Int} {l} (h : ∀ a ∈ l, f a ≤ g a) : total f l ≤ total g l := by
  induction l with
  | nil => simp
  | cons a l ih => simp only [forall_mem_cons] at h; have := ih h.2; simp; omega

theorem total_nonneg {f : α → Int} {l} (h : ∀ a ∈ l, 0 ≤ f a) : 0 ≤ total f l := by
  induction l with
  | nil => simp
  | cons a l ih => simp only [forall_mem_cons] at h; have := ih h.2; simp; omega

/-- The sum over what `part` leaves of `all` grows with the terms. -/
theorem total_rest_le {f g : Nat → Int} {part all : List Nat} (le : ∀ a ∈ all, f a ≤ g a)
    (inside : ∀ a, part.count a ≤ all.count a) :
    total f all - total f part ≤ total g all - total g part := by
  induction part generalizing all with
  | nil => simpa using total_le le
  | cons a part ih =>
    have perm := perm_cons_erase (count_pos_iff.mp (Nat.lt_of_lt_of_le (by simp) (inside a)) : a ∈ all)
    have := ih (all := all.erase a) (fun b member => le b (mem_of_mem_erase member)) fun b => by
      have := inside b
      rw [perm.count_eq, count_cons, count_cons] at this
      omega
    simp only [perm.total, total_cons]; omega

@[simp] theorem total_const (c : Int) (l : List α) : total (fun _ => c) l = l.length * c := by
  induction l <;> simp [*, Int.add_mul, Int.add_comm]

theorem total_add (f g : α → Int) (l) : total (fun a => f a + g a) l = total f l + total g l := by
  induction l <;> simp [*]; omega

theorem none_or_one (p : α → Bool) {l : List α} (h : l.countP p ≤ 1) :
    (∀ a ∈ l, p a = false) ∨ ∃ before a after, l = before ++ a :: after ∧ p a = true ∧
      (∀ a ∈ before, p a = false) ∧ ∀ a ∈ after, p a = false := by
  by_cases some : ∃ a ∈ l, p a = true
  · obtain ⟨a, member, holds⟩ := some
    obtain ⟨before, after, rfl⟩ := append_of_mem member
    simp only [countP_append, countP_cons, holds, if_true] at h
    exact .inr ⟨before, a, after, rfl, holds,
      by simpa using (countP_eq_zero (p := p) (l := before)).mp (by omega),
      by simpa using (countP_eq_zero (p := p) (l := after)).mp (by omega)⟩
  · exact .inl (by simpa using some)

theorem map_eq_self {f : α → α} {l : List α} (h : ∀ a ∈ l, f a = a) : l.map f = l :=
  (map_congr_left h).trans l.map_id'

def moved (l : List Nat) (source target : Nat) : List Nat :=
  match l with
  | [] => []
  | c :: rest => (if c = source then target else c) :: rest.moved source target

theorem moved_eq_map (l : List Nat) (source target) :
    l.moved source target = l.map fun c => if c = source then target else c := by
  induction l <;> simp [moved, *]

theorem moved_split {l : List Nat} {source} (once : l.count source = 1) (target) :
    ∃ before after, l = before ++ source :: after ∧
      l.moved source target = before ++ target :: after := by
  obtain none | ⟨before, a, after, rfl, same, early, late⟩ := none_or_one (· == source) (Nat.le_of_eq once)
  · have := none source (count_pos_iff.mp (by omega)); simp at this
  · obtain rfl : a = source := by simpa using same
    refine ⟨before, after, rfl, ?_⟩
    rw [moved_eq_map, map_append, map_cons, map_eq_self (by grind), map_eq_self (by grind)]
    simp

def placed (a : Nat) : List Nat → List Nat
  | [] => [a]
  | b :: rest => if a ≤ b then a :: b :: rest else b :: placed a rest

def ascends : List Nat → Bool
  | a :: b :: rest => a ≤ b && ascends (b :: rest)
  | _ => true

/-- Quick for lists that are nearly in order. -/
def sorted (l : List Nat) : List Nat := if l.ascends then l else l.foldr placed []

theorem sorted_perm (l : List Nat) : l.sorted ~ l := by
  have placed (a l) : placed a l ~ a :: l := by
    fun_induction List.placed a l <;> first | rfl | exact .trans (.cons _ ‹_›) (.swap ..)
  have all (l : List Nat) : l.foldr List.placed [] ~ l := by
    induction l with
    | nil => rfl
    | cons a l ih => exact (placed ..).trans (ih.cons a)
  unfold sorted; split
  · rfl
  · exact all l

@[inline] def has (l : List Nat) (c : Nat) : Bool := l.any (· == c)

@[simp] theorem has_eq (l : List Nat) (c) : l.has c = decide (c ∈ l) := by
  rw [Bool.eq_iff_iff]; simp [has]

end List
