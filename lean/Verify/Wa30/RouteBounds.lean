import Verify.Wa30.Route

/-! ## The first steps that a mole may take when obstacles and goals are known only roughly -/

namespace Wa30

/-- What is known of a set: it has the `least` cells, and at most the `most`. -/
structure Range where
  (least most : Bits)

def Range.Bounds (range : Range) (w : Bits) : Prop :=
  ∀ c, (range.least.has c = true → w.has c = true) ∧ (w.has c = true → range.most.has c = true)

@[inline] def Range.grow (reached free : Range) : Range :=
  ⟨reached.least.or (reached.least.beside.and free.least), reached.most.or (reached.most.beside.and free.most)⟩

def preferred : List Dir := [.left, .right, .up, .down]

/-- The steps that may be the first into `reached`, and else the rest. -/
def Range.firstOf (reached : Range) (here : Nat) (otherwise : Unit → List (Option Dir)) :
    List Dir → List (Option Dir)
  | [] => otherwise ()
  | d :: rest =>
    let others := if reached.least.has (Cell.go here d) then [] else firstOf reached here otherwise rest
    if reached.most.has (Cell.go here d) && !others.contains (some d) then some d :: others else others

def Range.steps (here : Nat) (free : Range) : Nat → Range → List (Option Dir)
  | 0, reached => reached.firstOf here (fun _ => [none]) preferred
  | most + 1, reached =>
    reached.firstOf here (fun _ => steps here free most (reached.grow free)) preferred

def routes (here : Nat) (free goals : Range) : List (Option Dir) :=
  Range.steps here free 256 ⟨goals.least.and free.least, goals.most.and free.most⟩

namespace Range
variable {reached free : Range} {w open' : Bits} {here : Nat}

theorem mem_firstOf (bounds : reached.Bounds w) {otherwise dirs d}
    (h : dirs.find? (fun d => w.has (Cell.go here d)) = some d) : some d ∈ reached.firstOf here otherwise dirs := by
  induction dirs with
  | nil => cases h
  | cons e rest ih => have := bounds (Cell.go here e); simp only [firstOf]; grind

theorem mem_otherwise {otherwise dirs step} (far : ∀ d, reached.least.has (Cell.go here d) = false)
    (h : step ∈ otherwise ()) : step ∈ reached.firstOf here otherwise dirs := by
  induction dirs with
  | nil => exact h
  | cons e rest ih => simp only [firstOf, far]; grind

theorem Bounds.grow (bounds : reached.Bounds w) (frees : free.Bounds open') :
    (reached.grow free).Bounds (w.or (w.beside.and open')) := fun c => by
  have := bounds c; have := frees c; have := fun d => bounds (Cell.go c d)
  simp only [Range.grow, Bits.has_or, Bits.has_and, Bool.or_eq_true, Bool.and_eq_true, Bits.has_beside]
  grind

theorem none_mem_steps (frees : free.Bounds open') (inside : ∀ c, reached.least.has c = true → w.has c = true)
    (stuck : ∀ c, w.beside.has c = true → open'.has c = true → w.has c = true)
    (far : ∀ d, w.has (Cell.go here d) = false) (most) : none ∈ steps here free most reached := by
  induction most generalizing reached with
  | zero => exact mem_otherwise (by grind) (by simp)
  | succ most ih =>
    refine mem_otherwise (by grind) (ih fun c => ?_)
    simp only [Range.grow, Bits.has_or, Bits.has_and, Bool.or_eq_true, Bool.and_eq_true, Bits.has_beside]
    rintro (h | ⟨⟨shown, d, h⟩, free⟩)
    · exact inside c h
    · exact stuck c ((Bits.has_beside ..).mpr ⟨shown, d, inside _ h⟩) ((frees c).1 free)

theorem mem_steps (shown : onScreen here = true) (frees : free.Bounds open') (bounds : reached.Bounds w) (most) :
    preferred.find? (fun d => (Bits.flood open' (Bits.only here).beside most w).has (Cell.go here d))
      ∈ steps here free most reached := by
  have all (d) : d ∈ preferred := by cases d <;> simp [preferred]
  have meets (w : Bits) : (w.and (Bits.only here).beside).isEmpty = true ↔ ∀ d, w.has (Cell.go here d) = false := by
    have next (c : Nat) (inside : onScreen c = true) : (∃ d, here = Cell.go c d) ↔ ∃ d, c = Cell.go here d := by
      rw [onScreen_iff] at shown inside
      simp only [Dir.exists_iff, Cell.go_eq]; grind
    have beside (c) (h : w.has c = true) : (Bits.only here).beside.has c = true ↔ ∃ d, c = Cell.go here d := by
      rw [← next c (Bits.onScreen_of_has h), Bits.has_beside]
      simp only [Bits.onScreen_of_has h, Bits.has_only]; clear next; grind
    simp only [Bits.isEmpty_iff, Bits.has_and]; clear next; grind
  induction most generalizing reached w with
  | zero =>
    cases found : preferred.find? _
    · exact mem_otherwise (fun d => by
        have := List.find?_eq_none.mp found d (all d); have := bounds (Cell.go here d)
        simp_all [Bits.flood]) (by simp)
    · exact mem_firstOf bounds found
  | succ most ih =>
    simp only [Bits.flood]
    cases found : preferred.find? (fun d => w.has (Cell.go here d))
    case some d =>
      have near : (w.and (Bits.only here).beside).isEmpty = false :=
        Bool.eq_false_iff.mpr fun h => by simpa [(meets w).mp h d] using List.find?_some found
      simp only [near, Bool.not_false, Bool.true_or, if_true, found]
      exact mem_firstOf bounds found
    have far (d) : w.has (Cell.go here d) = false := by simpa using List.find?_eq_none.mp found d (all d)
    simp only [(meets w).mpr far, Bool.not_true, Bool.false_or]
    split
    next stuck =>
      rw [found]
      exact none_mem_steps frees (bounds · |>.1) (fun c => by simpa using Bits.isEmpty_iff.mp stuck c) far _
    · exact mem_otherwise (fun d => by have := bounds (Cell.go here d); simp_all) (ih (bounds.grow frees))

end Range

theorem route_mem_routes {here} {free goals : Range} {open' ends} (shown : onScreen here = true)
    (frees : free.Bounds open') (bounds : goals.Bounds ends) : route here open' ends ∈ routes here free goals :=
  Range.mem_steps shown frees (fun c => by have := frees c; have := bounds c; simp only [Bits.has_and]; grind) 256

end Wa30
