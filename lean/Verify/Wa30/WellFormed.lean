import Verify.Space
import Verify.Wa30.Quick

/-! ## Well-formed nodes, and that each turn keeps them so -/

namespace Wa30
variable (g : Setting)

def Setting.employs : Role → Bool
  | .helper => 0 < g.helpers
  | .first => 0 < g.thieves
  | .later => 1 < g.thieves

/-- Whether another thief may come after it. -/
def Setting.followed : Role → Bool
  | .helper => false
  | .first => 1 < g.thieves
  | .later => 2 < g.thieves

def Setting.Precedes (a b : Role) : Prop := a.thief = true → b = .later ∧ g.followed a = true

def Node.things (n : Node) (c : Nat) : Nat :=
  (bif n.player == c then 1 else 0) + n.doughnuts.count c + n.moles.countP (·.cell == c)

def Node.holders (n : Node) (c : Nat) : Nat :=
  (bif n.holding && n.front == c then 1 else 0) + n.moles.countP (·.holdsAt c)

structure Node.Ok (n : Node) : Prop where
  player : g.carryable.has n.player = true
  moles : ∀ m ∈ n.moles, g.walkable.has m.cell = true ∧ g.employs m.role = true
  doughnuts : ∀ c ∈ n.doughnuts, g.carryable.has c = true
  apart : ∀ c, n.things c ≤ 1
  held : ∀ c, n.holders c ≤ n.doughnuts.count c
  count : n.doughnuts.length = g.doughnuts
  order : (n.moles.map (·.role)).Pairwise g.Precedes

def Node.Wants (n : Node) (role : Role) (c : Nat) : Prop :=
  c ∈ n.doughnuts ∧ (g.zone role).has c = false ∧ n.guards role c = false

/-- All that the prices need to know of a deed. -/
def Node.Allows (n : Node) (m : Agent) : Deed → Prop
  | .rest => True
  | .walk d => m.holds = none ∧ g.walkable.has (Cell.go m.cell d) = true ∧
      n.occupied (Cell.go m.cell d) = false
  | .carry offset d => m.holds = some offset ∧ (g.zone m.role).has (Cell.go m.cell offset) = false ∧
      g.walkable.has (Cell.go m.cell d) = true ∧
      g.carryable.has (Cell.go (Cell.go m.cell d) offset) = true ∧
      n.clear m.cell (Cell.go m.cell offset) (Cell.go m.cell d) = true ∧
      n.clear m.cell (Cell.go m.cell offset) (Cell.go (Cell.go m.cell d) offset) = true
  | .drop offset => m.holds = some offset ∧ (g.zone m.role).has (Cell.go m.cell offset) = true
  | .take d => m.holds = none ∧ n.Wants g m.role (Cell.go m.cell d)

variable {g} {n : Node} {m : Agent}

theorem go_comm {c : Nat} (a b) : Cell.go (Cell.go c a) b = Cell.go (Cell.go c b) a ∨ c < 67 := by
  cases a <;> cases b <;> simp only [Cell.go_eq] <;> grind

theorem Bits.large {w : Bits} {c : Nat} (h : w.has c = true) : 67 ≤ c :=
  (onScreen_iff.mp (onScreen_of_has h)).1

theorem Bits.go_comm {w : Bits} {c : Nat} (h : w.has c = true) (a b) :
    Cell.go (Cell.go c a) b = Cell.go (Cell.go c b) a :=
  (Wa30.go_comm a b).resolve_right (Nat.not_lt.mpr (large h))

theorem Bits.go_ne {w : Bits} {c : Nat} (h : w.has c = true) (d) : @Ne Nat (Cell.go c d) c := by
  have := large h
  cases d <;> simp only [Cell.go_eq] <;> omega

@[simp] theorem Agent.holdsAt_some {role cell offset number c} :
    (Agent.mk role cell (some offset) number).holdsAt c = (Cell.go cell offset == c) := rfl
@[simp] theorem Agent.holdsAt_none {role cell number c} :
    (Agent.mk role cell none number).holdsAt c = false := rfl
@[simp] theorem Agent.lose_cell (c) : (m.lose c).cell = m.cell := by unfold lose; split <;> rfl
@[simp] theorem Agent.lose_role (c) : (m.lose c).role = m.role := by unfold lose; split <;> rfl

@[simp] theorem Agent.lose_holdsAt (c x) : (m.lose c).holdsAt x = (m.holdsAt x && x != c) := by
  unfold lose; split <;> simp_all [holdsAt] <;> grind

theorem Agent.holdsAt_iff {c} : m.holdsAt c = true ↔ ∃ d, m.holds = some d ∧ Cell.go m.cell d = c := by
  obtain ⟨_, _, _ | _, _⟩ := m <;> simp

theorem lose_count (moles : List Agent) (c x) :
    (moles.map (·.lose c)).countP (·.holdsAt x) = if x = c then 0 else moles.countP (·.holdsAt x) := by
  split <;> simp [Function.comp_def, bne_iff_ne.mpr, *]

theorem lose_nothing {moles : List Agent} {c} (h : ∀ m ∈ moles, m.holdsAt c = false) :
    moles.map (·.lose c) = moles :=
  List.map_eq_self fun m member => by simp [Agent.lose, h m member]

theorem Node.occupied_iff {c} : n.occupied c = false ↔ n.things c = 0 := by
  simp [occupied, things, List.count_eq_zero, cond_eq_ite]

theorem Node.clear_iff {here load c} :
    n.clear here load c = true ↔ n.things c = 0 ∨ c = here ∨ c = load := by
  simp [clear, occupied_iff, or_assoc]

@[simp] theorem Node.has_crowd (c) : (n.crowd n.lying).has c = (onScreen c && n.occupied c) := by
  cases h : onScreen c <;> simp [crowd, lying, occupied, h]; grind

@[simp] theorem Node.has_guarded (role c) : (n.guarded role).has c = (onScreen c && n.guards role c) := by
  cases inside : onScreen c
  · simp [guarded, inside]
  have : 0 ≠ c := by rw [onScreen_iff] at inside; omega
  simp only [guarded, Bits.has_gather, Bits.has_only, inside, Bool.true_and, guards]
  congr 1
  · grind
  · congr 1; funext ⟨_, _, holds, _⟩; cases holds <;> simp [Agent.load] <;> grind

namespace Node.Ok
variable (ok : n.Ok g)
include ok

theorem has_wanted {role c} : (n.wanted g role n.lying).has c = true ↔ n.Wants g role c := by
  have := fun h => Bits.onScreen_of_has (ok.doughnuts c h)
  simp [wanted, lying, Wants]; grind

theorem load_once {c} (h : 0 < n.holders c) : n.doughnuts.count c = 1 := by
  have := ok.held c; have := ok.apart c; unfold things at this; omega

theorem load_mem {c} (h : 0 < n.holders c) : c ∈ n.doughnuts :=
  List.count_pos_iff.mp (by have := ok.load_once h; omega)

omit ok in
theorem _root_.Wa30.Node.holders_front (h : n.holding = true) : 0 < n.holders n.front := by
  simp [holders, h]; omega

omit ok in
theorem _root_.Wa30.Node.holders_load (member : m ∈ n.moles) {c} (h : m.holdsAt c = true) :
    0 < n.holders c :=
  Nat.lt_of_lt_of_le (List.countP_pos_iff.mpr ⟨m, member, h⟩) (Nat.le_add_left ..)

theorem holders_le (c) : n.holders c ≤ 1 := by
  have := ok.held c; have := ok.apart c; unfold things at this; omega

theorem reorder {l} (perm : List.Perm l n.doughnuts) : Ok g { n with doughnuts := l } :=
  { ok with
    doughnuts := fun c member => ok.doughnuts c (perm.mem_iff.mp member)
    apart := fun c => by simpa [things, perm.count_eq] using ok.apart c
    held := fun c => by simpa [holders, front, perm.count_eq] using ok.held c
    count := perm.length_eq.trans ok.count }

theorem wants_iff (member : m ∈ n.moles) :
    (n.wanted g m.role n.lying).beside.has m.cell = true ↔ ∃ d, n.Wants g m.role (Cell.go m.cell d) := by
  simp only [Bits.has_beside, ok.has_wanted, Bits.onScreen_of_has (ok.moles m member).1, true_and]

/-- Each deed is allowed, and an empty mole beside a wanted doughnut takes one. -/
theorem allows (member : m ∈ n.moles) {deed} (h : deed ∈ n.deeds g m) :
    n.Allows g m deed ∧
      ∀ d, m.holds = none → n.Wants g m.role (Cell.go m.cell d) → deed.takes = true := by
  unfold deeds at h
  split at h
  next offset holds =>
    refine ⟨?_, by simp [holds]⟩
    rw [List.mem_singleton.mp h, carrying]
    dsimp only
    split
    · exact ⟨holds, ‹_›⟩
    split
    next d step =>
      have free := route_free step
      have := @Bits.onScreen_of_has g.carryable (Cell.go (Cell.go m.cell d) offset)
      simp only [Bits.has_and, Bits.has_minus, Bits.has_behind, has_crowd, Bits.has_insert,
        Bits.has_only] at free
      simp only [Allows, clear]
      clear step h
      grind
    · trivial
  next holds =>
    simp only [seeking, ok.wants_iff member] at h
    split at h
    · obtain ⟨d, picked, rfl⟩ := List.mem_map.mp h
      refine ⟨⟨holds, ok.has_wanted.mp ?_⟩, fun _ _ _ => rfl⟩
      unfold picks at picked
      split at picked
      · exact (List.mem_filter.mp (List.mem_filter.mp picked).1).2
      · exact (List.mem_filter.mp picked).2
    next far =>
      refine ⟨?_, fun d _ wants => absurd ((ok.wants_iff member).mpr ⟨d, wants⟩) far⟩
      split at h <;> rw [List.mem_singleton.mp h]
      next d step =>
        have free := route_free step
        have := @Bits.onScreen_of_has g.walkable (Cell.go m.cell d)
        simp only [Bits.has_minus, has_crowd] at free
        clear step h far
        exact ⟨holds, by grind⟩
      · trivial

theorem movePlayer (a) : (n.movePlayer g a).Ok g := by
  cases a <;> simp only [Node.movePlayer]
  case arrow d =>
    split <;> split
    next holding fits =>
      obtain ⟨before, after, split, moved⟩ :=
        List.moved_split (ok.load_once (holders_front holding)) (Cell.go n.front d)
      rw [moved, front, Bits.go_comm ok.player]
      simp only [Setting.bears, Bool.and_eq_true, Bool.or_eq_true, clear_iff] at fits
      have stands : g.carryable.has (Cell.go n.player d) = true := by
        have := @g.walkable_carryable (Cell.go n.player d); grind
      have := Bits.go_ne stands n.facing
      have grounded := ok.doughnuts
      refine { ok with player := stands, doughnuts := by grind, apart := fun c => ?_,
                       held := fun c => ?_, count := by simpa [split] using ok.count }
      · have := ok.apart c
        replace fits := And.intro fits.1.2 fits.2
        simp only [things, split, List.count_append, List.count_cons, beq_iff_eq] at *
        grind
      · have := ok.held c
        simp only [holders, front, split, List.count_append, List.count_cons, beq_iff_eq, holding] at *
        grind
    · exact ok
    next holding free =>
      simp only [Bool.and_eq_true, Bool.not_eq_true', occupied_iff] at free
      refine { ok with player := g.walkable_carryable free.1, apart := fun c => ?_,
                       held := fun c => by simpa [holders, holding] using ok.held c }
      have := ok.apart c
      simp only [things] at *
      grind
    next holding _ => exact { ok with held := fun c => by simpa [holders, holding] using ok.held c }
  case act =>
    split
    · exact { ok with held := fun c => Nat.le_trans (by simp [holders]) (ok.held c) }
    split
    next holding there =>
      refine { ok with moles := by simpa using ok.moles, held := fun c => ?_,
                       apart := by simpa [things, Function.comp_def] using ok.apart,
                       order := by simpa [Function.comp_def] using ok.order }
      have := ok.held c
      have := List.count_pos_iff.mpr (show n.front ∈ n.doughnuts by simpa using there)
      simp only [holders, lose_count, front] at *
      grind
    · have fewer := List.filter_sublist (l := n.moles) (p := fun m => !(m.role.thief && m.cell == n.front))
      exact { ok with
        moles := fun m member => ok.moles m (fewer.subset member)
        apart := fun c => Nat.le_trans (Nat.add_le_add_left fewer.countP_le _) (ok.apart c)
        held := fun c => Nat.le_trans (Nat.add_le_add_left fewer.countP_le _) (ok.held c)
        order := ok.order.sublist (fewer.map _) }

end Node.Ok

theorem Setting.letGo_perm (l load) : (g.letGo l load).Perm l := by
  unfold letGo; split
  · exact List.perm_append_comm.trans (List.filter_append_perm ..)
  · rfl

@[simp] theorem Node.join_join (a b) : (n.join a).join b = n.join (a ++ b) := by simp [join]
@[simp] theorem Node.join_nil : n.join [] = n := by simp [join]
theorem Node.mem_join {later} : m ∈ (n.join (m :: later)).moles := by simp [join]

namespace Node.Ok
variable {later : List Agent} (ok : (n.join (m :: later)).Ok g)
include ok

theorem precedes : ∀ o ∈ later, g.Precedes m.role o.role := by
  have := ok.order
  simp only [join, List.map_append, List.map_cons, List.pairwise_append, List.pairwise_cons] at this
  exact fun o member => this.2.1.1 _ (List.mem_map_of_mem member)

/-- A mole takes nothing from one that moves after it. -/
theorem spares {c} (wants : (n.join (m :: later)).Wants g m.role c) :
    ∀ o ∈ later, o.holdsAt c = false := by
  intro o member
  have order := ok.precedes o member
  have := List.any_eq_false.mp (Bool.or_eq_false_iff.mp wants.2.2).2 o (by simp [join, member])
  cases thief : m.role.thief
  · simpa [thief] using this
  · simpa [(order thief).1, Role.thief] using this

theorem perform {deed} (allowed : (n.join (m :: later)).Allows g m deed) :
    ((n.perform g m deed).join later).Ok g := by
  have mine := ok.moles m mem_join
  have others := ok.moles
  have grounded := ok.doughnuts
  obtain ⟨role, cell, holds, number⟩ := m
  simp only [join, List.forall_mem_append, List.forall_mem_cons] at others grounded
  cases deed <;> simp only [Node.perform, join_join, List.singleton_append]
  case rest => exact ok
  case walk d =>
    obtain ⟨rfl, ground, free⟩ := allowed
    refine { ok with moles := by simp only [join]; grind, apart := fun c => ?_,
                     held := by simpa [holders, join, front] using ok.held,
                     order := by simpa [join] using ok.order }
    have := ok.apart c
    rw [occupied_iff] at free
    clear others grounded
    simp only [things, join, List.countP_append, List.countP_cons, beq_iff_eq] at *
    grind
  case carry offset d =>
    obtain ⟨rfl, -, stands, lies, free, room⟩ := allowed
    obtain ⟨before, after, split, moved⟩ := List.moved_split
      (ok.load_once (c := Cell.go cell offset) (holders_load mem_join (by simp)))
      (Cell.go (Cell.go cell offset) d)
    simp only [join] at split moved
    rw [moved, Bits.go_comm mine.1]
    have := Bits.go_ne stands offset
    refine ⟨ok.player, by simp only [join]; grind, by simp only [join]; grind, fun c => ?_,
      fun c => ?_, by simpa [join, split] using ok.count, by simpa [join] using ok.order⟩
    · have := ok.apart c
      rw [clear_iff] at free room
      clear others grounded moved
      simp only [things, join, split, List.count_append, List.count_cons, List.countP_append,
        List.countP_cons, beq_iff_eq] at *
      grind
    · have := ok.held c
      simp only [holders, join, front, split, List.count_append, List.count_cons, List.countP_append,
        List.countP_cons, Agent.holdsAt_some] at this ⊢
      clear others grounded moved free room
      grind
  case drop offset =>
    have ok := ok.reorder (g.letGo_perm _ (Cell.go cell offset))
    refine { ok with moles := by simp only [join]; grind, held := fun c => Nat.le_trans ?_ (ok.held c),
                     apart := by simpa +instances [things, join, List.countP_cons] using ok.apart,
                     order := by simpa [join] using ok.order }
    simp [holders, join, front, List.countP_cons]
  case take d =>
    obtain ⟨rfl, wants⟩ := allowed
    refine { ok with
      moles := by simpa [-List.mem_append, join, wrest, List.forall_mem_append] using others
      apart := by simpa +instances [things, join, wrest, List.countP_cons, Function.comp_def] using ok.apart
      order := by simpa [join, wrest, Function.comp_def] using ok.order
      held := fun c => ?_ }
    have := ok.held c
    have := List.count_pos_iff.mpr wants.1
    have : later.countP (·.holdsAt (Cell.go cell d)) = 0 := by simpa using ok.spares wants
    clear others grounded
    simp only [holders, join, wrest, front, lose_count, List.countP_append, List.countP_cons,
      Agent.holdsAt_some, Agent.holdsAt_none] at *
    grind

end Node.Ok

/-- A mole's turn, in which it may be made to skip. -/
theorem Node.mem_moveMoles {later skip last} (ok : (n.join (m :: later)).Ok g)
    (h : last ∈ n.moveMoles g (m :: later) skip) :
    ∃ deed, (n.join (m :: later)).Allows g m deed ∧
      last ∈ (n.perform g m deed).moveMoles g later (if deed.takes then some m.role.thief else skip) ∧
      if skip = some m.role.thief then deed = .rest else
        ∀ d, m.holds = none → (n.join (m :: later)).Wants g m.role (Cell.go m.cell d) → deed.takes = true := by
  rw [moveMoles] at h
  split at h <;> simp only [*, if_true, if_false]
  · exact ⟨.rest, trivial, by simpa [Deed.takes, perform, *] using h, rfl⟩
  · obtain ⟨deed, member, h⟩ := List.mem_flatMap.mp h
    exact ⟨deed, (ok.allows mem_join member).1, h, (ok.allows mem_join member).2⟩

theorem Node.Ok.moveMoles {later skip last} (ok : (n.join later).Ok g)
    (h : last ∈ n.moveMoles g later skip) : last.Ok g := by
  induction later generalizing n skip with
  | nil => rw [List.mem_singleton.mp h]; simpa using ok
  | cons m later ih =>
    obtain ⟨deed, allowed, h, _⟩ := mem_moveMoles ok h
    exact ih (ok.perform allowed) h

theorem Node.Ok.replies {last} (ok : n.Ok g) (h : last ∈ n.replies g) : last.Ok g :=
  Ok.moveMoles (n := { n with moles := [] }) ok h

theorem Node.tidy_eq : ∃ l, l.Perm n.doughnuts ∧ (g.numbered = true → l = n.doughnuts) ∧
    n.tidy g = { n with doughnuts := l } := by
  unfold tidy; split
  · exact ⟨_, .rfl, fun _ => rfl, rfl⟩
  · exact ⟨_, List.sorted_perm _, (absurd · ‹_›), rfl⟩

theorem Node.mem_next {next} :
    next ∈ n.next g ↔ ∃ a, ∃ last ∈ (n.movePlayer g a).replies g, last.tidy g = next := by
  have all (a) : a ∈ actions := by obtain (_ | _ | _ | _) | _ := a <;> simp [actions]
  simp [Node.next, all]

theorem Node.Ok.next {next} (ok : n.Ok g) (h : next ∈ n.next g) : next.Ok g := by
  obtain ⟨a, last, member, rfl⟩ := mem_next.mp h
  obtain ⟨l, perm, -, same⟩ := last.tidy_eq (g := g)
  exact same ▸ ((ok.movePlayer a).replies member).reorder perm

@[inline] def space (g : Setting) : Space Node :=
  ⟨Node.next g, Node.won g, Node.Ok g, fun ok h _ => ok.next h⟩

instance : DecidableRel g.Precedes := fun _ _ => inferInstanceAs (Decidable (_ → _))

def Node.isOk (g : Setting) (n : Node) : Bool :=
  g.carryable.has n.player && n.doughnuts.all g.carryable.has && n.doughnuts.length == g.doughnuts
    && n.moles.all (fun m => g.walkable.has m.cell && g.employs m.role)
    && (n.moles.map (·.role)).Pairwise g.Precedes
    && (n.front :: n.doughnuts ++ n.moles.map (·.cell) ++ n.moles.map (·.load)).all fun c =>
      n.things c ≤ 1 && n.holders c ≤ n.doughnuts.count c

theorem Node.ok_of_isOk (h : n.isOk g = true) : n.Ok g := by
  simp only [isOk, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, beq_iff_eq] at h
  obtain ⟨⟨⟨⟨⟨player, doughnuts⟩, count⟩, moles⟩, order⟩, cells⟩ := h
  suffices ∀ c, n.things c ≤ 1 ∧ n.holders c ≤ n.doughnuts.count c from
    ⟨player, moles, doughnuts, (this · |>.1), (this · |>.2), count, order⟩
  intro c
  refine Classical.byCases (cells c) fun absent => ?_
  simp only [List.mem_append, List.mem_cons, List.mem_map, not_or, not_exists, not_and] at absent
  have stands : n.moles.countP (·.cell == c) = 0 := by simpa using absent.1.2
  have holds : n.moles.countP (·.holdsAt c) = 0 := by simp +contextual [Agent.holdsAt, absent.2]
  simp [things, holders, stands, holds, List.count_eq_zero.mpr absent.1.1.2, Ne.symm absent.1.1.1, cond_eq_ite]
  split <;> omega

end Wa30
