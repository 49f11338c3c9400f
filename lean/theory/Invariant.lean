import Game

/-! ## Invariants -/

namespace Game
variable {State Action : Type} (g : Game State Action)

/-- The states that play can reach from `s` without winning. -/
inductive Reachable (s : State) : State → Prop
  | start : Reachable s s
  | step {t a next} : Reachable s t → g.step t a = .ok next → Reachable s next

/-- A property that every step keeps, and that allows no winning step, rules out a win. -/
theorem unsolvable_of_invariant (P : State → Prop)
    (kept : ∀ s a next, P s → g.step s a = .ok next → P next)
    (noWin : ∀ s a, P s → g.step s a ≠ .won) : ∀ s, P s → g.Unsolvable s := by
  intro s holds plan
  induction plan generalizing s with
  | nil => rfl
  | cons a rest ih =>
    rw [wins]
    cases h : g.step s a with
    | won => exact absurd h (noWin s a holds)
    | ok next => exact ih next (kept s a next holds h)

/-- Both obligations in one: from `P`, every action leads on to `P`. -/
def Keeps (P : State → Prop) : Prop := ∀ s a, P s → ∃ next, g.step s a = .ok next ∧ P next

variable {g} {P : State → Prop}

theorem Keeps.kept (keeps : g.Keeps P) (s a next) (holds : P s) (h : g.step s a = .ok next) :
    P next := by
  obtain ⟨_, same, after⟩ := keeps s a holds
  cases h.symm.trans same
  exact after

theorem Keeps.noWin (keeps : g.Keeps P) (s a) (holds : P s) : g.step s a ≠ .won := by
  obtain ⟨_, same, _⟩ := keeps s a holds
  rw [same]
  nofun

theorem Keeps.unsolvable (keeps : g.Keeps P) {s} (holds : P s) : g.Unsolvable s :=
  g.unsolvable_of_invariant P keeps.kept keeps.noWin s holds

theorem Keeps.always (keeps : g.Keeps P) {s t} (holds : P s) (reached : g.Reachable s t) : P t := by
  induction reached with
  | start => exact holds
  | step _ h ih => exact keeps.kept _ _ _ ih h

theorem Unsolvable.within {s} (never : g.Unsolvable s) (budget) : ¬ g.WinnableWithin s budget :=
  fun win => win.not_unsolvable never

end Game
