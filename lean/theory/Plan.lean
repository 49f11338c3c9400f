import Game

/-! ## Following a plan, a few actions at a time -/

namespace Game
variable {State Action : Type} (g : Game State Action)

/-- These actions lead from `s` to `t`. The kernel can take very long over `=` between states that
it has not yet worked out, but not over `==`. -/
def arrives [BEq State] (t : State) : (s : State) → List Action → Bool
  | s, [] => s == t
  | s, a :: rest =>
    match g.step s a with
    | .won => false
    | .ok next => arrives t next rest

/-- Some `count` actions lead from `s` to `t`. -/
def Leads (s : State) (count : Nat) (t : State) : Prop :=
  ∃ plan : List Action, plan.length = count ∧ ∀ rest, g.wins s (plan ++ rest) = g.wins t rest

variable {g} {s t next : State} {count : Nat}

theorem wins_append [BEq State] [LawfulBEq State] {leg} (h : g.arrives next t leg = true) (rest) :
    g.wins t (leg ++ rest) = g.wins next rest := by
  induction leg generalizing t with
  | nil => cases eq_of_beq h; rfl
  | cons a leg ih =>
    rw [arrives] at h
    rw [List.cons_append, wins]
    cases step : g.step t a <;> rw [step] at h
    · cases h
    · exact ih h

theorem Leads.refl : g.Leads s 0 s := ⟨[], rfl, fun _ => rfl⟩

theorem Leads.on [BEq State] [LawfulBEq State] (before : g.Leads s count t) (leg)
    (h : g.arrives next t leg = true) : g.Leads s (count + leg.length) next :=
  have ⟨plan, length, same⟩ := before
  ⟨plan ++ leg, length ▸ List.length_append, fun rest => by
    rw [List.append_assoc, same, wins_append h]⟩

theorem Leads.win (before : g.Leads s count t) (leg) (h : g.wins t leg = true) :
    g.WinnableWithin s (count + leg.length) :=
  have ⟨plan, length, same⟩ := before
  ⟨plan ++ leg, Nat.le_of_eq (length ▸ List.length_append), (same leg).trans h⟩

end Game
