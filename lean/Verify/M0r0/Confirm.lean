import Verify.M0r0.Argument
import Verify.M0r0.Level
import Verify.M0r0.MeetingBound

/-! ## Checking a certificate of m0r0 -/

namespace M0r0

/-- Two bytes each: the squares; the selected mark, or 0; a bit for each colour that is closed, of
those that have doors; then the marks. -/
@[instance_reducible] def stored (g : Setting) : Stored Node where
  decode bytes first size :=
    let field (i : Nat) := bytes.u16 (first + 2 * i)
    ⟨field 0, field 1, (List.range' 4 (size / 2 - 4)).map field, Option.guard (· != 0) (field 2),
      doorsOf g.colours (field 3), false⟩
  hash n := n.marks.foldl stir (stir (stir (stir 0 n.direct) n.mirror) (n.selected.getD 0))

def readSetting (rules : Rules) (board : Board) :
    Check { g : Setting // g.rules = rules ∧ g.toBoard = board } := do
  let ⟨placed⟩ ← require (board.Placed rules board.direct board.mirror board.marks.members)
    "the level's start is not well-formed"
  return ⟨{ board with rules, home := board.marks.members, home_marks := Cells.ext (by simp), placed }, rfl, rfl⟩

def readBound (g : Setting) : Check (Bound (space g)) := do
  let cells := g.cells
  let ranks := cells.zipIdx.foldl (fun ranks (c, rank) => ranks.setIfInBounds c rank) (.replicate (66 * 66) 0)
  let t : Tables := ⟨cells.length, ranks, ← Input.blob, ← Input.blob, false⟩
  if hold : t.hold g = true then return Tables.bound hold
  let ⟨hold⟩ ← require ({ t with capped := true }.hold g = true) "an entry of its tables is too high"
  return Tables.bound hold

/-- The main theorem for m0r0 is this type: to return at all, it must have proved the claim. -/
def confirm (rules : Rules) (board : Board) (start : State) (claim : Claim) (plan : List Action)
    (describe : State → String) : Check (Proof (claim.Holds (game rules board) State.things start)) := do
  let ⟨g, same⟩ ← readSetting rules board
  let first : Node := ⟨start.direct, start.mirror, start.marks.members, start.selected, start.closed, false⟩
  let ⟨ok, covers⟩ ← require (first.Ok g ∧ first.state == start) "the start is not well-formed"
  let _ := stored g
  Prover.confirm (plan := plan) (claim := claim) {
    space := space g, Covers := (·.state = ·), simulates := same.1 ▸ same.2 ▸ simulates g
    first, ok, covers := eq_of_beq covers
    seen := (·.state.things), seen_same := fun _ same => same ▸ rfl
    describe := (describe ·.state), argue := checkArgument g
    noWin := Listing.check (space g) (fun n => do let ⟨avoids⟩ ← checkArgument g .win n; return ⟨avoids.dead⟩)
      Bound.none (fun _ => readBound g) id (describe ·.state) first }

end M0r0
