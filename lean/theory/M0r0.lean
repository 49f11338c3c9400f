import Game
import Grid

/-! ## The rules of m0r0 -/

namespace M0r0

structure Colour where
  switches : Cells
  doors : Cells

structure Ground where
  inside : Cells
  passable : Cells  -- all but walls
  hazards : Cells
  switches : Cells
  colours : List Colour  -- those that have a door

/-- The ground that a map draws. -/
macro "m0r0_map" "[" map:str,* "]" : term => do
  let cells := drawn map.getElems
  let colours ← #[("g", "G"), ("o", "O"), ("u", "U")]
    |>.filter (fun (_, door) => (cells door).raw.isNatLit? != some 0)
    |>.mapM fun (switch, door) => `(Colour.mk $(cells switch) $(cells door))
  `(Ground.mk $(cells "#.xgouGOU") $(cells ".xgouGOU") $(cells "x") $(cells "gou") [$colours,*])

/-- The doors of the colours whose bits are set. -/
def doorsOf : List Colour → Nat → Cells
  | [], _ => 0
  | colour :: rest, mask => Nat.mul colour.doors (Nat.mod mask 2) ∪ doorsOf rest (Nat.div mask 2)

/-- The ground, and the starting cells to which a hazard returns everything. -/
structure Board extends Ground where
  direct : Cell
  mirror : Cell
  marks : Cells

structure State where
  direct : Cell
  mirror : Cell
  marks : Cells
  selected : Option Cell
  closed : Cells  -- the doors that are closed
  deriving BEq, ReflBEq, LawfulBEq

inductive Action | arrow (d : Dir) | act | click (c : Cell) | deselect

def mirrored : Dir → Dir
  | .left => .right | .right => .left | d => d

def State.squares (s : State) : Cells := Cells.only s.direct ∪ Cells.only s.mirror

/-- The doors of each colour that has no square on one of its switches. -/
def doorsLeftClosed (squares : Cells) : List Colour → Cells
  | [] => 0
  | colour :: rest =>
    (bif colour.switches.meets squares then 0 else colour.doors) ∪ doorsLeftClosed squares rest

def refresh (b : Board) (s : State) : State :=
  { s with closed := doorsLeftClosed s.squares b.colours }

/-- The cells that are not blocked: no wall, mark or closed door. -/
def free (b : Board) (s : State) : Cells := b.passable.minus (s.marks ∪ s.closed)

def pushMark (rules : Rules) (b : Board) (s : State) (mark : Cell) (d : Dir) : State :=
  let target := mark.go d
  let barred := b.hazards ∪ s.squares ∪ (bif rules.isModel then 0 else b.switches)
  bif ((free b s).minus barred).has target then
    refresh b { s with marks := s.marks.minus (.only mark) ∪ Cells.only target, selected := target }
  else bif b.inside.has target then refresh b s
  else s

def landing (b : Board) (s : State) (square : Cell) (d : Dir) : Cell :=
  bif (free b s).has (square.go d) then square.go d else square

/-- After a hazard. The real game's doors stay as they were; the model's follow the squares. -/
def restart (rules : Rules) (b : Board) (s : State) : State :=
  let back := { s with direct := b.direct, mirror := b.mirror, marks := b.marks }
  bif rules.isModel then refresh b back else back

def moveSquares (rules : Rules) (b : Board) (s : State) (d : Dir) : Result State :=
  let direct := landing b s s.direct d
  let mirror := landing b s s.mirror (mirrored d)
  let swapped := direct ≡ s.mirror && mirror ≡ s.direct
  bif b.hazards.has direct || b.hazards.has mirror then .ok (restart rules b s)
  else bif direct ≡ mirror || (swapped && !rules.isModel) then .won
  else .ok (refresh b { s with direct, mirror })

def step (rules : Rules) (b : Board) (s : State) : Action → Result State
  | .click c => .ok { s with selected := bif s.marks.has c then some c else none }
  | .deselect => .ok { s with selected := none }
  | .act => .ok (refresh b s)
  | .arrow d =>
    match s.selected with
    | some mark => .ok (pushMark rules b s mark d)
    | none => moveSquares rules b s d

def ending (b : Board) (s : State) : Action → State
  | .arrow d => refresh b { s with direct := landing b s s.direct d, mirror := landing b s s.mirror (mirrored d) }
  | _ => s

def game (rules : Rules) (b : Board) : Game State Action := ⟨step rules b, ending b⟩

end M0r0
