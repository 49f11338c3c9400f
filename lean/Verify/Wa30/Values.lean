import Verify.Wa30.WellFormed

/-! ## What each agent can earn alone

docs/bounds.md explains the prices. Here is one turn of the longest path that gives the values. If a
move were missing from it, `Slack.lean` could not be proved. -/

namespace Wa30

/-- The prices of one turn. -/
structure Prices where
  (loose byPlayer byThief knockOut : Nat → Int)
  skip : Nat

/-- An agent's value at the end of the turn, by its cell. -/
structure Values where
  player : (facing : Dir) → (holding : Bool) → Nat → Int
  mole : Role → (holds : Option Dir) → Nat → Int

/-- Any number would be sound. -/
@[inline] def impossible : Int := -134217728

/-- The better of `value` and, if that move is allowed, its value. -/
@[macro_inline] def Int.orIf (value : Int) (allowed : Bool) (other : Int) : Int :=
  if allowed then max value other else value

@[inline] def orEach (value : Int) (better : Int → Dir → Int) : Int :=
  better (better (better (better value .up) .down) .left) .right

variable (g : Setting) (p : Prices) (next : Values)

/-- A holder that has had its move, and that a thief may yet rob. -/
@[inline] def exposed (holding empty : Int) (load : Nat) : Int :=
  Int.orIf holding (g.employs .first && !g.nests.has load) (empty - p.byThief load)

@[inline] def playerAfter (facing : Dir) (holding : Bool) (c : Nat) : Int :=
  if holding then exposed g p (next.player facing true c) (next.player facing false c) (Cell.go c facing)
  else next.player facing false c

@[inline] def moleAfter (role : Role) (holds : Option Dir) (c : Nat) : Int :=
  match holds with
  | none => next.mole role none c
  | some offset =>
    if role.thief then next.mole role holds c
    else exposed g p (next.mole role holds c) (next.mole role none c) (Cell.go c offset)

@[inline] def playerEmpty (facing : Dir) (c : Nat) : Int :=
  let front := Cell.go c facing
  let held := playerAfter g p next facing true c
  let walking := orEach impossible fun best d =>
    Int.orIf (max best (next.player d false c)) (g.walkable.has (Cell.go c d))
      (next.player d false (Cell.go c d))
  Int.orIf (Int.orIf (Int.orIf walking
    (g.carryable.has front) (held + p.loose front))
    (g.carryable.has front && (g.employs .helper || g.employs .first)) (held + p.byPlayer front))
    (g.walkable.has front && g.employs .first) (next.player facing false c + p.knockOut front)

@[inline] def playerHolding (facing : Dir) (c : Nat) : Int :=
  let still := max (playerAfter g p next facing true c) (next.player facing false c - p.loose (Cell.go c facing))
  orEach still fun best d =>
    Int.orIf best (g.bears c facing (Cell.go c d)) (playerAfter g p next facing true (Cell.go c d))

/-- A mole that takes a doughnut. -/
@[inline] def taking (role : Role) (c : Nat) : Int :=
  orEach impossible fun best d =>
    let load := Cell.go c d
    Int.orIf best (g.carryable.has load && !(g.zone role).has load)
      (moleAfter g p next role (some d) c +
        if role.thief then max (p.loose load) (p.byThief load) else p.loose load)

@[inline] def earnedSkip (role : Role) : Int := if g.followed role then p.skip else 0

@[inline] def moleEmpty (role : Role) (c : Nat) : Int :=
  orEach (max (next.mole role none c) (taking g p next role c + earnedSkip g p role)) fun best d =>
    Int.orIf best (g.walkable.has (Cell.go c d)) (next.mole role none (Cell.go c d))

/-- A thief that the player has robbed outside a nest takes a doughnut, or has to skip. -/
@[inline] def robbed (role : Role) (c : Nat) : Int :=
  Int.orIf (taking g p next role c) (role = .later) (next.mole role none c - p.skip)

@[inline] def moleHolding (role : Role) (offset : Dir) (c : Nat) : Int :=
  let load := Cell.go c offset
  let home := (g.zone role).has load
  let bereft := if role.thief && !home then robbed g p next role c else moleEmpty g p next role c
  let still := Int.orIf (Int.orIf (max (moleAfter g p next role (some offset) c) (bereft - p.byPlayer load))
    home (next.mole role none c - p.loose load))
    role.thief (-p.knockOut c - p.loose load)
  orEach still fun best d =>
    Int.orIf best (!home && g.walkable.has (Cell.go c d) && g.carryable.has (Cell.go (Cell.go c d) offset))
      (moleAfter g p next role (some offset) (Cell.go c d))

@[inline] def playerBefore (facing : Dir) (holding : Bool) (c : Nat) : Int :=
  if holding then playerHolding g p next facing c else playerEmpty g p next facing c

@[inline] def moleBefore (role : Role) (holds : Option Dir) (c : Nat) : Int :=
  match holds with
  | none => moleEmpty g p next role c
  | some offset => moleHolding g p next role offset c

theorem le_orIf {x value allowed other} :
    x ≤ Int.orIf value allowed other ↔ x ≤ value ∨ (allowed = true ∧ x ≤ other) := by
  unfold Int.orIf; split <;> simp [*]; omega

theorem le_max {x a b : Int} : x ≤ max a b ↔ x ≤ a ∨ x ≤ b := by omega

/-- Shows that a value is at least that of one of its moves. -/
macro "offered" "[" facts:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| simp only [orEach, le_orIf, le_max, Int.le_refl, and_true, true_and, and_self, or_true, true_or,
    Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', decide_eq_true_eq, $facts,*])

variable {g p next} {c : Nat}

theorem turn_le (f d) : next.player d false c ≤ playerEmpty g p next f c := by
  cases d <;> offered [playerEmpty]

theorem walk_le (f) {d} (h : g.walkable.has (Cell.go c d) = true) :
    next.player d false (Cell.go c d) ≤ playerEmpty g p next f c := by
  cases d <;> offered [playerEmpty, h]

theorem lift_le {f} (h : g.carryable.has (Cell.go c f) = true) :
    playerAfter g p next f true c + p.loose (Cell.go c f) ≤ playerEmpty g p next f c := by
  offered [playerEmpty, h]

theorem rob_le {f} (h : g.carryable.has (Cell.go c f) = true)
    (moles : g.employs .helper = true ∨ g.employs .first = true) :
    playerAfter g p next f true c + p.byPlayer (Cell.go c f) ≤ playerEmpty g p next f c := by
  offered [playerEmpty, h, moles]

theorem knock_le {f} (h : g.walkable.has (Cell.go c f) = true) (thieves : g.employs .first = true) :
    next.player f false c + p.knockOut (Cell.go c f) ≤ playerEmpty g p next f c := by
  offered [playerEmpty, h, thieves]

theorem hold_le (f) : playerAfter g p next f true c ≤ playerHolding g p next f c := by
  offered [playerHolding]

theorem release_le (f) : next.player f false c - p.loose (Cell.go c f) ≤ playerHolding g p next f c := by
  offered [playerHolding]

theorem drag_le {f d} (h : g.bears c f (Cell.go c d) = true) :
    playerAfter g p next f true (Cell.go c d) ≤ playerHolding g p next f c := by
  cases d <;> offered [playerHolding, h]

theorem take_le {role d} (lies : g.carryable.has (Cell.go c d) = true)
    (away : (g.zone role).has (Cell.go c d) = false) :
    moleAfter g p next role (some d) c +
      (if role.thief then max (p.loose (Cell.go c d)) (p.byThief (Cell.go c d)) else p.loose (Cell.go c d))
      ≤ taking g p next role c := by
  cases d <;> offered [taking, lies, away]

theorem taking_le (role) : taking g p next role c + earnedSkip g p role ≤ moleEmpty g p next role c := by
  offered [moleEmpty]

theorem rest_le (role holds) : moleAfter g p next role holds c ≤ moleBefore g p next role holds c := by
  cases holds
  · offered [moleBefore, moleEmpty, moleAfter]
  · offered [moleBefore, moleHolding]

theorem roam_le (role) {d} (h : g.walkable.has (Cell.go c d) = true) :
    next.mole role none (Cell.go c d) ≤ moleEmpty g p next role c := by
  cases d <;> offered [moleEmpty, h]

theorem drop_le {role o} (h : (g.zone role).has (Cell.go c o) = true) :
    next.mole role none c - p.loose (Cell.go c o) ≤ moleHolding g p next role o c := by
  offered [moleHolding, h]

theorem carry_le {role o d} (away : (g.zone role).has (Cell.go c o) = false)
    (stands : g.walkable.has (Cell.go c d) = true) (lies : g.carryable.has (Cell.go (Cell.go c d) o) = true) :
    moleAfter g p next role (some o) (Cell.go c d) ≤ moleHolding g p next role o c := by
  cases d <;> offered [moleHolding, away, stands, lies]

theorem bereft_le (role : Role) (o) :
    (if role.thief && !(g.zone role).has (Cell.go c o) then robbed g p next role c else moleEmpty g p next role c)
      - p.byPlayer (Cell.go c o) ≤ moleHolding g p next role o c := by
  offered [moleHolding]

theorem knocked_le {role : Role} (o) (h : role.thief = true) :
    -p.knockOut c - p.loose (Cell.go c o) ≤ moleHolding g p next role o c := by
  offered [moleHolding, h]

end Wa30
