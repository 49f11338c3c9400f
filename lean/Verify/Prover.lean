import Verify.Claim
import Verify.Listing

/-! ## From evidence about a space to a claim about the game -/

variable {Node State Action : Type}

/-- What must never happen. -/
inductive Goal | win | breach (e : Expr)

def Goal.isAt (won : Bool) (things : Unit → List Thing) : Goal → Bool
  | .win => won
  | .breach e => !e.holds (things ())

/-- A game's space, with the position's node in it and ways to read evidence about that. -/
structure Prover (Node) (game : Game State Action) (things : State → List Thing) (start : State) where
  space : Space Node
  Covers : Node → State → Prop
  simulates : space.Simulates game Covers
  first : Node
  ok : space.Ok first
  covers : Covers first start
  seen : Node → List Thing
  seen_same : ∀ {n s} (e : Expr), Covers n s → e.holds (seen n) = e.holds (things s)
  describe : Node → String
  /-- Reads an argument. -/
  argue : (goal : Goal) → (n : Node) → Check (Proof (space.Avoids (fun m => goal.isAt (space.won m) fun _ => seen m) n))
  /-- Reads dead ends and records, with the game's bounds. -/
  noWin : (horizon : Nat) → Check (Proof (space.Dead horizon first))

namespace Prover
variable [Stored Node] [DecidableEq Node] {game : Game State Action} {things start} (p : Prover Node game things start)

def noneWithin (actions : Nat) : Check (Proof (¬ game.WinnableWithin start actions)) := do
  let ⟨dead⟩ ← p.noWin actions
  return ⟨fun ⟨plan, short, wins⟩ => by simp [Space.Simulates.noWin p.simulates p.ok p.covers dead plan (.inl short)] at wins⟩

/-- A breach takes the place of a win, and play ends at a real one. -/
def always (e : Expr) (horizon : Nat) : Check (Proof ((Claim.always e horizon).Holds game things start)) := do
  let fails (n : Node) := !e.holds (p.seen n)
  let ⟨playing⟩ ← require (p.space.won p.first = false) "the level is already won"
  let ⟨now⟩ ← require (fails p.first = false) "it is false at the start"
  let ended : Bound (p.space.watching fails) := ⟨fun _ _ => p.space.won, Space.watching_ends⟩
  let ⟨dead⟩ ← Listing.check (p.space.watching fails)
    (fun n => do let ⟨avoids⟩ ← p.argue (.breach e) n; return ⟨avoids.watching⟩)
    () pure (fun _ => ended) p.describe p.first horizon
  return ⟨fun plan short =>
    have ⟨_, covers, holds⟩ := Space.Simulates.play p.simulates p.ok playing p.covers now (dead (fun _ => p.ok) _ short)
    by simpa [fails, p.seen_same e covers] using holds⟩

def confirm (plan : List Action) : (claim : Claim) → Check (Proof (claim.Holds game things start))
  | .never => do
    let ⟨dead⟩ ← p.noWin ever
    return ⟨fun plan => Space.Simulates.noWin p.simulates p.ok p.covers dead plan (.inr rfl)⟩
  | .noneWithin actions => p.noneWithin actions
  | .shortest actions => do
    let ⟨length⟩ ← require (plan.length = actions) "its plan has another length"
    let ⟨wins⟩ ← require (game.wins start plan = true) "its plan does not win"
    let ⟨least⟩ ← p.noneWithin (actions - 1)
    return ⟨⟨plan, Nat.le_of_eq length, wins⟩, least⟩
  | .always e horizon => p.always e horizon

end Prover
