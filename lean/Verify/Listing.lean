import Verify.Input
import Verify.Space

/-! ## Checking listed nodes

Each record claims that its node cannot win in some number of actions. The claims hold if each
successor is claimed, or ruled out by a bound, for one action fewer. -/

variable {Node : Type}

/-- How nodes are stored. A fault here can only make a check fail. -/
class Stored (Node : Type) where
  decode : (bytes : ByteArray) → (first size : Nat) → Node
  hash : Node → UInt64

@[inline] def stir (hash : UInt64) (n : Nat) : UInt64 := (hash + n.toUInt64) * 0x9E3779B97F4A7C15

structure Listing where
  count : Nat
  /-- Of a record: two bytes for its number of actions, then its node. -/
  width : Nat
  records : ByteArray
  /-- A hash table. An entry is 0, or a record's number from 1 above 16 bits of its hash. -/
  slots : Array Nat

namespace Listing
variable [Stored Node] (list : Listing)

@[inline] def horizon (i : Nat) : Nat := list.records.u16 (i * list.width)

@[inline] def node (i : Nat) : Node :=
  Stored.decode list.records (i * list.width + 2) (list.width - 2)

@[inline] def home (hash : UInt64) (slots : Nat) : Nat :=
  (((hash >>> 32) * slots.toUInt64) >>> 32).toNat

@[inline] def tag (hash : UInt64) : Nat := (hash >>> 16 &&& 65535).toNat

def freeSlot (slots : @& Array Nat) : (tries slot : Nat) → Nat
  | 0, slot => slot
  | tries + 1, slot => if slots.getD slot 0 = 0 then slot else freeSlot slots tries (slot + 1)

/-- Room for the runs that begin near the table's end. -/
def overhang : Nat := 4096

@[specialize] def index (Node) [Stored Node] (list : Listing) : Listing :=
  let homes := list.count + list.count / 2
  let slots := list.count.fold (init := Array.replicate (homes + overhang) 0) fun i _ slots =>
    let hash := Stored.hash (list.node i : Node)
    slots.setIfInBounds (freeSlot slots overhang (home hash homes)) ((i + 1) * 65536 + tag hash)
  { list with slots }

def Claims (actions : Nat) (n : Node) : Prop :=
  ∃ i < list.count, list.node i = n ∧ AtMost actions (list.horizon i)

variable [DecidableEq Node]

@[specialize] def probe (horizon : Nat) (n : Node) (tag : Nat) : (tries slot : Nat) → Bool
  | 0, _ => false
  | tries + 1, slot =>
    let entry := list.slots.getD slot 0
    let i := entry / 65536 - 1
    if entry = 0 then false
    else if entry % 65536 = tag ∧ i < list.count ∧ horizon ≤ list.horizon i ∧ list.node i = n
    then true
    else probe horizon n tag tries (slot + 1)

@[specialize] def has (horizon : Nat) (n : Node) : Bool :=
  let hash := Stored.hash n
  list.probe horizon n (tag hash) overhang (home hash (list.slots.size - overhang))

theorem horizon_le (i) : list.horizon i ≤ ever := by
  have byte (j) : (list.records.get! j).toNat < 2 ^ 8 := UInt8.toNat_lt _
  refine Nat.le_of_lt_succ (show _ < 2 ^ 16 from ?_)
  simp only [horizon, ByteArray.u16, UInt32.toNat_or, UInt32.toNat_shiftLeft, UInt8.toNat_toUInt32]
  refine Nat.or_lt_two_pow (Nat.lt_trans (byte _) (by decide)) ?_
  have := byte (i * list.width + 1)
  show (_ <<< 8) % _ < _
  omega

theorem has_claims {list : Listing} {horizon r} {n : Node} (h : list.has horizon n = true)
    (short : AtMost r horizon) : list.Claims r n := by
  suffices ∀ tag tries slot, list.probe horizon n tag tries slot = true → list.Claims r n from
    this _ _ _ h
  intro tag tries slot
  fun_induction probe list horizon n tag tries slot
  case case3 i _ found =>
    have := list.horizon_le i
    exact fun _ => ⟨i, found.2.1, found.2.2.2, by unfold AtMost at *; omega⟩
  all_goals simp_all

end Listing

/-- A test that rules out wins. The hint may help it to find a reason, and 0 asks it to look. -/
structure Bound (space : Space Node) where
  rulesOut : (horizon hint : Nat) → Node → Bool
  sound : ∀ {horizon hint n}, rulesOut horizon hint n = true → space.Dead horizon n

def Bound.none {space : Space Node} : Bound space := ⟨fun _ _ _ => false, nofun⟩

def Bound.orDead [DecidableEq Node] {space : Space Node} (bound : Bound space) :
    List { n // space.Dead ever n } → Bound space
  | [] => bound
  | ends => {
    rulesOut horizon hint n := bound.rulesOut horizon hint n || ends.any (·.val = n)
    sound out := (Bool.or_eq_true_iff.mp out).elim bound.sound fun out ok r _ =>
      have ⟨⟨_, dead⟩, _, same⟩ := List.any_eq_true.mp out
      (of_decide_eq_true same ▸ dead : space.Dead ever _) ok r (.inr rfl) }

namespace Listing
variable [Stored Node] [DecidableEq Node] (space : Space Node) (list : Listing)

/-- Record `i`'s claim follows from the others. -/
def Follows (i : Nat) : Prop :=
  ∀ r, AtMost (r + 1) (list.horizon i) → ∀ m ∈ space.next (list.node i),
    space.won m = false ∧ (list.Claims r m ∨ (space.Ok m → ¬ space.CanWin r m))

variable {space} (bound : Bound space) (hints : ByteArray)

@[specialize] def allSettled (horizon : Nat) : List Node → (cursor : Nat) → Bool
  | [], _ => true
  | m :: rest, cursor =>
    let hint := hints.u16 cursor
    !space.won m
      && (horizon == 0 || (hint != 0 && bound.rulesOut horizon hint m) || list.has horizon m
            || bound.rulesOut horizon 0 m)
      && allSettled horizon rest (cursor + 2)

theorem allSettled_sound {horizon next cursor r}
    (h : list.allSettled bound hints horizon next cursor = true) (short : AtMost r horizon) :
    ∀ m ∈ next, space.won m = false ∧ (list.Claims r m ∨ (space.Ok m → ¬ space.CanWin r m)) := by
  induction next generalizing cursor with
  | nil => nofun
  | cons m rest ih =>
    simp only [allSettled, Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', beq_iff_eq] at h
    refine List.forall_mem_cons.mpr ⟨⟨h.1.1, ?_⟩, ih h.2⟩
    obtain ((zero | ⟨_, out⟩) | listed) | out := h.1.2
    · obtain rfl : r = 0 := by unfold AtMost ever at short; omega
      exact .inr fun _ => id
    · exact .inr (bound.sound out · r short)
    · exact .inl (has_claims listed short)
    · exact .inr (bound.sound out · r short)

/-- The first of `count` records from `i` whose claim does not follow. -/
@[specialize] def firstGap : (count i cursor : Nat) → Option Nat
  | 0, _, _ => none
  | count + 1, i, cursor =>
    let horizon := list.horizon i
    let next := space.next (list.node i)
    if horizon == 0 ||
        list.allSettled bound hints (if horizon = ever then ever else horizon - 1) next cursor
    then firstGap count (i + 1) (cursor + 2 * next.length)
    else some i

theorem firstGap_sound {count first cursor} (h : list.firstGap bound hints count first cursor = none) :
    ∀ i, first ≤ i → i < first + count → list.Follows space i := by
  fun_induction firstGap list bound hints count first cursor
  case case1 => omega
  case case3 => cases h
  case case2 first _ horizon _ settled ih =>
    intro i low high
    by_cases same : i = first
    · subst same
      intro r (short : AtMost _ horizon)
      obtain zero | settled := Bool.or_eq_true_iff.mp settled
      · simp [AtMost, ever, beq_iff_eq.mp zero] at short
      · exact list.allSettled_sound bound hints settled (by unfold AtMost at *; split <;> omega)
    · exact ih h i (by omega) (by omega)

variable (space) in
structure Job where
  first : Nat
  count : Nat
  gap : Task { gap : Option Nat // gap = none → ∀ i, first ≤ i → i < first + count → list.Follows space i }

variable (space) in
/-- So many records, from the first, follow. -/
abbrev Checked := { done // ∀ i < done, list.Follows space i }

/-- Reads a batch of hints, and checks the records that they are for on all cores. -/
@[specialize] def checkBatch (describe : Node → String) (checked : list.Checked space) (progress : Nat → Check Unit) :
    Check (list.Checked space) := do
  let mut jobs : Array (Job space list) := #[]
  let mut next := checked.val
  for _ in [0:← Input.number] do
    let first := next
    let count ← Input.number
    let hints ← Input.blob
    let gap ← spawn fun _ => ⟨list.firstGap bound hints count first 0, list.firstGap_sound bound hints⟩
    jobs := jobs.push ⟨first, count, gap⟩
    next := first + count
  jobs.foldlM (init := checked) fun ⟨done, before⟩ job => do
    match job.gap.get with
    | ⟨some i, _⟩ =>
      let n : Node := list.node i
      refute <| (if (space.next n).any space.won then "this state of it can win, or break what must hold:\n"
        else "a successor of this state is neither listed in time nor ruled out:\n") ++ describe n
    | ⟨none, follow⟩ =>
      let ⟨adjacent⟩ ← require (job.first = done) "its states are out of order"
      progress (done + job.count)
      return ⟨done + job.count, fun i _ =>
        if early : i < done then before i early else follow rfl i (by omega) (by omega)⟩

/-- Reads dead ends, for each of which `argue` must succeed. Unless the start is one, it then reads
records, and by turns changes to the bound and batches. -/
@[specialize] def check {σ} (space : Space Node) (argue : (n : Node) → Check (Proof (space.Dead ever n)))
    (state : σ) (update : σ → Check σ) (bound : σ → Bound space) (describe : Node → String)
    (start : Node) (horizon : Nat) : Check (Proof (space.Dead horizon start)) := do
  let progress ← Input.progress "dead ends"
  let ends ← Input.number
  let mut deadEnds : List { n // space.Dead ever n } := []
  for done in [0:ends] do
    let bytes ← Input.blob
    let n : Node := Stored.decode bytes 0 bytes.size
    let ⟨dead⟩ ← argue n
    if same : n = start then return ⟨same ▸ fun ok r _ => dead ok r (.inr rfl)⟩
    deadEnds := ⟨n, dead⟩ :: deadEnds
    progress ends (done + 1)
  let progress ← Input.progress "states"
  let count ← Input.number
  let width ← Input.number
  let list := index Node ⟨count, width, ← Input.bytes (count * width), #[]⟩
  let ⟨listed⟩ ← require (list.has horizon start = true) "the start is not among its states"
  let mut checked : list.Checked space := ⟨0, nofun⟩
  let mut state := state
  for _ in [0:2 ^ 32] do
    match ← Input.number with
    | 0 => break
    | 1 => checked ← list.checkBatch ((bound state).orDead deadEnds) describe checked (progress count)
    | _ => state ← update state
  let ⟨done, follow⟩ := checked
  let ⟨all⟩ ← require (list.count ≤ done) "some of its states were not checked"
  return ⟨fun ok r short => Space.dead_of_closed list.Claims
    (fun r _ ⟨i, inside, same, short⟩ => same ▸ follow i (by omega) r short)
    (has_claims listed short) ok⟩

end Listing
