import Verify.Prover
import Verify.Wa30.Outline

/-! ## Finding a closed set for an argument. The search is not trusted: its result is checked. -/

namespace Wa30

variable (g : Setting) (kept : Kept)

def mostVisits : Nat := 200000

/-- Adds what the moves that keep the key lead to, for as long as the new pieces have more. -/
def Key.spread (key : Key) (view : View) : (most : Nat) → List Move → Cloud → Cloud
  | 0, _, cloud => cloud
  | most + 1, moves, cloud =>
    let (cloud, fresh) := (moves.filter (·.key = key)).flatMap (·.loose) |>.foldl (init := (cloud, []))
      fun (cloud, fresh) p => if cloud.contains p then (cloud, fresh) else (cloud.insert p, p :: fresh)
    if fresh.isEmpty then cloud else spread key view most (fresh.flatMap (key.movesOf g kept view)) cloud

/-- Adds pieces to a key's cloud, and queues the key if that changes anything. -/
def Clouds.add (state : Clouds × Array Key) (key : Key) (pieces : List Piece) : Clouds × Array Key :=
  let (clouds, queue) := state
  if clouds[key]?.any (pieces.all ·.contains) then (clouds, queue)
  else (clouds.alter key fun cloud => some ((cloud.getD ∅).insertMany pieces),
    if queue.contains key then queue else queue.push key)

def mayFail (goal : Goal) (key : Key) (cloud : Cloud) : Bool :=
  match goal with
  | .win => key.mayWin g kept cloud
  | .breach e => !e.isSure (key.outline kept cloud)

def explore (goal : Goal) (start : Key) (loose : List Piece) : Check (Option Clouds) := do
  let mut state := Clouds.add (∅, #[]) start loose
  let progress ← Input.progress "rough states"
  for _ in [0:mostVisits] do
    progress state.1.size (state.1.size - state.2.size)
    let some key := state.2[0]? | return state.1
    state := (state.1, state.2.eraseIdxIfInBounds 0)
    let cloud := state.1.getD key ∅
    let moves := key.moves g kept cloud
    let wider := key.spread g kept (key.view g kept cloud) 4096 moves cloud
    if cloud.size < wider.size then
      state := Clouds.add state key wider.toList
      continue
    if key.phase.1 = 0 && mayFail g kept goal key cloud then break
    state := moves.foldl (fun state move => Clouds.add state move.key move.loose) state
    for (next, turn) in Move.targets moves do
      state := Clouds.add state next (cloud.toList.filter (next.admits kept turn))
  return none

def Node.pieces (n : Node) : List Piece :=
  (Piece.player n.player n.facing n.holding :: n.moles.map Piece.mole ++ n.doughnuts.map Piece.lying).filter (0 < n.copies ·)

theorem Node.mem_pieces {n : Node} {p} : p ∈ n.pieces ↔ n.Has p := by
  refine ⟨fun h => of_decide_eq_true (p := 0 < n.copies p) (List.mem_filter.mp h).2, fun has => List.mem_filter.mpr ⟨?_, decide_eq_true (p := 0 < n.copies p) has⟩⟩
  cases p
  case lying c => simpa using List.count_pos_iff.mp (show 0 < n.doughnuts.count c by simp only [Has, copies] at has; omega)
  all_goals simp_all

/-- A hint is the kept cells, the tracked doughnuts, the kept moles, and each cell's zone. -/
def checkArgument (goal : Goal) (n : Node) :
    Check (Proof ((space g).Avoids (fun m => goal.isAt (m.won g) fun _ => m.seen) n)) :=
  let bytes := do return (← Input.blob).toList.map (·.toNat)
  Input.firstWorking (return (← bytes, ← bytes, ← bytes, ← Input.blob)) fun (cells, tracked, moles, zones) => do
  let tracked := (tracked.map cellOf).sorted
  let kept : Kept := ⟨.gather cellOf cells .empty, moles, (zones.u8 <| spot ·), n.moles.map (·.badge)⟩
  let ⟨ascends⟩ ← require (kept.roster.Pairwise (·.1 < ·.1)) "its moles are out of order"
  let key : Key := ⟨(n.pieces.filter (kept.keeps tracked)).mergeSort (hash · ≤ hash ·), tracked,
    (n.doughnuts.map kept.zone).sorted, (0, none)⟩
  let some clouds ← explore g kept goal key (n.pieces.filter (!kept.keeps tracked ·)) | return none
  if h : clouds.closed g kept (mayFail g kept goal) = true ∧
      clouds[key]?.any (fun cloud => n.pieces.all fun p => key.sure.contains p || cloud.contains p) = true then
    return some ⟨by
      obtain ⟨cloud, found, all⟩ := (Option.any_eq_true _ _).mp h.2
      refine Clouds.avoids h.1 (fun ok => ⟨ok, .refl _, ascends, fun _ listed _ => listed⟩)
        ⟨key, cloud, found, ⟨fun p member => ?_, fun p has => ?_, List.sorted_perm _⟩, rfl⟩
        fun key cloud m stands fits safe => ?_
      · exact Node.mem_pieces.mp (List.mem_filter.mp (List.mem_mergeSort.mp member)).1
      · simpa using List.all_eq_true.mp all p (Node.mem_pieces.mpr has)
      cases goal
      · exact Bool.eq_false_iff.mpr fun won => Bool.eq_false_iff.mp safe (stands.mayWin fits.toOk won)
      · simpa [Goal.isAt] using Expr.holds_of_isSure (stands.outline fits) (by simpa [mayFail] using safe)⟩
  else return none

end Wa30
