import Game
import Grid

/-! ## The rules of wa30 -/

namespace Wa30

structure Board where
  walkable : Cells  -- where an agent may stand
  carryable : Cells  -- where a doughnut may lie
  containers : Cells
  nests : Cells

/-- The board that a map draws. -/
macro "wa30_map" "[" map:str,* "]" : term =>
  let cells := drawn map.getElems
  `(Board.mk $(cells ".HN") $(cells ".HN+") $(cells "H") $(cells "N"))

structure Mole where
  thief : Bool  -- or else a helper
  cell : Cell
  holds : Option Dir  -- where its doughnut lies
  deriving BEq, ReflBEq, LawfulBEq

structure State where
  player : Cell
  facing : Dir
  holding : Bool  -- the doughnut in front
  doughnuts : List Cell  -- in number order
  moles : List Mole  -- the helpers in number order, then the thieves that are left
  deriving BEq, ReflBEq, LawfulBEq

inductive Action | arrow (d : Dir) | act

def Mole.load (m : Mole) : Cells :=
  match m.holds with
  | some offset => .only (m.cell.go offset)
  | none => 0

def Mole.zone (m : Mole) (b : Board) : Cells := bif m.thief then b.nests else b.containers

def union (part : Mole → Cells) : List Mole → Cells
  | [] => 0
  | m :: rest => part m ∪ union part rest

namespace State
variable (s : State)

def front : Cell := s.player.go s.facing
def lying : Cells := .of s.doughnuts
def occupied : Cells := Cells.only s.player ∪ s.lying ∪ union (.only ·.cell) s.moles
def held : Cells := (bif s.holding then Cells.only s.front else 0) ∪ union (·.load) s.moles
def stolen : Cells := union (fun m => bif m.thief then m.load else 0) s.moles

def moveDoughnut (load : Cell) (d : Dir) : State :=
  { s with doughnuts := s.doughnuts.map fun c => bif c ≡ load then load.go d else c }

/-- Whoever holds the doughnut on `c` loses it. -/
def wrest (c : Cell) : State :=
  { s with holding := s.holding && !(s.front ≡ c)
           moles := s.moles.map fun m => bif m.load.has c then { m with holds := none } else m }

def setMole (i : Nat) (m : Mole) : State := { s with moles := s.moles.set i m }

end State

/-- Where a holder that now stands on `here` fits, if it may stand on `footing`. -/
def fits (b : Board) (s : State) (footing : Cells) (here : Cell) (offset : Dir) : Cells :=
  let others := s.occupied.minus (Cells.only here ∪ Cells.only (here.go offset))
  footing.minus others ∩ (b.carryable.minus others).go offset.opposite

/-! ### The player -/

def walk (b : Board) (s : State) (d : Dir) : State :=
  bif (b.walkable.minus s.occupied).has (s.player.go d) then
    { s with facing := d, player := s.player.go d }
  else { s with facing := d }

/-- In the model, the player follows its doughnut onto a fence. -/
def drag (rules : Rules) (b : Board) (s : State) (d : Dir) : State :=
  let footing := b.walkable ∪ (bif rules.isModel then b.carryable ∩ Cells.only s.front else 0)
  bif (fits b s footing s.player s.facing).has (s.player.go d) then
    { s.moveDoughnut s.front d with player := s.player.go d }
  else s

def press (s : State) : State :=
  bif s.holding then { s with holding := false }
  else bif s.lying.has s.front then { s.wrest s.front with holding := true }
  else { s with moles := s.moles.filter fun m => !(m.thief && m.cell ≡ s.front) }

def movePlayer (rules : Rules) (b : Board) (s : State) : Action → State
  | .arrow d => bif s.holding then drag rules b s d else walk b s d
  | .act => press s

/-! ### The moles -/

/-- The preferred direction in which `here` has a neighbour in `set`. -/
def towards (here : Cell) (set : Cells) : Option Dir :=
  [Dir.left, .right, .up, .down].find? fun d => set.has (here.go d)

/-- Grows `reached` over `free`, a step at a time, until it meets `stop` or can grow no more. -/
def flood (free stop : Cells) : (most : Nat) → (reached : Cells) → Cells
  | 0, reached => reached
  | most + 1, reached =>
    let more := reached ∪ reached.beside ∩ free
    bif reached.meets stop || more ≡ reached then reached else flood free stop most more

/-- The first step of a shortest route. A map has at most 256 cells. -/
def firstStep (here : Cell) (free goals : Cells) : Option Dir :=
  towards here (flood free (Cells.only here).beside 256 (goals ∩ free))

/-- In the model, a doughnut that a mole lets go moves to the end of the list. -/
def letGo (rules : Rules) (s : State) (load : Cell) : State :=
  bif rules.isModel then
    { s with doughnuts := s.doughnuts.filter (!Nat.beq · load) ++ s.doughnuts.filter (· ≡ load) }
  else s

def carry (rules : Rules) (b : Board) (s : State) (i : Nat) (m : Mole) (offset : Dir) : State :=
  let load := m.cell.go offset
  bif (m.zone b).has load then (letGo rules s load).setMole i { m with holds := none } else
  match firstStep m.cell (fits b s b.walkable m.cell offset) ((m.zone b).go offset.opposite) with
  | some d => (s.moveDoughnut load d).setMole i { m with cell := m.cell.go d }
  | none => s

def wanted (b : Board) (s : State) (m : Mole) : Cells :=
  s.lying.minus (m.zone b ∪ bif m.thief then s.stolen else s.held)

/-- The wanted doughnut beside a mole that it takes: the first, or in the model the last. -/
def pick (rules : Rules) (b : Board) (s : State) (m : Mole) : Option Cell :=
  let near : Cells := wanted b s m ∩ (Cells.only m.cell).beside
  bif near ≡ 0 then none
  else (bif rules.isModel then s.doughnuts.reverse else s.doughnuts).find? near.has

def seek (b : Board) (s : State) (i : Nat) (m : Mole) : State :=
  match firstStep m.cell (b.walkable.minus s.occupied) (wanted b s m).beside with
  | some d => s.setMole i { m with cell := m.cell.go d }
  | none => s

/-- The turns of these moles. `skips` tells, by `thief`, if a team has just taken a doughnut. -/
def moveMoles (rules : Rules) (b : Board) : List Nat → (skips : Bool → Bool) → State → State
  | [], _, s => s
  | i :: later, skips, s =>
    let next := moveMoles rules b later
    match s.moles[i]? with
    | none => s
    | some m =>
      bif skips m.thief then next skips s else
      match m.holds with
      | some offset => next skips (carry rules b s i m offset)
      | none =>
        match pick rules b s m with
        | none => next skips (seek b s i m)
        | some c =>
          next (· == m.thief) ((s.wrest c).setMole i { m with holds := towards m.cell (.only c) })

/-! ### A turn -/

def isWon (b : Board) (s : State) : Bool := s.lying.minus b.containers ≡ 0 && s.held ≡ 0

def turn (rules : Rules) (b : Board) (s : State) (a : Action) : State :=
  let moved := movePlayer rules b s a
  moveMoles rules b (List.range moved.moles.length) (fun _ => false) moved

def step (rules : Rules) (b : Board) (s : State) (a : Action) : Result State :=
  let next := turn rules b s a
  bif isWon b next then .won else .ok next

def game (rules : Rules) (b : Board) : Game State Action := ⟨step rules b, turn rules b⟩

end Wa30
