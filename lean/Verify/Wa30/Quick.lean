import Verify.Lists
import Verify.Wa30.Route

/-! ## wa30's rules without large numbers

Two things are added. A mole remembers its number and if it was the first thief. And without
their numbers, the doughnuts are sorted and a mole may take any wanted one beside it. -/

namespace Wa30

inductive Role | helper | first | later
  deriving DecidableEq

@[inline] def Role.thief : Role → Bool
  | .helper => false
  | _ => true

structure Setting where
  model : Bool
  numbered : Bool
  (walkable carryable containers nests : Bits)
  /-- How many the level starts with. -/
  (doughnuts helpers thieves : Nat)
  walkable_carryable : ∀ {c}, walkable.has c = true → carryable.has c = true

@[inline] def Setting.zone (g : Setting) (role : Role) : Bits :=
  if role.thief then g.nests else g.containers

structure Agent where
  role : Role
  cell : Nat
  holds : Option Dir
  number : Nat
  deriving DecidableEq

structure Node where
  player : Nat
  facing : Dir
  holding : Bool
  doughnuts : List Nat
  moles : List Agent
  deriving DecidableEq

/-- Its doughnut's cell, or one that is off the screen. -/
def Agent.load (m : @& Agent) : Nat :=
  match m.holds with
  | some offset => Cell.go m.cell offset
  | none => 0

def Agent.holdsAt (m : @& Agent) (c : Nat) : Bool := m.holds.isSome && m.load == c

def Agent.lose (c : Nat) (m : Agent) : Agent := if m.holdsAt c then { m with holds := none } else m

@[specialize] def Bits.gather {α} (cell : α → Nat) : @& List α → Bits → Bits
  | [], w => w
  | a :: rest, w => gather cell rest (w.insert (cell a))

@[simp] theorem Bits.has_gather {α} (cell : α → Nat) (l w c) :
    (gather cell l w).has c = (w.has c || (onScreen c && l.any (cell · == c))) := by
  induction l generalizing w <;> simp [gather, *]; grind

namespace Node
variable (n : Node)

@[inline] def front : Nat := Cell.go n.player n.facing

def occupied (c : Nat) : Bool := n.player == c || n.doughnuts.has c || n.moles.any (·.cell == c)

/-- Whether the doughnut on `c` is in hands from which that role does not take it. -/
def guards (role : Role) (c : Nat) : Bool :=
  (!role.thief && n.holding && n.front == c)
    || n.moles.any fun m => (!role.thief || m.role.thief) && m.holdsAt c

@[inline] def lying : Bits := .gather id n.doughnuts .empty

@[inline] def crowd (lying : Bits) : Bits := .gather (·.cell) n.moles (lying.insert n.player)

@[inline] def guarded (role : Role) : Bits :=
  .gather (fun m => if !role.thief || m.role.thief then m.load else 0) n.moles
    (.only (if !role.thief && n.holding then n.front else 0))

def wrest (c : Nat) : Node :=
  { n with holding := n.holding && n.front != c, moles := n.moles.map (·.lose c) }

@[inline] def join (later : List Agent) : Node := { n with moles := n.moles ++ later }

/-- Whether nothing but a holder on `here` and its load is on `c`. -/
def clear (here load c : Nat) : Bool := !n.occupied c || c == here || c == load

end Node

variable (g : Setting)

/-- Whether the ground lets the player step to `target` with a doughnut. -/
@[inline] def Setting.bears (player : Nat) (facing : Dir) (target : Nat) : Bool :=
  (g.walkable.has target || (g.model && g.carryable.has target && Cell.go player facing == target))
    && g.carryable.has (Cell.go target facing)

def Node.movePlayer (n : Node) : Action → Node
  | .arrow d =>
    let target := Cell.go n.player d
    if n.holding then
      if g.bears n.player n.facing target && n.clear n.player n.front target
          && n.clear n.player n.front (Cell.go target n.facing)
      then { n with player := target, doughnuts := n.doughnuts.moved n.front (Cell.go n.front d) }
      else n
    else if g.walkable.has target && !n.occupied target then { n with facing := d, player := target }
    else { n with facing := d }
  | .act =>
    if n.holding then { n with holding := false }
    else if n.doughnuts.has n.front then
      { n with holding := true, moles := n.moles.map (·.lose n.front) }
    else { n with moles := n.moles.filter fun m => !(m.role.thief && m.cell == n.front) }

/-- What a mole does in its turn. -/
inductive Deed | rest | walk (d : Dir) | carry (offset d : Dir) | drop (offset : Dir) | take (d : Dir)

@[inline] def Deed.takes : Deed → Bool
  | .take _ => true
  | _ => false

def Node.carrying (n : @& Node) (m : @& Agent) (offset : Dir) : Deed :=
  let load := Cell.go m.cell offset
  if (g.zone m.role).has load then .drop offset else
  let others := (n.crowd n.lying).minus ((Bits.only m.cell).insert load)
  let fits := (g.walkable.minus others).and ((g.carryable.minus others).behind offset)
  match route m.cell fits ((g.zone m.role).behind offset) with
  | some d => .carry offset d
  | none => .rest

@[inline] def Node.wanted (n : Node) (role : Role) (lying : Bits) : Bits :=
  (lying.minus (g.zone role)).minus (n.guarded role)

/-- Those of the doughnuts in these directions that the mole may take. -/
def Node.picks (n : Node) (here : Nat) (near : List Dir) : List Dir :=
  if g.numbered then
    let picked := (if g.model then n.doughnuts.reverse else n.doughnuts).find? fun c =>
      near.any (Cell.go here · == c)
    near.filter fun d => picked == some (Cell.go here d)
  else near

def Node.seeking (n : @& Node) (m : @& Agent) : List Deed :=
  let lying := n.lying
  let wanted := n.wanted g m.role lying
  let goals := wanted.beside
  if goals.has m.cell then
    (n.picks g m.cell (Dir.all.filter fun d => wanted.has (Cell.go m.cell d))).map .take
  else match route m.cell (g.walkable.minus (n.crowd lying)) goals with
    | some d => [.walk d]
    | none => [.rest]

@[inline] def Node.deeds (n : Node) (m : Agent) : List Deed :=
  match m.holds with
  | some offset => [n.carrying g m offset]
  | none => n.seeking g m

def Setting.letGo (doughnuts : List Nat) (load : Nat) : List Nat :=
  if g.model then doughnuts.filter (!·  == load) ++ doughnuts.filter (· == load) else doughnuts

/-- The node has the moles that have had their turn, and `m` joins them. -/
def Node.perform (n : Node) (m : Agent) : Deed → Node
  | .rest => n.join [m]
  | .walk d => n.join [{ m with cell := Cell.go m.cell d }]
  | .carry offset d =>
    let load := Cell.go m.cell offset
    join { n with doughnuts := n.doughnuts.moved load (Cell.go load d) }
      [{ m with cell := Cell.go m.cell d }]
  | .drop offset =>
    join { n with doughnuts := g.letGo n.doughnuts (Cell.go m.cell offset) } [{ m with holds := none }]
  | .take d => (n.wrest (Cell.go m.cell d)).join [{ m with holds := some d }]

/-- `skip` tells, as `thief` does, which team has just taken a doughnut. -/
def Node.moveMoles : (later : List Agent) → (skip : Option Bool) → Node → List Node
  | [], _, n => [n]
  | m :: later, skip, n =>
    if skip = some m.role.thief then moveMoles later skip (n.join [m]) else
    ((n.join (m :: later)).deeds g m).flatMap fun deed =>
      moveMoles later (if deed.takes then some m.role.thief else skip) (n.perform g m deed)

def Node.tidy (n : Node) : Node := if g.numbered then n else { n with doughnuts := n.doughnuts.sorted }

def Node.replies (n : Node) : List Node := moveMoles g n.moles none { n with moles := [] }

def actions : List Action := [.arrow .up, .arrow .down, .arrow .left, .arrow .right, .act]

def Node.next (n : Node) : List Node :=
  actions.flatMap fun a => ((n.movePlayer g a).replies g).map (·.tidy g)

def Node.won (n : @& Node) : Bool :=
  !n.holding && n.doughnuts.all g.containers.has && n.moles.all (·.holds.isNone)

end Wa30
