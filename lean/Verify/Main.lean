import Verify.M0r0.Confirm
import Verify.Wa30.Confirm

/-! ## The command that scripts/verify runs

    verify check RULES LEVEL [BUDGET]   reads a certificate's evidence from standard input
    verify invariant RULES LEVEL EXPR   reads the evidence for an invariant
    verify replay RULES LEVEL [EXPR]    reads actions, and prints the state after each, or the expression's truth
-/

/-- A level under a rule set. -/
structure Puzzle (State Action : Type) where
  game : Game State Action
  start : State
  budget : Option Nat
  map : String
  readAction : String → Option Action
  describe : State → String
  vocabulary : Vocabulary
  things : State → List Thing
  confirm : (start : State) → (claim : Claim) → (plan : List Action) → Check (Proof (claim.Holds game things start))

def say (line : String) : Check Unit := (do IO.println line; (← IO.getStdout).flush : IO _)

def counted (n : Nat) : String := if n = 1 then "1 action" else s!"{n} actions"

/-- `text` is what the claim's expression was read from, if it has one. -/
def Claim.describe (text : String) : Claim → String
  | .never => "it can never be won"
  | .noneWithin actions => s!"no win takes {counted actions} or fewer"
  | .shortest actions => s!"a shortest win takes {counted actions}"
  | .always _ horizon =>
    let line := text.map fun c => if c.isWhitespace then ' ' else c
    s!"`{line}` holds in every state that can be reached{if horizon = ever then "" else s!" within {counted horizon}"}"

namespace Puzzle
variable {State Action : Type} (puzzle : Puzzle State Action)

def actions (text : String) : Check (List Action) :=
  (text.trimAscii.toString.splitOn " ").filter (!·.isEmpty) |>.mapM fun word =>
    (puzzle.readAction word).getDM (reject s!"`{word}` is no action")

def expression (text : String) : Check Expr :=
  .ofExcept ((puzzle.vocabulary.read text).mapError (.unreadable s!"the expression: {·}"))

def replay (describe : State → String) : Check Unit := do
  let mut state := puzzle.start
  for action in ← puzzle.actions (← ((← IO.getStdin).getLine : IO _)) do
    let .ok next := puzzle.game.step state action | return ← say "\"won\""
    state := next
    say (describe state)

/-- Reads the actions of `--after`, prints the position, and gives its state and their number. -/
def position : Check (State × Nat) := do
  let after ← Input.text
  let played ← puzzle.actions after
  let start ← played.foldlM (init := puzzle.start) fun state action => do
    let .ok next := puzzle.game.step state action | refute "the level is already won"
    return next
  say s!"{puzzle.map}\nlevel: {puzzle.describe puzzle.start}"
  unless played.isEmpty do say s!"after: {after}\nstart: {puzzle.describe start}"
  let objection ← Input.text
  unless objection.isEmpty do refute objection
  return (start, played.length)

def check (rules : String) : Check Unit := do
  let (start, played) ← puzzle.position
  let within ← Input.number
  let coversBudget ← Input.flag
  let plan ← puzzle.actions (← Input.text)
  let text ← Input.text
  let claim : Claim ←
    if !text.isEmpty then (.always · within) <$> puzzle.expression text
    else if within = ever then pure .never
    else pure (if plan.isEmpty then .noneWithin within else .shortest (within + 1))
  let left := puzzle.budget.map (· - played)
  let rulesOutBudget := coversBudget && claim matches .noneWithin _
  if coversBudget && within != ever && left.all (within < ·) then
    refute "the budget allows more actions than it covers"
  if left.any (· < plan.length) then refute "its plan does not fit the budget"
  let _ ← puzzle.confirm start claim plan
  say s!"confirmed: under the {rules} rules, {claim.describe text}{if rulesOutBudget then ", so none fits the budget" else ""}"

/-- Confirms what an invariant's obligations imply, and not those obligations themselves. -/
def invariant (rules text : String) : Check Unit := do
  let (start, _) ← puzzle.position
  let claims : List Claim := [.always (← puzzle.expression text) ever, .never]
  for claim in claims do discard (puzzle.confirm start claim [])
  say s!"confirmed: under the {rules} rules, {", and ".intercalate (claims.map (·.describe text))}"

def run (rules : String) : List String → Check Unit
  | ["replay"] => puzzle.replay puzzle.describe
  | ["replay", text] => do
    let e ← puzzle.expression text
    puzzle.replay fun state => toString (e.holds (puzzle.things state))
  | ["check"] => puzzle.check rules
  | ["check", budget] => { puzzle with budget := budget.toNat? }.check rules
  | ["invariant", text] => puzzle.invariant rules text
  | _ => reject "no such command"

end Puzzle

def run (command rulesName path : String) (rest : List String) : Check Unit := do
  let some rules := [("official", Rules.official), ("model", .model)].lookup rulesName
    | reject "the rules are `official` or `model`"
  let read {α} (result : Except String α) : Check α := .ofExcept (result.mapError (.unreadable s!"{path}: {·}"))
  let file ← read (LevelFile.parse (← (IO.FS.readFile path : IO _)))
  let budget ← read file.budget
  match file.word "game" "" with
  | "wa30" =>
    let (board, start) ← read (Wa30.readLevel rules file)
    Puzzle.run ⟨Wa30.game rules board, start, budget, file.draw board.layers, Wa30.readAction, (·.json),
      Wa30.vocabulary file, Wa30.State.things, Wa30.confirm rules board⟩ rulesName (command :: rest)
  | "m0r0" =>
    let (board, start) ← read (M0r0.readLevel rules file)
    Puzzle.run ⟨M0r0.game rules board, start, if rules.isModel then none else some (budget.getD 150),
      file.draw (board.layers file), M0r0.readAction, (·.json file), M0r0.vocabulary file, M0r0.State.things,
      (M0r0.confirm rules board · · · (·.json file))⟩ rulesName (command :: rest)
  | game => reject s!"{path}: Lean has no rules for the game `{game}`"

def main (arguments : List String) : IO UInt32 := do
  let command :: rules :: path :: rest := arguments
    | IO.eprintln "usage: verify check|invariant|replay RULES LEVEL [BUDGET|EXPR]"; return 2
  match ← (run command rules path rest).toBaseIO with
  | .ok () => return 0
  | .error (.refuted why) => IO.println s!"refuted: {why}"; return 1
  | .error (.unreadable why) => IO.eprintln s!"verify: {why}"; return 2
