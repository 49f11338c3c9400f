import Verify.ExpressionText
import Wa30

/-! ## wa30's levels, actions, states and expressions as text -/

namespace Wa30

def readLevel (rules : Rules) (file : LevelFile) : Except String (Board × State) := do
  file.validate ["player", "facing", "doughnuts", "helpers", "thieves"] ".#%+HNPDht" 16
  let board : Board := ⟨file.ground ".PDhtHN", file.ground ".PDhtHN+", file.ground "H", file.ground "N"⟩
  let some facing := Dir.named (file.word "facing" "up") | throw "`facing` is no direction"
  let doughnuts ← file.things "doughnuts" "D"
  return (board, {
    player := ← file.thing "player" "P", facing, holding := false
    doughnuts := if rules.isModel then doughnuts.mergeSort else doughnuts
    moles := (← file.things "helpers" "h").map (⟨false, ·, none⟩) ++
      (← file.things "thieves" "t").map (⟨true, ·, none⟩) })

def readAction (word : String) : Option Action :=
  if word = "act" then some .act else (Dir.named word).map .arrow

def vocabulary (file : LevelFile) : Vocabulary where
  rows := file.rows.length
  cols := file.cols
  things := [("player", .player)]
  groups := [("doughnuts", [.doughnut]), ("helpers", [.helper]), ("thieves", [.thief]), ("moles", [.helper, .thief])]
  grounds := [("floor", file.ground ".PDht"), ("fence", file.ground "+"), ("container", file.ground "H"),
    ("nest", file.ground "N")]

def Board.layers (b : Board) : List (Char × Cells) :=
  [('H', b.containers), ('N', b.nests), ('.', b.walkable), ('+', b.carryable)]

/-- A knocked-out thief is left out. -/
def State.json (s : State) : String :=
  let holds (c : Cell) (offset : Option Dir) := offset.elim "null" (toString <| s.doughnuts.idxOf <| c.go ·)
  let team (thief : Bool) := jsonList <| (s.moles.filter (·.thief = thief)).map fun m =>
    s!"\{\"at\":{m.cell.json},\"holds\":{holds m.cell m.holds}}"
  s!"\{\"player\":{s.player.json},\"facing\":\"{s.facing.name}\",\
    \"holds\":{holds s.player (if s.holding then s.facing else none)},\
    \"doughnuts\":{jsonList (s.doughnuts.map Cell.json)},\"helpers\":{team false},\"thieves\":{team true}}"

end Wa30
