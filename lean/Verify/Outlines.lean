import Outline

/-! ## More about outlines -/

theorem Expr.holds_perm {a b : List Thing} (perm : a.Perm b) (e : Expr) : e.holds a = e.holds b := by
  suffices ∀ named, e.value a named = e.value b named by simp only [holds, this]
  induction e <;> simp only [value, perm.countP_eq, implies_true, *]

def List.distinct : List Nat → List Nat
  | [] => []
  | a :: rest => a :: rest.distinct.filter (· != a)

theorem List.mem_distinct {l : List Nat} {a} : a ∈ l.distinct ↔ a ∈ l := by
  induction l <;> grind [distinct]

theorem List.nodup_distinct (l : List Nat) : l.distinct.Nodup := by
  induction l with
  | nil => exact .nil
  | cons a rest ih => exact nodup_cons.mpr ⟨by simp, ih.filter _⟩

/-- Things may be sorted into parts by a key. -/
theorem Outline.Shows.grouped {α Key : Type} [BEq Key] [LawfulBEq Key] {thing : α → Thing} {part : Key → Part}
    {items : List α} {keys : List Key} (key : α → Key) (distinct : keys.Nodup)
    (allowed : ∀ a ∈ items, key a ∈ keys ∧ (part (key a)).Allows (thing a))
    (counted : ∀ k ∈ keys, (part k).least ≤ items.countP (key · == k) ∧ items.countP (key · == k) ≤ (part k).most) :
    Shows (keys.map part) (items.map thing) := by
  induction keys generalizing items with
  | nil => cases items; exact .nil; cases (allowed _ List.mem_cons_self).1
  | cons k rest ih =>
    have ⟨absent, distinct⟩ := List.nodup_cons.mp distinct
    have here := counted k List.mem_cons_self
    rw [List.countP_eq_length_filter] at here
    refine .split (a := [part k]) (key · == k) (.part (by grind) (by simpa using here.1) (by simpa using here.2))
      (ih distinct (by grind) fun other member => ?_)
    rw [List.countP_filter, List.countP_congr (q := (key · == other)) (by grind)]
    exact counted other (List.mem_cons_of_mem _ member)
