import Verify.Wa30.Argument
import Verify.Wa30.Level
import Verify.Wa30.PriceBound

/-! ## Checking a certificate of wa30 -/

namespace Wa30

def readMoles (bytes : @& ByteArray) (first : Nat) : Nat → List Agent → List Agent
  | 0, read => read
  | count + 1, read =>
    let code := bytes.u8 (first + 2 * count + 1)
    readMoles bytes first count <| if code = 255 then read
      else ⟨.ofNumber (code / 8), cellOf (bytes.u8 (first + 2 * count)), handsOf (code % 8), count⟩ :: read

def readCells (bytes : @& ByteArray) (first : Nat) : Nat → List Nat → List Nat
  | 0, read => read
  | count + 1, read => readCells bytes first count (cellOf (bytes.u8 (first + count)) :: read)

/-- A byte each: the player's spot; its facing, plus 4 if it holds; the number of moles; each mole's
spot, and its hands plus 8 times its role, or 255; then the doughnuts' spots. -/
instance : Stored Node where
  decode bytes first size :=
    let pose := bytes.u8 (first + 1)
    let moles := bytes.u8 (first + 2)
    { player := cellOf (bytes.u8 first), facing := .ofNumber pose, holding := 4 ≤ pose
      moles := readMoles bytes (first + 3) moles []
      doughnuts := readCells bytes (first + 3 + 2 * moles) (size - 3 - 2 * moles) [] }
  hash n :=
    let player := stir (stir 0 n.player) (Dir.index n.facing + if n.holding then 4 else 0)
    n.doughnuts.foldl stir (n.moles.foldl (fun hash m => stir hash (m.cell * 2048 + m.load)) player)

deriving instance DecidableEq for Board

def readSetting (rules : Rules) (board : Board) (start : State) :
    Check { g : Setting // g.rules = rules ∧ g.board = board } := do
  let walkable := Bits.ofCells board.walkable
  let g : Setting := {
    model := rules.isModel, numbered := ← Input.flag, walkable
    carryable := walkable.or (.ofCells board.carryable)
    containers := .ofCells board.containers, nests := .ofCells board.nests
    doughnuts := start.doughnuts.length, helpers := ← Input.number, thieves := ← Input.number
    walkable_carryable := by simp +contextual }
  let ⟨same⟩ ← require (g.board = board) "the map does not fit the screen"
  return ⟨g, by cases rules <;> rfl, same⟩

def readStart (g : Setting) (start : State) : Check { n : Node // n.Ok g ∧ n.Covers g start } := do
  let bytes ← Input.blob
  let n : Node := Stored.decode bytes 0 bytes.size
  let ⟨ok⟩ ← require (n.isOk g = true) "the start is not well-formed"
  let ⟨perm, order, same⟩ ← require
    (start.doughnuts.Perm n.doughnuts ∧ (g.numbered = true → start.doughnuts = n.doughnuts) ∧
      start == n.state start.doughnuts) "it starts elsewhere"
  return ⟨n, Node.ok_of_isOk ok, _, ⟨perm, order⟩, eq_of_beq same⟩

def Node.json (n : Node) : String := (n.state n.doughnuts).json

def checkStates (g : Setting) (n : Node) (horizon : Nat) : Check (Proof ((space g).Dead horizon n)) :=
  Listing.check (space g) (fun n => do let ⟨avoids⟩ ← checkArgument g .win n; return ⟨avoids.dead⟩)
    #[] Tables.update Tables.bound Node.json n horizon

/-- The main theorem for wa30 is this type: to return at all, it must have proved the claim. -/
def confirm (rules : Rules) (board : Board) (start : State) (claim : Claim) (plan : List Action) :
    Check (Proof (claim.Holds (game rules board) State.things start)) := do
  let ⟨g, same⟩ ← readSetting rules board start
  let ⟨first, ok, covers⟩ ← readStart g start
  Prover.confirm (plan := plan) (claim := claim) {
    space := space g, Covers := Node.Covers g, simulates := same.1 ▸ same.2 ▸ simulates g
    first, ok, covers, seen := Node.seen, seen_same := fun e covers => e.holds_perm covers.seen
    describe := Node.json, argue := checkArgument g, noWin := checkStates g first }

end Wa30
