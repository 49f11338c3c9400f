import Game

/-! ## Spaces: what a proof is checked in

A space stands in for a game. Its nodes may each cover many states, and it may have more moves. -/

structure Space (Node : Type) where
  next : Node → List Node
  won : Node → Bool
  /-- What a bound may assume of a node. It is proved, never tested. -/
  Ok : Node → Prop
  next_ok : ∀ {n m}, Ok n → m ∈ next n → won m = false → Ok m

/-- As a number of actions, this stands for any number. -/
def ever : Nat := 65535

def AtMost (actions horizon : Nat) : Prop := actions ≤ horizon ∨ horizon = ever

namespace Space
variable {Node State Action : Type} (space : Space Node)

def CanWin : Nat → Node → Prop
  | 0, _ => False
  | r + 1, n => ∃ m ∈ space.next n, space.won m = true ∨ CanWin r m

def Dead (horizon : Nat) (n : Node) : Prop :=
  space.Ok n → ∀ r, AtMost r horizon → ¬ space.CanWin r n

/-- Each real step is one of the space's. -/
def Simulates (g : Game State Action) (Covers : Node → State → Prop) : Prop :=
  ∀ {n s} a, space.Ok n → Covers n s →
    ∃ m ∈ space.next n, Covers m (g.play s [a]) ∧ g.wins s [a] = space.won m

/-- Some set has the node, is left by no move before a win, and has no node that `fails`. -/
def Avoids (fails : Node → Bool) (n : Node) : Prop :=
  space.Ok n → ∃ Inside : Node → Prop, Inside n ∧ ∀ n, Inside n →
    fails n = false ∧ (space.won n = false → ∀ m ∈ space.next n, Inside m)

/-- The same moves, with another goal. -/
@[inline] def watching (fails : Node → Bool) : Space Node where
  next n := bif space.won n then [] else space.next n
  won := fails
  Ok n := space.won n = false → space.Ok n
  next_ok {n _} ok member _ playing := by
    cases won : space.won n <;> simp [won] at member
    exact space.next_ok (ok won) member playing

variable {space}

theorem CanWin.mono {r r' n} (h : space.CanWin r n) (more : r ≤ r') : space.CanWin r' n := by
  induction r generalizing r' n with
  | zero => cases h
  | succ r ih =>
    obtain ⟨m, member, h⟩ := h
    obtain _ | r' := r'
    · omega
    · exact ⟨m, member, h.imp_right fun h => ih h (by omega)⟩

theorem Simulates.canWin {g : Game State Action} {Covers} (sim : space.Simulates g Covers) {n s}
    (ok : space.Ok n) (covers : Covers n s) {plan} (wins : g.wins s plan = true) :
    space.CanWin plan.length n := by
  induction plan generalizing n s with
  | nil => cases wins
  | cons a rest ih =>
    obtain ⟨m, member, covers, won⟩ := sim a ok covers
    refine ⟨m, member, ?_⟩
    cases step : g.step s a <;> simp only [Game.wins, Game.play, step] at wins covers won
    · exact .inl won.symm
    · exact .inr (ih (space.next_ok ok member won.symm) covers wins)

theorem Simulates.play {g : Game State Action} {Covers} (sim : space.Simulates g Covers) {fails n s plan}
    (ok : space.Ok n) (playing : space.won n = false) (covers : Covers n s) (now : fails n = false)
    (safe : ¬ (space.watching fails).CanWin plan.length n) : ∃ m, Covers m (g.play s plan) ∧ fails m = false := by
  induction plan generalizing n s with
  | nil => exact ⟨n, covers, now⟩
  | cons a rest ih =>
    obtain ⟨m, member, covers, won⟩ := sim a ok covers
    have follows : m ∈ (space.watching fails).next n := by simpa [watching, playing]
    have then' : fails m = false := Bool.eq_false_iff.mpr fun h => safe ⟨m, follows, .inl h⟩
    cases step : g.step s a <;> simp only [Game.wins, Game.play, step] at covers won ⊢
    · exact ⟨m, covers, then'⟩
    · exact ih (space.next_ok ok member won.symm) won.symm covers then' fun h => safe ⟨m, follows, .inr h⟩

theorem watching_ends {fails horizon n} (won : space.won n = true) : (space.watching fails).Dead horizon n
  | _, _ + 1, _, ⟨_, member, _⟩ => by simp [watching, won] at member

/-- A closed set: if each claim follows from the claims for one action fewer, they all hold. -/
theorem dead_of_closed (Claimed : Nat → Node → Prop)
    (closed : ∀ r n, Claimed (r + 1) n → ∀ m ∈ space.next n,
      space.won m = false ∧ (Claimed r m ∨ (space.Ok m → ¬ space.CanWin r m)))
    {r n} (claimed : Claimed r n) (ok : space.Ok n) : ¬ space.CanWin r n := by
  induction r generalizing n with
  | zero => exact id
  | succ r ih =>
    intro ⟨m, member, h⟩
    have ⟨playing, next⟩ := closed r n claimed m member
    have ok := space.next_ok ok member playing
    have h := h.resolve_left (by simp [playing])
    exact next.elim (ih · ok h) (· ok h)

theorem Avoids.dead {n} (h : space.Avoids space.won n) : space.Dead ever n := fun ok _ _ =>
  have ⟨Inside, start, closed⟩ := h ok
  dead_of_closed (fun _ => Inside) (fun _ n inside m member =>
    have next := (closed n inside).2 (closed n inside).1 m member
    ⟨(closed m next).1, .inl next⟩) start ok

theorem Avoids.watching {fails n} (h : space.Avoids fails n) : (space.watching fails).Dead ever n := by
  cases won : space.won n
  case true => exact watching_ends won
  intro ok
  have ⟨Inside, start, closed⟩ := h (ok won)
  refine Avoids.dead (fun _ => ⟨Inside, start, fun n inside => ⟨(closed n inside).1, fun _ m member => ?_⟩⟩) ok
  cases won : space.won n <;> simp [Space.watching, won] at member
  exact (closed n inside).2 won m member

end Space

/-- No plan of at most `horizon` actions wins. -/
def Game.NoWin {State Action} (g : Game State Action) (s : State) (horizon : Nat) : Prop :=
  ∀ plan, AtMost plan.length horizon → g.wins s plan = false

theorem Space.Simulates.noWin {Node State Action} {space : Space Node} {g : Game State Action}
    {Covers} (sim : space.Simulates g Covers) {n s horizon} (ok : space.Ok n) (covers : Covers n s)
    (dead : space.Dead horizon n) : g.NoWin s horizon :=
  fun _ short => Bool.eq_false_iff.mpr fun wins => dead ok _ short (sim.canWin ok covers wins)
