/-! ## Games, and what it means to win one -/

/-- The real games, or the learned models of the paper "Algebraic World Model". -/
inductive Rules | official | model

def Rules.isModel : Rules → Bool
  | .official => false
  | .model => true

/-- What one action does: it wins, or play goes on in a new state. -/
inductive Result (State : Type) | won | ok (next : State)

structure Game (State Action : Type) where
  step : State → Action → Result State
  /-- The state in which a winning action leaves the level. -/
  ending : State → Action → State

namespace Game
variable {State Action : Type} (g : Game State Action)

/-- One of these actions wins, when they are played in turn. -/
def wins : State → List Action → Bool
  | _, [] => false
  | s, a :: rest =>
    match g.step s a with
    | .won => true
    | .ok next => wins next rest

/-- The state after these actions, or after the first of them that wins. -/
def play : State → List Action → State
  | s, [] => s
  | s, a :: rest =>
    match g.step s a with
    | .won => g.ending s a
    | .ok next => play next rest

def Winnable (s : State) : Prop := ∃ plan, g.wins s plan = true

/-- A step limit, in either game, means just this. -/
def WinnableWithin (s : State) (budget : Nat) : Prop :=
  ∃ plan : List Action, plan.length ≤ budget ∧ g.wins s plan = true

/-- A shortest win takes `length` actions. -/
def Shortest (s : State) (length : Nat) : Prop :=
  g.WinnableWithin s length ∧ ¬ g.WinnableWithin s (length - 1)

/-- No win on any budget. -/
def Unsolvable (s : State) : Prop := ∀ plan, g.wins s plan = false

variable {g}

theorem WinnableWithin.mono {s n} (h : g.WinnableWithin s n) {budget} (more : n ≤ budget) :
    g.WinnableWithin s budget :=
  h.imp fun _ h => ⟨Nat.le_trans h.1 more, h.2⟩

theorem WinnableWithin.winnable {s n} (h : g.WinnableWithin s n) : g.Winnable s :=
  h.imp fun _ h => h.2

theorem WinnableWithin.not_unsolvable {s n} (h : g.WinnableWithin s n) : ¬ g.Unsolvable s :=
  fun never => h.elim fun plan h => Bool.noConfusion ((never plan).symm.trans h.2)

theorem not_within_zero {s} : ¬ g.WinnableWithin s 0
  | ⟨[], _, h⟩ => Bool.noConfusion h

end Game
