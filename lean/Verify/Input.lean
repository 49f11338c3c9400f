/-! ## The evidence, as the unpacker writes it to standard input

Nothing here is trusted: whatever the bytes are, they can only lead to a proof or to a failure. -/

inductive Failure
  | refuted (why : String)
  | unreadable (why : String)

abbrev Check := EIO Failure

def refute {α} (why : String) : Check α := throw (.refuted why)
def reject {α} (why : String) : Check α := throw (.unreadable why)

instance : MonadLift IO Check := ⟨IO.toEIO (.unreadable ·.toString)⟩

/-- A proof, as a value that a program can return. -/
structure Proof (p : Prop) : Type where
  holds : p

def require (p : Prop) [Decidable p] (why : String) : Check (Proof p) :=
  if h : p then pure ⟨h⟩ else refute why

/-- Starts a computation on another core. -/
@[noinline] def spawn {α} (work : Unit → α) : Check (Task α) := pure (Task.spawn work)

namespace ByteArray

@[inline] def u8 (bytes : ByteArray) (i : Nat) : Nat := (bytes.get! i).toNat

@[inline] def u16 (bytes : ByteArray) (i : Nat) : Nat :=
  ((bytes.get! i).toUInt32 ||| (bytes.get! (i + 1)).toUInt32 <<< 8).toNat

end ByteArray

namespace Input

def bytes (size : Nat) : Check ByteArray := do
  let read ← ((← IO.getStdin).read size.toUSize : IO _)
  if read.size = size then pure read else reject "the evidence ends early"

def number : Check Nat := do
  let read ← bytes 4
  pure (read.u16 0 + 65536 * read.u16 2)

def flag : Check Bool := (· != 0) <$> number

def blob : Check ByteArray := number >>= bytes

def text : Check String := do
  let some text := String.fromUTF8? (← blob) | reject "the evidence has text that is not UTF-8"
  pure text

/-- Reads some hints, and gives the result of the first that works. -/
def firstWorking {Hint α} (read : Check Hint) (attempt : Hint → Check (Option α)) : Check α := do
  for hint in ← (List.range (← number)).mapM fun _ => read do
    if let some result ← attempt hint then return result
  reject "Lean's checker cannot follow this, as its own abstraction allows a win or a breach, or is too large; \
    the claim may still be true"

/-- Gives a function that reports, every few seconds, how many of some things are checked. -/
def progress (things : String) : Check ((total done : Nat) → Check Unit) := do
  let started ← (IO.monoMsNow : BaseIO _)
  let reported ← (IO.mkRef started : BaseIO _)
  return fun total done => show IO Unit from do
    let now ← IO.monoMsNow
    if (← reported.get) + 5000 ≤ now then
      IO.eprintln s!"checked {done} of {total} {things} in {(now - started) / 1000} s"
      reported.set now

end Input
