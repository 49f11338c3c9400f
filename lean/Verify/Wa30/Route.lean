import Verify.Wa30.Bits
import Wa30

/-! ## A mole's first step, on machine words -/

namespace Wa30

def Bits.flood (free stop : @& Bits) : Nat → Bits → Bits
  | 0, reached => reached
  | most + 1, reached =>
    let more := reached.beside.and free
    if !(reached.and stop).isEmpty || (more.minus reached).isEmpty then reached
    else flood free stop most (reached.or more)

@[inline] def route (here : Nat) (free goals : Bits) : Option Dir :=
  let reached := Bits.flood free (Bits.only here).beside 256 (goals.and free)
  [Dir.left, .right, .up, .down].find? fun d => reached.has (Cell.go here d)

theorem Bits.flood_is {free stop reached : Bits} {free' stop' reached'} (frees : free.Is free')
    (stops : stop.Shows stop') (h : reached.Is reached') (most) :
    (Bits.flood free stop most reached).Is (Wa30.flood free' stop' most reached') := by
  induction most generalizing reached reached' with
  | zero => exact h
  | succ most ih =>
    have more := h.beside.and frees
    have meets : reached'.meets stop' = !(reached.and stop).isEmpty := by
      rw [Bool.eq_iff_iff, Cells.meets_iff, Bool.not_eq_true', ← Bool.not_eq_true, isEmpty_iff]
      simp only [has_and, h _, Classical.not_forall, Bool.not_eq_false, Bool.and_eq_true]
      exact exists_congr fun c => and_congr_right fun has => by rw [stops c (onScreen_of_has has)]
    simp only [Bits.flood, Wa30.flood, meets]
    generalize reached.beside.and free = next at more
    generalize reached'.beside ∩ free' = next' at more
    have still : (reached' ∪ next' ≡ reached') = (next.minus reached).isEmpty := by
      rw [Bool.eq_iff_iff, isEmpty_iff, Nat.beq_eq]
      refine ⟨fun same c => ?_, fun same => Cells.ext fun c => ?_⟩
      · simpa [h c, more c] using congrArg (Cells.has · c) same
      · simpa [h c, more c] using same c
    rw [still, cond_eq_ite]
    split
    · exact h
    · exact ih fun c => by simp [h c, more c]

theorem Bits.flood_inside {free stop reached : Bits} {c}
    (h : reached.has c = true → free.has c = true) (most) :
    (Bits.flood free stop most reached).has c = true → free.has c = true := by
  fun_induction Bits.flood free stop most reached
  case case3 more _ ih => exact ih (by simp only [more, has_or, has_and]; grind)
  all_goals exact h

theorem route_free {here free goals d} (h : route here free goals = some d) :
    free.has (Cell.go here d) = true :=
  Bits.flood_inside (by simp) _ (List.find?_some h :)

theorem route_eq {here} {free goals : Bits} {free' goals'} (inside : onScreen here = true)
    (frees : free.Is free') (shows : goals.Shows goals') :
    firstStep here free' goals' = route here free goals := by
  have only : (Bits.only here).Is (.only here) := fun c => by simp; grind
  simp only [firstStep, towards, route, Bits.flood_is frees only.beside (shows.and frees) 256 _]

end Wa30
