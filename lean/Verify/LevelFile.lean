import Grid

/-! ## Reading a level's file: the part of TOML that levels need -/

namespace LevelFile

inductive Value
  | text (text : String)
  | number (n : Nat)
  | list (items : List Value)

abbrev Reader := StateT (List Char) (Except String)

def skipBlanks (text : List Char) (inComment := false) : List Char :=
  match text with
  | [] => []
  | c :: rest =>
    if inComment || c = '#' then skipBlanks rest (c != '\n')
    else if c.isWhitespace || c = '\uFEFF' then skipBlanks rest
    else text

/-- Takes `word` if it comes next. -/
def accept (word : String) : Reader Bool := modifyGet fun text =>
  let text := skipBlanks text
  if word.toList.isPrefixOf text then (true, text.drop word.length) else (false, text)

def unescape : Char → Except String Char
  | 'n' => pure '\n' | 'r' => pure '\r' | 't' => pure '\t' | '"' => pure '"' | '\\' => pure '\\'
  | 'b' | 'f' | 'u' | 'U' => pure '\uFFFD'  -- fine in a name, and refused anywhere else
  | c => throw s!"the escape \\{c} is not supported"

def quoted (quote : String) (read : String := "") : List Char → Except String (String × List Char)
  | [] => throw "a string has no end"
  | [c] => if quote = c.toString then pure (read, []) else throw "a string has no end"
  | c :: next :: rest =>
    if quote.toList.isPrefixOf (c :: next :: rest) then pure (read, (next :: rest).drop (quote.length - 1))
    else if c = '\\' && quote.startsWith "\"" then do quoted quote (read.push (← unescape next)) rest
    else quoted quote (read.push c) (next :: rest)

def value : (depth : Nat) → Reader Value
  | 0 => throw "lists are nested too deeply"
  | depth + 1 => do
    for quote in ["'''", "\"\"\"", "'", "\""] do
      if ← accept quote then return .text (← (quoted quote "" : Reader String))
    if ← accept "[" then
      let mut items := #[]
      for _ in ← get do
        if ← accept "]" then return .list items.toList
        items := items.push (← value depth)
        discard (accept ",")
      throw "a list has no end"
    let word := String.ofList (← modifyGet (·.span fun c => c.isAlphanum || "+-_".contains c))
    let number := (word.dropPrefix "+").toNat?.map Value.number
    number.getDM (pure (.text word))

def readEntries : Reader (List (String × Value)) := do
  let mut read := []
  for _ in ← get do
    if (skipBlanks (← get)).isEmpty then break
    let .text key ← value 1 | throw "a key is expected"
    unless ← accept "=" do throw s!"`=` is expected after `{key}`"
    if (read.lookup key).isSome then throw s!"`{key}` is given twice"
    read := (key, ← value 3) :: read
  return read

end LevelFile

structure LevelFile where
  entries : List (String × LevelFile.Value)
  rows : List String

namespace LevelFile

def parse (text : String) : Except String LevelFile := do
  let entries ← readEntries.run' text.toList
  let some (.text map) := entries.lookup "map" | throw "it has no `map`"
  let rows := (map.splitOn "\n").map (·.trimAscii.toString) |>.filter (!·.isEmpty)
  return ⟨entries, rows⟩

variable (file : LevelFile)

def word (key default : String) : String :=
  match file.entries.lookup key with
  | some (.text text) => text.toLower
  | some _ => "?"
  | none => default

def budget : Except String (Option Nat) :=
  match file.entries.lookup "budget" with
  | some (.number n) => pure n
  | some _ => throw "`budget` is not a number"
  | none => pure none

def validate (keys : List String) (glyphs : String) (side : Nat) : Except String Unit := do
  for (key, _) in file.entries do
    unless key ∈ ["game", "name", "budget", "map"] ++ keys do throw s!"`{key}` is an unknown key"
  for row in file.rows do
    unless row.toList.all (glyphs.contains ·) do throw s!"the row `{row}` has an unknown glyph"
    if side < row.length || side < file.rows.length then throw "the map is too large"

/-- The cells where the map shows one of these glyphs, in reading order. -/
def showing (glyphs : String) : List Cell :=
  file.rows.zipIdx.flatMap fun (line, row) =>
    line.toList.zipIdx.filterMap fun (glyph, col) => if glyphs.contains glyph then cell row col else none

def ground (glyphs : String) : Cells := .of (file.showing glyphs)

def place : Value → Except String Cell
  | .list [.number row, .number col] =>
    if row < 64 && col < 64 then pure (cell row col) else throw "a thing is off the map"
  | _ => throw "a cell is not written as [row, col]"

/-- The things of a kind, which are either drawn or listed. -/
def things (key glyph : String) : Except String (List Cell) :=
  match file.entries.lookup key, file.showing glyph with
  | none, drawn => pure drawn
  | some (.list (.number row :: rest)), [] => do return [← place (.list (.number row :: rest))]
  | some (.list places), [] => places.mapM place
  | _, _ => throw s!"`{key}` is not a list of cells, or is also drawn"

def thing (key glyph : String) : Except String Cell := do
  let [cell] ← file.things key glyph | throw s!"it must have exactly one `{key}`"
  return cell

end LevelFile

/-! ## Writing for people -/

def Dir.name : Dir → String
  | .up => "up" | .down => "down" | .left => "left" | .right => "right"

def Dir.named (name : String) : Option Dir := [Dir.up, .down, .left, .right].find? (·.name = name)

def Cell.json (c : Cell) : String := s!"[{c / 66 - 1},{c % 66 - 1}]"

def jsonList (items : List String) : String := s!"[{",".intercalate items}]"

/-- The map as it was understood: on each cell, the glyph of the first set that has it. -/
def LevelFile.draw (file : LevelFile) (layers : List (Char × Cells)) : String :=
  "\n".intercalate <| file.rows.zipIdx.map fun (line, row) =>
    String.ofList <| (List.range line.length).map fun col =>
      (layers.find? (·.2.has (cell row col))).elim '#' (·.1)
