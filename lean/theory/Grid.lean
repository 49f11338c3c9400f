/-! ## Cells and sets of cells

The kernel computes quickly with `Nat`'s own operations, and slowly with all else. So a cell is a
number, and a set of cells is a number with one bit for each cell. -/

inductive Dir | up | down | left | right
  deriving BEq, ReflBEq, LawfulBEq

def Dir.opposite : Dir → Dir
  | .up => .down | .down => .up | .left => .right | .right => .left

abbrev Cell := Nat

/-- Rows and columns count from 0. A border surrounds the largest map, which is 64 cells wide. -/
def cell (row col : Nat) : Cell := (row + 1) * 66 + (col + 1)

def Cell.go (c : Cell) : Dir → Cell
  | .up => Nat.sub c 66 | .down => Nat.add c 66 | .left => Nat.sub c 1 | .right => Nat.add c 1

abbrev Cells := Nat

infix:50 " ≡ " => Nat.beq
infixl:65 (priority := high) " ∪ " => Nat.lor
infixl:70 (priority := high) " ∩ " => Nat.land

def Cells.only (c : Cell) : Cells := Nat.shiftLeft 1 c
def Cells.has (set : Cells) (c : Cell) : Bool := Nat.shiftRight set c ∩ 1 ≡ 1
def Cells.meets (a b : Cells) : Bool := Nat.ble 1 (a ∩ b)
def Cells.minus (a b : Cells) : Cells := Nat.xor a (a ∩ b)

def Cells.of : List Cell → Cells
  | [] => 0
  | c :: rest => only c ∪ of rest

/-- Every cell moved one step. -/
def Cells.go (set : Cells) : Dir → Cells
  | .up => Nat.shiftRight set 66 | .down => Nat.shiftLeft set 66
  | .left => Nat.shiftRight set 1 | .right => Nat.shiftLeft set 1

/-- The cells next to one of these. -/
def Cells.beside (set : Cells) : Cells := set.go .up ∪ set.go .down ∪ set.go .left ∪ set.go .right

/-- The cells where a map shows one of `glyphs`, as a numeral. -/
def drawn (map : Array Lean.StrLit) (glyphs : String) : Lean.Term :=
  Lean.quote <| map.toList.zipIdx.foldl (init := 0) fun set (line, row) =>
    line.getString.toList.zipIdx.foldl (init := set) fun set (glyph, col) =>
      bif glyphs.toList.contains glyph then set ∪ Cells.only (cell row col) else set

/-- The cells where a picture shows `*`. -/
macro "region_map" "[" map:str,* "]" : term => `(($(drawn map.getElems "*") : Cells))
