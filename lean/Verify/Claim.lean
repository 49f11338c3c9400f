import Expression
import Verify.Space

/-! ## What can be claimed -/

inductive Claim
  | never
  | noneWithin (actions : Nat)
  | shortest (actions : Nat)
  | always (e : Expr) (horizon : Nat)

def Claim.Holds {State Action} (game : Game State Action) (things : State → List Thing) (start : State) : Claim → Prop
  | .never => game.Unsolvable start
  | .noneWithin actions => ¬ game.WinnableWithin start actions
  | .shortest actions => game.Shortest start actions
  | .always e horizon => ∀ plan, AtMost plan.length horizon → e.holds (things (game.play start plan)) = true
