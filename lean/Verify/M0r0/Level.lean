import M0r0
import Verify.Cells
import Verify.ExpressionText

/-! ## m0r0's levels, actions, states and expressions as text -/

namespace M0r0

/-- The switches and doors of the colours that have a door. -/
def colourGlyphs (file : LevelFile) : List (Char × Char) :=
  [('g', 'G'), ('o', 'O'), ('u', 'U')].filter fun (_, door) => file.ground door.toString != 0

def readLevel (rules : Rules) (file : LevelFile) : Except String (Board × State) := do
  file.validate ["direct", "mirror", "marks", "colours"] "#.xgouGOUABM" 64
  let b : Board := {
    inside := file.ground "#.xgouGOUABM", passable := file.ground ".xgouGOUABM"
    hazards := file.ground "x", switches := file.ground "gou"
    colours := (colourGlyphs file).map fun (switch, door) => ⟨file.ground switch.toString, file.ground door.toString⟩
    direct := ← file.thing "direct" "A", mirror := ← file.thing "mirror" "B"
    marks := .of (← file.things "marks" "M") }
  let start : State := ⟨b.direct, b.mirror, b.marks, none, file.ground "GOU"⟩
  return (b, if rules.isModel then refresh b start else start)

def readAction (word : String) : Option Action :=
  match word.splitOn ":" |>.flatMap (·.splitOn ",") with
  | ["act"] => some .act
  | ["deselect"] => some .deselect
  | ["click", row, col] => do
    let col ← col.toNat?.filter (· < 64)
    return .click (cell (← row.toNat?) col)
  | _ => (Dir.named word).map .arrow

def vocabulary (file : LevelFile) : Vocabulary where
  rows := file.rows.length
  cols := file.cols
  things := [("direct", .direct), ("mirror", .mirror)]
  groups := [("marks", [.mark])]
  grounds := [("floor", file.ground ".ABM"), ("hazard", file.ground "x"), ("switch", file.ground "gou"),
    ("door", file.ground "GOU")]
  doors := ["g", "o", "u"].map fun colour => (colour, file.ground colour.toUpper)
  phrases := [
    ("mirror-key", "direct.row == mirror.row && direct.col + mirror.col == cols - 1"),
    ("odd-rows", "(direct.row + mirror.row) % 2 == 1"),
    ("odd-columns", "(direct.col + mirror.col) % 2 == 1"),
    ("opposite-sides", "direct.col + direct.col < cols - 1 && mirror.col + mirror.col > cols - 1 || \
      direct.col + direct.col > cols - 1 && mirror.col + mirror.col < cols - 1")]

def Board.layers (b : Board) (file : LevelFile) : List (Char × Cells) :=
  ("gouGOU".toList.map fun glyph => (glyph, file.ground glyph.toString)) ++ [('x', b.hazards), ('.', b.passable)]

def State.json (file : LevelFile) (s : State) : String :=
  let doors := (colourGlyphs file).map (·.2) |>.filter fun door => !s.closed.meets (file.ground door.toString)
  s!"\{\"direct\":{s.direct.json},\"mirror\":{s.mirror.json},\
    \"marks\":{jsonList (s.marks.members.map Cell.json)},\"selected\":{s.selected.elim "null" Cell.json},\
    \"open_doors\":\"{String.ofList doors}\"}"

end M0r0
