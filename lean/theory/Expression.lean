import Grid

/-! ## The invariant language, and what it means -/

def Cell.row (c : Cell) : Int := Int.subNatNat (Nat.div c 66) 1
def Cell.col (c : Cell) : Int := Int.subNatNat (Nat.mod c 66) 1

def Dir.number : Dir → Int
  | .up => 0 | .down => 1 | .left => 2 | .right => 3

def Cells.hasAt (set : Cells) : (row col : Int) → Bool
  | .ofNat row, .ofNat col => Nat.blt row 64 && Nat.blt col 64 && set.has (cell row col)
  | _, _ => false

/-- The cells of a set that fits `2 ^ log` bits, each plus `first`, before `rest`. -/
def Cells.halving : (log : Nat) → Cells → (first : Cell) → (rest : List Cell) → List Cell
  | 0, set, first, rest => bif set ≡ 0 then rest else first :: rest
  | log + 1, set, first, rest =>
    let half := Nat.pow 2 log
    bif set ≡ 0 then rest
    else halving log (Nat.mod set (Nat.pow 2 half)) first
      (halving log (Nat.shiftRight set half) (Nat.add first half) rest)

/-- `2 ^ 13` cells cover the largest map. -/
def Cells.toList (set : Cells) : List Cell :=
  halving (bif Nat.shiftRight set 8192 ≡ 0 then 13 else set) set 0 []

inductive Kind | player | doughnut | helper | thief | direct | mirror | mark | closedDoor
  deriving DecidableEq

/-- To an expression, a state is a list of these. -/
structure Thing where
  kind : Kind
  cell : Cell
  flag : Bool := false  -- whether an agent holds, a doughnut is held, or a mark is selected
  facing : Dir := .up

/-- Values are integers, and truth values are 0 and 1. A thing goes by the number `x` that a `count`
around it gives it. -/
inductive Expr
  | number (n : Int)
  | row (x : Nat) | col (x : Nat) | facing (x : Nat) | flag (x : Nat)
  | on (x : Nat) (cells : Cells)
  | within (row col : Expr) (cells : Cells)
  | add (a b : Expr) | neg (a : Expr) | abs (a : Expr) | mod (a : Expr) (n : Nat)
  | equal (a b : Expr) | less (a b : Expr) | not (a : Expr) | and (a b : Expr)
  | count (x : Nat) (kinds : List Kind) (body : Expr)

def assign {α : Type} (names : Nat → α) (x : Nat) (value : α) (y : Nat) : α :=
  bif y ≡ x then value else names y

def truth (b : Bool) : Int := bif b then 1 else 0

namespace Expr

def or (a b : Expr) : Expr := not (and (not a) (not b))
def any (x : Nat) (kinds : List Kind) (body : Expr) : Expr := less (number 0) (count x kinds body)
def all (x : Nat) (kinds : List Kind) (body : Expr) : Expr := not (count x kinds (not body))

def value (things : List Thing) (named : Nat → Thing) : Expr → Int
  | number n => n
  | row x => (named x).cell.row
  | col x => (named x).cell.col
  | facing x => (named x).facing.number
  | flag x => truth (named x).flag
  | on x cells => truth (cells.has (named x).cell)
  | within r c cells => truth (cells.hasAt (r.value things named) (c.value things named))
  | add a b => a.value things named + b.value things named
  | neg a => -a.value things named
  | abs a => (a.value things named).natAbs
  | mod a n => a.value things named % n
  | equal a b => truth (a.value things named == b.value things named)
  | less a b => truth (a.value things named < b.value things named)
  | not a => truth (a.value things named == 0)
  | and a b => truth (a.value things named != 0 && b.value things named != 0)
  | count x kinds body =>
    things.countP fun t => kinds.contains t.kind && body.value things (assign named x t) != 0

def holds (e : Expr) (things : List Thing) : Bool := e.value things (fun _ => { kind := .player, cell := 0 }) != 0

end Expr
