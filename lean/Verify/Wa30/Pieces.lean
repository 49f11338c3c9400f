import Verify.Wa30.WellFormed

/-! ## A state as a set of pieces

A piece is a doughnut that lies, or an agent with its load. Each move of one agent replaces one or
two pieces. -/

deriving instance Hashable for Dir

namespace Wa30
open List

deriving instance Hashable for Role, Agent

inductive Piece
  | lying (c : Nat)
  | player (c : Nat) (facing : Dir) (holding : Bool)
  | mole (m : Agent)
  deriving DecidableEq, Hashable

namespace Piece

def stand : Piece → Option Nat
  | lying _ => none
  | player c .. => c
  | mole m => m.cell

def load : Piece → Option Nat
  | lying c => c
  | player c facing holding => bif holding then some (Cell.go c facing) else none
  | mole m => m.holds.map (Cell.go m.cell)

/-- Its place in the order of a turn. -/
def turn : Piece → Option Nat
  | lying _ => none
  | player .. => some 0
  | mole m => some (m.number + 1)

def covers (p : Piece) (c : Nat) : Bool := p.stand == some c || p.load == some c

/-- What is left of it without its doughnut. -/
def emptied : Piece → List Piece
  | lying _ => []
  | player c facing _ => [player c facing false]
  | mole m => [mole { m with holds := none }]

def yieldsTo (role : Role) : Piece → Bool
  | lying _ => true
  | player .. => role.thief
  | mole m => role.thief && !m.role.thief

/-- No state has both. -/
def clashes (p q : Piece) : Bool :=
  ((p.turn.isSome && p.turn == q.turn) || p.stand.any q.covers || p.load.any q.covers) && p != q

end Piece

def Node.copies (n : Node) : Piece → Int
  | .lying c => n.doughnuts.count c - n.holders c
  | .player c facing holding => bif n.player == c && n.facing == facing && n.holding == holding then 1 else 0
  | .mole m => n.moles.count m

def Node.Has (n : Node) (p : Piece) : Prop := 0 < n.copies p

structure Change where
  gone : List Piece
  come : List Piece
  /-- A doughnut's move. -/
  (source target : Nat := 0)

structure Node.Becomes (n n' : Node) (change : Change) : Prop where
  had : ∀ p ∈ change.gone, n.Has p
  distinct : change.gone.Nodup
  copies : ∀ p, n'.copies p + change.gone.count p = n.copies p + change.come.count p
  doughnuts : change.source :: n'.doughnuts ~ change.target :: n.doughnuts

variable {g : Setting} {n n' : Node} {p q : Piece} {c : Nat}

@[simp] theorem Node.has_player {facing holding} :
    n.Has (.player c facing holding) ↔ n.player = c ∧ n.facing = facing ∧ n.holding = holding := by
  simp only [Has, copies]; grind

@[simp] theorem Node.has_mole {m} : n.Has (.mole m) ↔ m ∈ n.moles := by simp [Has, copies]

@[simp] theorem Agent.lose_number {m : Agent} : (m.lose c).number = m.number := by
  unfold lose; split <;> rfl

theorem Piece.load_mole {m : Agent} : (mole m).load = some c ↔ m.holdsAt c = true := by
  simp [load, Agent.holdsAt_iff]

theorem eq_of_countP_le_one {α : Type} {test : α → Bool} {l : List α} (h : l.countP test ≤ 1) {a b}
    (first : a ∈ l ∧ test a = true) (second : b ∈ l ∧ test b = true) : a = b := by
  obtain none | ⟨_, _, _, rfl, _⟩ := none_or_one test h <;> grind

theorem Node.Has.holder (has : n.Has p) (load : p.load = some c) :
    p = .lying c ∨ (p = .player n.player n.facing true ∧ n.holding = true ∧ n.front = c) ∨
      ∃ m, p = .mole m ∧ m ∈ n.moles ∧ m.holdsAt c = true := by
  cases p
  · simp_all [Piece.load]
  · simp only [has_player, Piece.load, front] at *; grind
  · exact .inr (.inr ⟨_, rfl, has_mole.mp has, Piece.load_mole.mp load⟩)

namespace Node.Ok
variable (ok : n.Ok g)
include ok

theorem copies_le (p) : 0 ≤ n.copies p ∧ n.copies p ≤ 1 := by
  cases p <;> simp only [copies]
  case lying c => have := ok.held c; have := ok.apart c; unfold things at this; omega
  case player => grind
  case mole m =>
    have : n.moles.count m ≤ n.moles.countP (·.cell == m.cell) := countP_mono_left (by simp +contextual)
    have := ok.apart m.cell; unfold things at this; omega

theorem has_lying : n.Has (.lying c) ↔ c ∈ n.doughnuts ∧ n.holders c = 0 := by
  have := ok.apart c
  rw [← count_pos_iff]; simp only [Has, copies, things] at *; omega

theorem mem_doughnuts : c ∈ n.doughnuts ↔ ∃ p, n.Has p ∧ p.load = some c := by
  refine ⟨fun member => ?_, fun ⟨p, has, load⟩ => ?_⟩
  · by_cases free : n.holders c = 0
    · exact ⟨.lying c, ok.has_lying.mpr ⟨member, free⟩, rfl⟩
    by_cases mine : n.holding = true ∧ n.front = c
    · exact ⟨.player n.player n.facing true, by simp [mine], congrArg some mine.2⟩
    obtain ⟨m, member, holds⟩ := (countP_pos_iff (p := (·.holdsAt c)) (l := n.moles)).mp
      (by unfold holders at free; grind)
    exact ⟨.mole m, has_mole.mpr member, Piece.load_mole.mpr holds⟩
  · obtain rfl | ⟨-, holding, rfl⟩ | ⟨m, -, member, holds⟩ := has.holder load
    · exact (ok.has_lying.mp has).1
    · exact ok.load_mem (holders_front holding)
    · exact ok.load_mem (holders_load member holds)

theorem load_unique (first : n.Has p) (second : n.Has q) (one : p.load = some c) (two : q.load = some c) :
    p = q := by
  have most := ok.holders_le c
  have lies := (ok.has_lying (c := c)).mp
  have some (m) (member : m ∈ n.moles) (h : m.holdsAt c = true) : 0 < n.moles.countP (·.holdsAt c) :=
    countP_pos_iff.mpr ⟨m, member, h⟩
  have same := @eq_of_countP_le_one _ (·.holdsAt c) n.moles (Nat.le_trans (Nat.le_add_left ..) most)
  unfold holders at most lies
  obtain rfl | ⟨rfl, a⟩ | ⟨m, rfl, a⟩ := first.holder one <;>
    obtain rfl | ⟨rfl, b⟩ | ⟨o, rfl, b⟩ := second.holder two <;>
    first | rfl | exact congrArg _ (same a b) | (clear same one two; grind)

omit ok in
theorem _root_.Wa30.Node.Has.stander (has : n.Has p) (stand : p.stand = some c) :
    (p = .player n.player n.facing n.holding ∧ n.player = c) ∨ ∃ m, p = .mole m ∧ m ∈ n.moles ∧ m.cell = c := by
  cases p <;> simp_all [Piece.stand]

theorem cover_unique (first : n.Has p) (second : n.Has q) (one : p.covers c = true) (two : q.covers c = true) :
    p = q := by
  have most := ok.apart c
  have some (m) (member : m ∈ n.moles) (h : m.cell = c) : 0 < n.moles.countP (·.cell == c) :=
    countP_pos_iff.mpr ⟨m, member, beq_iff_eq.mpr h⟩
  have bare {p q} (first : n.Has p) (second : n.Has q) (stand : p.stand = .some c) (load : q.load = .some c) : False := by
    have := count_pos_iff.mpr (ok.mem_doughnuts.mpr ⟨q, second, load⟩)
    unfold things at most
    obtain ⟨-, _⟩ | ⟨m, -, _⟩ := first.stander stand <;> grind
  simp only [Piece.covers, Bool.or_eq_true, beq_iff_eq] at one two
  obtain one | one := one <;> obtain two | two := two
  · have same := @eq_of_countP_le_one _ (·.cell == c) n.moles (Nat.le_trans (Nat.le_add_left ..) most)
    unfold things at most
    obtain ⟨rfl, a⟩ | ⟨m, rfl, a⟩ := first.stander one <;> obtain ⟨rfl, b⟩ | ⟨o, rfl, b⟩ := second.stander two <;>
      first | rfl | exact congrArg _ (same (by simpa using a) (by simpa using b)) | (clear same bare; grind)
  · exact (bare first second one two).elim
  · exact (bare second first two one).elim
  · exact ok.load_unique first second one two

theorem occupied_iff_covers : n.occupied c = true ↔ ∃ p, n.Has p ∧ p.covers c = true := by
  simp only [occupied, Bool.or_eq_true, has_eq, decide_eq_true_eq, ok.mem_doughnuts, Piece.covers, beq_iff_eq,
    any_eq_true]
  refine ⟨?_, fun ⟨p, has, h⟩ => h.elim (fun stand => ?_) fun load => .inl (.inr ⟨p, has, load⟩)⟩
  · rintro ((rfl | ⟨p, has, load⟩) | ⟨m, member, rfl⟩)
    · exact ⟨.player n.player n.facing n.holding, by simp, .inl rfl⟩
    · exact ⟨p, has, .inr load⟩
    · exact ⟨.mole m, by simpa, .inl rfl⟩
  · exact (has.stander stand).elim (.inl <| .inl ·.2) fun ⟨m, _, h⟩ => .inr ⟨m, h⟩

theorem guards_iff {role} (has : n.Has p) (load : p.load = some c) :
    n.guards role c = false ↔ p.yieldsTo role = true := by
  have player (h : n.holding = true) (front : n.front = c) :=
    ok.load_unique (q := .player n.player n.facing true) has (by simp [h]) load (congrArg some front)
  have mole (m) (member : m ∈ n.moles) (h : m.holdsAt c = true) :=
    ok.load_unique has (has_mole.mpr member) load (Piece.load_mole.mpr h)
  simp only [guards, Bool.or_eq_false_iff, any_eq_false]
  obtain rfl | ⟨rfl, a⟩ | ⟨m, rfl, a⟩ := has.holder load <;> simp only [Piece.yieldsTo] <;>
    clear has load <;> grind

theorem wants_iff_yields {role} :
    n.Wants g role c ↔ (g.zone role).has c = false ∧ ∃ p, n.Has p ∧ p.load = some c ∧ p.yieldsTo role = true :=
  ⟨fun ⟨member, away, free⟩ =>
    have ⟨p, has, load⟩ := ok.mem_doughnuts.mp member
    ⟨away, p, has, load, (ok.guards_iff has load).mp free⟩,
   fun ⟨away, p, has, load, yields⟩ =>
    ⟨ok.mem_doughnuts.mpr ⟨p, has, load⟩, away, (ok.guards_iff has load).mpr yields⟩⟩

end Node.Ok

theorem Node.Becomes.has_iff {change} (h : n.Becomes n' change) (ok : n.Ok g) :
    n'.Has p ↔ p ∈ change.come ∨ (n.Has p ∧ p ∉ change.gone) := by
  have := h.copies p
  have had := h.had p
  have := nodup_iff_count.mp h.distinct p
  have := ok.copies_le p
  simp only [Has, ← count_pos_iff] at *
  omega

/-- Counts each kind of piece on both sides. -/
macro "count_pieces" "[" facts:Lean.Parser.Tactic.simpLemma,* "]" : tactic => `(tactic|
  (intro p
   rcases p with _ | _ | ⟨_, _, _, _⟩ <;>
    simp only [Node.copies, Node.holders, Node.front, Node.join, count_cons, count_nil, count_append, countP_cons,
      countP_append, countP_nil, Agent.holdsAt_some, Agent.holdsAt_none, beq_iff_eq, Piece.lying.injEq,
      Piece.player.injEq, Piece.mole.injEq, Agent.mk.injEq, reduceCtorEq, if_false, $facts,*] <;> grind))

theorem Node.Ok.copies_wrest (ok : n.Ok g) (has : n.Has q) (load : q.load = some c) :
    ∀ p, (n.wrest c).copies p + [q].count p = n.copies p + (.lying c :: q.emptied).count p := by
  have player (h : n.holding = true) (front : n.front = c) :=
    ok.load_unique (q := .player n.player n.facing true) has (by simp [h]) load (congrArg some front)
  have mole (m) (member : m ∈ n.moles) (h : m.holdsAt c = true) :=
    ok.load_unique has (has_mole.mpr member) load (Piece.load_mole.mpr h)
  have still (other : q ≠ .player n.player n.facing true) : (n.holding && n.front != c) = n.holding := by
    cases h : n.holding <;> simp
    exact fun front => other (player h front)
  clear player
  obtain none | ⟨early, ⟨role, cell, holds, number⟩, late, split, holder, first, second⟩ :=
    none_or_one (·.holdsAt c) (l := n.moles) (Nat.le_trans (Nat.le_add_left ..) (ok.holders_le c))
  · obtain rfl | ⟨rfl, holding, rfl⟩ | ⟨m, rfl, member, holds⟩ := has.holder load
    · simp only [wrest, lose_nothing none, still (by simp)]
      clear has load mole none ok still
      count_pieces [Piece.emptied]
    · simp only [wrest, lose_nothing none]
      clear has load mole none ok still
      count_pieces [Piece.emptied, holding]
    · simp [none m member] at holds
  · obtain rfl := mole _ (by simp [split]) holder
    obtain ⟨offset, rfl, rfl⟩ := Agent.holdsAt_iff.mp holder
    simp only [wrest, split, map_append, map_cons, lose_nothing first, lose_nothing second, still (by simp)]
    simp only [Agent.lose, holder, if_true]
    clear has load mole ok first second holder still
    count_pieces [Piece.emptied, split]

end Wa30
