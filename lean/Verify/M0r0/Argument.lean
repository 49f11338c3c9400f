import Verify.M0r0.Outline
import Verify.Prover

/-! ## Finding a closed set for an argument. The search is not trusted: its result is checked. -/

namespace M0r0

def mostRoughStates : Nat := 20000000

def Kept.explore {g} (kept : Kept g) (mayFail : Rough → Bool) (start : Rough) : Check (Option (Std.HashSet Rough)) := do
  let mut set : Std.HashSet Rough := {start}
  let mut pending := [start]
  let progress ← Input.progress "rough states"
  for done in [0:mostRoughStates] do
    if done % 1024 = 0 then progress set.size done
    let r :: rest := pending | return set
    if mayFail r then break
    pending := rest
    if r.key.won then continue
    for next in r.next kept do
      unless set.contains next do
        set := set.insert next
        pending := next :: pending
  return none

def Rough.mayFail (g : Setting) (r : Rough) : Goal → Bool
  | .win => r.key.won
  | .breach e => !e.isSure (r.outline g)

def readCells : Check (List Nat) := do (List.range (← Input.number)).mapM fun _ => Input.number

/-- A hint is the marks to keep, here and after a hazard. -/
def checkArgument (g : Setting) (goal : Goal) (n : Node) :
    Check (Proof ((space g).Avoids (fun m => goal.isAt m.won fun _ => m.state.things) n)) :=
  Input.firstWorking (return (← readCells, ← readCells)) fun (here, home) => do
  let ground := g.passable.members.filter (g.holdsMark g.rules)
  have listed {c} (h : g.holdsMark g.rules c = true) : c ∈ ground :=
    List.mem_filter.mpr ⟨by simp_all [Board.holdsMark, Board.stands], h⟩
  let ⟨large⟩ ← require (∀ c ∈ ground, 66 ≤ c) "the map has no border"
  let kept : Kept g := ⟨home.contains, .of ground, fun _ h => by simpa using listed h, fun c h => large c (listed h)⟩
  let some set ← kept.explore (·.mayFail g goal) (kept.roughen here.contains n) | return none
  if h : kept.closed (·.mayFail g goal) set = true ∧ kept.roughen here.contains n ∈ set then
    return some ⟨Kept.avoids h.1 h.2 fun r m stands marked safe => by
      cases goal
      · exact stands.won ▸ safe
      · simpa [Goal.isAt] using Expr.holds_of_isSure (stands.outline marked) (by simpa [Rough.mayFail] using safe)⟩
  else return none

end M0r0
