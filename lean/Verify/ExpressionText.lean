import Expression
import Verify.LevelFile

/-! ## Reading an expression, as docs/invariants.md describes them -/

/-- The names that a game gives, and what they mean on a level. -/
structure Vocabulary where
  (rows cols : Nat)
  /-- Things of which there is exactly one. -/
  things : List (String × Kind)
  groups : List (String × List Kind)
  /-- All ground but walls. -/
  grounds : List (String × Cells)
  doors : List (String × Cells) := []
  /-- Each is two words and a hyphen that stand for a text. -/
  phrases : List (String × String) := []

def LevelFile.cols (file : LevelFile) : Nat := file.rows.foldl (max · ·.length) 0

namespace ExpressionText

def tokens (text : String) : List String :=
  let inWord (c : Char) := c.isAlphanum || c = '_'
  let joins (a b : Char) := (inWord a && inWord b) || String.ofList [a, b] ∈ ["&&", "||", "==", "!=", "<=", ">=", ".."]
  (text.toLower.toList.splitBy joins).filter (!·.all Char.isWhitespace) |>.map String.ofList

abbrev Reader := StateT (List String) (Except String)

def next : Reader String := modifyGet fun words => (words.headD "", words.tail)

def accept (word : String) : Reader Bool := modifyGet fun words =>
  if words.head? = some word then (true, words.tail) else (false, words)

def expect (word : String) : Reader Unit := do
  unless ← accept word do throw s!"`{word}` is expected at `{← next}`"

def oneOf {α} (names : List (String × α)) : Reader α := do
  let word ← next
  (names.lookup word).getDM (throw s!"`{word}` is out of place")

def number : Reader Nat := do
  let word ← next
  word.toNat?.getDM (throw s!"`{word}` is no number")

def bracketed {α} (inside : Reader α) : Reader α := expect "(" *> inside <* expect ")"

/-- Operands with these signs between them, joined from the left. -/
def chain {α} (signs : List (String × (α → α → α))) (operand : Reader α) : Reader α := do
  let mut all ← operand
  for _ in ← get do
    let some join := (← get).head?.bind (signs.lookup ·) | break
    discard next
    all := join all (← operand)
  return all

/-- The rectangles of `{[2,3], [0..4,5..6]}`. -/
def cellSet : Reader Cells := do
  let range : Reader (List Nat) := do
    let first ← number
    let last ← if ← accept ".." then number else pure first
    if 64 ≤ last then throw s!"{last} is off the map"
    return List.range' first (last + 1 - first)
  expect "{"
  if ← accept "}" then return 0
  chain [(",", Nat.lor)] (do
    let rows ← expect "[" *> range
    let cols ← expect "," *> range <* expect "]"
    return Cells.of (rows.flatMap fun row => cols.map (cell row))) <* expect "}"

def fieldsOf (x : Nat) (kinds : List Kind) : List (String × Expr) :=
  [("row", .row x), ("col", .col x)] ++ match kinds with
    | [.player] => [("facing", .facing x), ("holding", .flag x)]
    | .helper :: _ | .thief :: _ => [("holding", .flag x)]
    | [.doughnut] => [("held", .flag x)]
    | [.mark] => [("selected", .flag x)]
    | _ => []

def comparisons : List (String × (Expr → Expr → Expr)) :=
  [("==", .equal), ("!=", (.not <| .equal · ·)), ("<", .less), (">", flip .less),
    ("<=", (.not <| flip .less · ·)), (">=", (.not <| .less · ·))]

/-- A thing's number is its place in `scope`. -/
def disjunction (v : Vocabulary) : (depth : Nat) → (scope : List (String × List Kind)) → Reader Expr
  | 0, _ => throw "it is nested too deeply"
  | depth + 1, scope =>
    let inner := disjunction v depth
    let ground (cells : Cells) : Reader Expr := bracketed do
      if let word :: ")" :: _ ← get then
        if let some x := scope.findIdx? (·.1 = word) then discard next; return .on x cells
      return .within (← inner scope <* expect ",") (← inner scope) cells
    let primary : Reader Expr := do
      if let first :: "-" :: second :: rest ← get then
        if let some text := v.phrases.lookup s!"{first}-{second}" then set ("(" :: tokens text ++ ")" :: rest)
      let word ← next
      if word = "(" then return ← inner scope <* expect ")"
      if let some x := scope.findIdx? (·.1 = word) then
        if ← accept "in" then return .on x (← cellSet)
        return ← expect "." *> oneOf (fieldsOf x (scope.getD x default).2)
      if let some quantifier := [("any", Expr.any), ("all", .all), ("count", .count)].lookup word then
        return ← bracketed do
          let name ← next
          if (scope.lookup name).isSome then throw s!"`{name}` already stands for a thing"
          let kinds ← expect "in" *> oneOf v.groups <* expect ":"
          return quantifier scope.length kinds (← inner (scope ++ [(name, kinds)]))
      if let some cells := v.grounds.lookup word then return ← ground cells
      if word = "wall" then return .not (← ground (v.grounds.foldl (· ∪ ·.2) 0))
      if word = "abs" then return .abs (← bracketed (inner scope))
      if word = "open" then
        let doors ← bracketed (oneOf v.doors)
        return if doors = 0 then .number 0 else .all scope.length [.closedDoor] (.not (.on scope.length doors))
      let constants := [("false", 0), ("true", 1), ("rows", v.rows), ("cols", v.cols),
        ("up", 0), ("down", 1), ("left", 2), ("right", 3)]
      let some n := constants.lookup word <|> word.toNat? | throw s!"`{word}` is out of place"
      return .number n
    let unary : Reader Expr := do
      let signs ← modifyGet fun words => words.span (· ∈ ["!", "-"])
      return signs.foldr (fun sign e => if sign = "!" then .not e else .neg e) (← primary)
    let remainder : Reader Expr := do
      let dividend ← unary
      unless ← accept "%" do return dividend
      let .number (.ofNat (n + 1)) ← unary | throw "`%` takes a positive number"
      return .mod dividend (n + 1)
    let sum := chain [("+", Expr.add), ("-", (.add · <| .neg ·))] remainder
    chain [("||", Expr.or)] (chain [("&&", Expr.and)] (chain comparisons sum))

def mentions (x : Nat) : Expr → Bool
  | .number _ => false
  | .row y | .col y | .facing y | .flag y | .on y _ => x = y
  | .neg a | .abs a | .mod a _ | .not a | .count _ _ a => mentions x a
  | .within a b _ | .add a b | .equal a b | .less a b | .and a b => mentions x a || mentions x b

/-- Makes `x` the one thing of its kind. To do so only where it is needed saves work. -/
def naming (x : Nat) (kind : Kind) : Expr → Expr
  | .and a b => .and (naming x kind a) (naming x kind b)
  | e => if mentions x e then .all x [kind] e else e

end ExpressionText

open ExpressionText in
def Vocabulary.read (v : Vocabulary) (text : String) : Except String Expr := do
  let (e, rest) ← disjunction v 128 (v.things.map fun (name, kind) => (name, [kind])) (tokens text)
  if let word :: _ := rest then throw s!"`{word}` is out of place"
  return v.things.zipIdx.foldl (fun e ((_, kind), x) => naming x kind e) e
