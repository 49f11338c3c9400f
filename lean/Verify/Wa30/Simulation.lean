import Verify.Wa30.WellFormed

/-! ## The quick rules follow the readable ones -/

namespace Wa30
variable (g : Setting)
attribute [local irreducible] Bits.toCells

def Setting.rules : Rules := bif g.model then .model else .official

def Setting.board : Board :=
  ⟨g.walkable.toCells, g.carryable.toCells, g.containers.toCells, g.nests.toCells⟩

def Agent.mole (m : Agent) : Mole := ⟨m.role.thief, m.cell, m.holds⟩

/-- The node's state, with the doughnuts in this order. -/
def Node.state (n : Node) (order : List Nat) : State :=
  ⟨n.player, n.facing, n.holding, order, n.moles.map (·.mole)⟩

def Setting.Same (a b : List Nat) : Prop := a.Perm b ∧ (g.numbered = true → a = b)

def Node.Covers (n : Node) (s : State) : Prop := ∃ order, g.Same order n.doughnuts ∧ s = n.state order

variable {g} {n : Node} {m : Agent} {order : List Nat}

@[simp] theorem Setting.isModel : g.rules.isModel = g.model := by unfold rules; cases g.model <;> rfl
@[simp] theorem Setting.has_walkable (c) : g.board.walkable.has c = g.walkable.has c := Bits.is_toCells _ c
@[simp] theorem Setting.has_carryable (c) : g.board.carryable.has c = g.carryable.has c := Bits.is_toCells _ c
@[simp] theorem Setting.has_containers (c) : g.board.containers.has c = g.containers.has c := Bits.is_toCells _ c

@[simp] theorem Agent.has_zone (c) : (m.mole.zone g.board).has c = (g.zone m.role).has c := by
  unfold Mole.zone Setting.zone mole
  cases m.role.thief <;> exact Bits.is_toCells _ c

@[simp] theorem Agent.has_load (c) : m.mole.load.has c = m.holdsAt c := by
  obtain ⟨_, _, _ | _, _⟩ := m <;> simp [Mole.load, mole]; grind

theorem has_union (part : Mole → Cells) (moles c) :
    (union part moles).has c = moles.any fun m => (part m).has c := by
  induction moles <;> simp [union, *]

@[simp] theorem Cells.has_cond (b : Bool) (set : Cells) (c) :
    (bif b then set else 0 : Cells).has c = (b && set.has c) := by cases b <;> simp

theorem Setting.Same.apply {a b} (h : g.Same a b) (f : List Nat → List Nat)
    (perm : (f a).Perm (f b)) : g.Same (f a) (f b) := ⟨perm, fun numbered => congrArg f (h.2 numbered)⟩

theorem Setting.Same.moved {a b} (h : g.Same a b) (source target) :
    g.Same (a.moved source target) (b.moved source target) :=
  h.apply (·.moved source target) (by simpa only [List.moved_eq_map] using h.1.map _)

namespace Node

theorem has_occupied (same : g.Same order n.doughnuts) (c) :
    (n.state order).occupied.has c = n.occupied c := by
  rw [Bool.eq_iff_iff]
  simp [State.occupied, State.lying, state, occupied, has_union, same.1.mem_iff, Agent.mole]

theorem has_lying (same : g.Same order n.doughnuts) (c) :
    (n.state order).lying.has c = decide (c ∈ n.doughnuts) := by
  simp [State.lying, state, same.1.mem_iff]

theorem has_held (c) : (n.state order).held.has c = n.guards .helper c := by
  rw [Bool.eq_iff_iff]
  simp [State.held, State.front, state, guards, has_union, Role.thief, front]

theorem has_guards (role : Role) (c) :
    (bif role.thief then (n.state order).stolen else (n.state order).held : Cells).has c =
      n.guards role c := by
  cases thief : role.thief
  · cases role <;> first | exact has_held c | cases thief
  · simp only [cond_true, State.stolen, has_union, state, List.any_map, Function.comp_def,
      Cells.has_cond, Agent.has_load, guards, thief]
    rfl

theorem state_wrest (c) : (n.state order).wrest c = (n.wrest c).state order := by
  simp only [State.wrest, wrest, state, List.map_map, Function.comp_def, Agent.has_load, Agent.lose]
  congr 1
  · simp [State.front, front]; grind
  · exact List.map_congr_left fun m _ => by cases m.holdsAt c <;> rfl

theorem state_moveDoughnut (load d) :
    (n.state order).moveDoughnut load d = n.state (order.moved load (Cell.go load d)) := by
  simp [State.moveDoughnut, state, List.moved_eq_map]

theorem has_fits (same : g.Same order n.doughnuts) {footing : Cells} {c : Nat}
    (inside : footing.has c = true → 67 ≤ c) (here offset) :
    (fits g.board (n.state order) footing here offset).has c =
      (footing.has c && g.carryable.has (Cell.go c offset) && n.clear here (Cell.go here offset) c
        && n.clear here (Cell.go here offset) (Cell.go c offset)) := by
  cases stands : footing.has c
  · simp [fits, stands]
  · simp only [fits, Nat.land_eq, Nat.lor_eq, Cells.has_inter, Cells.has_minus, Cells.has_union,
      Cells.has_go_eq _ _ (Nat.le_of_lt (inside stands)), Dir.opposite_opposite, has_occupied same,
      stands, clear, Setting.has_carryable, Cells.has_only]
    grind

theorem covers_movePlayer (same : g.Same order n.doughnuts) (a) :
    (n.movePlayer g a).Covers g (Wa30.movePlayer g.rules g.board (n.state order) a) := by
  have holding : (n.state order).holding = n.holding := rfl
  have front : (n.state order).front = n.front := rfl
  cases a <;> simp only [Wa30.movePlayer, movePlayer, press, holding, front, cond_eq_ite]
  case arrow d =>
    split
    · simp only [drag, cond_eq_ite (fits .. |>.has _)]
      rw [has_fits same (by
        simp only [Nat.lor_eq, Nat.land_eq, Cells.has_union, Cells.has_cond, Cells.has_inter,
          Setting.has_walkable, Setting.has_carryable, Bool.or_eq_true, Bool.and_eq_true]
        exact fun h => h.elim Bits.large fun h => Bits.large h.2.1), state_moveDoughnut]
      split <;> rename_i h
      · rw [if_pos (by simpa [Setting.bears, state, State.front, Node.front, and_assoc] using h)]
        exact ⟨_, same.moved .., rfl⟩
      · rw [if_neg (by simpa [Setting.bears, state, State.front, Node.front, and_assoc] using h)]
        exact ⟨_, same, rfl⟩
    · simp only [walk, cond_eq_ite, Cells.has_minus, Setting.has_walkable, has_occupied same,
        show (n.state order).player = n.player from rfl]
      split <;> exact ⟨_, same, rfl⟩
  case act =>
    simp only [has_lying same, List.has_eq, state_wrest]
    split
    · exact ⟨_, same, rfl⟩
    split
    · exact ⟨_, same, rfl⟩
    · refine ⟨_, same, ?_⟩
      simp only [state, List.filter_map, Function.comp_def, Agent.mole, Nat.beq_eq_decide]
      simp_all; rfl

variable {later : List Agent} (ok : (n.join (m :: later)).Ok g) (same : g.Same order n.doughnuts)
include ok same

theorem covers_carry (offset) :
    ((n.perform g m ((n.join (m :: later)).carrying g m offset)).join later).Covers g
      (carry g.rules g.board ((n.join (m :: later)).state order) n.moles.length m.mole offset) := by
  have same' : g.Same order (n.join (m :: later)).doughnuts := same
  simp only [carry, carrying, Agent.has_zone, cond_eq_ite, show m.mole.cell = m.cell from rfl]
  split
  · refine ⟨_, same.apply (g.letGo · (Cell.go m.cell offset))
      ((g.letGo_perm ..).trans (same.1.trans (g.letGo_perm ..).symm)), ?_⟩
    simp only [letGo, Setting.isModel, perform, Setting.letGo]
    cases g.model <;> simp [State.setMole, state, join, Agent.mole]
    rfl
  generalize step : route m.cell _ _ = found
  rw [(route_eq (Bits.onScreen_of_has (ok.moles m mem_join).1) ?_ ?_).trans step]
  · cases found
    · exact ⟨_, same, by simp [perform]⟩
    · refine ⟨_, same.moved .., ?_⟩
      simp only [state_moveDoughnut]
      simp [State.setMole, state, join, Agent.mole, perform]
  · intro c
    rw [has_fits same' (by simpa using Bits.large)]
    have := @Bits.onScreen_of_has g.walkable c
    have := @Bits.onScreen_of_has g.carryable (Cell.go c offset)
    simp only [Bits.has_and, Bits.has_minus, Bits.has_behind, has_crowd, Bits.has_insert,
      Bits.has_only, clear, Setting.has_walkable]
    clear step
    grind
  · intro c inside
    rw [Cells.has_go_eq _ _ (by rw [onScreen_iff] at inside; omega)]
    simp [inside]

theorem wanted_is :
    ((n.join (m :: later)).wanted g m.role (n.join (m :: later)).lying).Is
      (Wa30.wanted g.board ((n.join (m :: later)).state order) m.mole) := fun c => by
  rw [Bool.eq_iff_iff, ok.has_wanted, Wants, ← has_guards (order := order)]
  simp only [Wa30.wanted, Cells.has_minus, Nat.lor_eq, Cells.has_union, Agent.has_zone,
    has_lying (n := n.join (m :: later)) same]
  simp [Agent.mole]

theorem has_near (c) :
    Cells.has (Wa30.wanted g.board ((n.join (m :: later)).state order) m.mole ∩ (Cells.only m.cell).beside) c
      = true ↔ ∃ d, (n.join (m :: later)).Wants g m.role (Cell.go m.cell d) ∧ Cell.go m.cell d = c := by
  have here := Bits.large (ok.moles m mem_join).1
  simp only [Nat.land_eq, Cells.has_inter, Bool.and_eq_true, wanted_is ok same c, ok.has_wanted]
  suffices (n.join (m :: later)).Wants g m.role c →
      ((Cells.only m.cell).beside.has c = true ↔ ∃ d, Cell.go m.cell d = c) by grind
  intro wants
  have there := Bits.large (ok.doughnuts c wants.1)
  rw [Cells.has_beside _ (Nat.le_of_lt there)]
  simp only [Cells.has_only, decide_eq_true_eq, Dir.exists_iff, Cell.go_eq]
  grind

theorem covers_seek (far : pick g.rules g.board ((n.join (m :: later)).state order) m.mole = none) :
    ∃ deed ∈ (n.join (m :: later)).seeking g m, deed.takes = false ∧
      ((n.perform g m deed).join later).Covers g
        (seek g.board ((n.join (m :: later)).state order) n.moles.length m.mole) := by
  have none : ¬ ∃ d, (n.join (m :: later)).Wants g m.role (Cell.go m.cell d) := fun ⟨d, wants⟩ => by
    have near := (has_near ok same _).mpr ⟨d, wants, rfl⟩
    simp only [pick, cond_eq_ite, Nat.beq_eq, show m.mole.cell = m.cell from rfl] at far
    split at far
    next zero => rw [zero] at near; simp at near
    refine List.find?_eq_none.mp far _ ?_ near
    have := same.1.mem_iff.mpr wants.1
    split <;> simpa [state]
  simp only [seeking, ok.wants_iff mem_join, if_neg (mt (ok.wants_iff mem_join).mp none), seek,
    show m.mole.cell = m.cell from rfl]
  generalize step : route m.cell _ _ = found
  rw [(route_eq (Bits.onScreen_of_has (ok.moles m mem_join).1) ?_ (wanted_is ok same).beside).trans step]
  · cases found
    · exact ⟨.rest, by simp, rfl, _, same, by simp [perform]⟩
    next d => exact ⟨.walk d, by simp, rfl, _, same, by simp [State.setMole, state, join, Agent.mole, perform]⟩
  · intro c
    have := @Bits.onScreen_of_has g.walkable c
    simp only [Cells.has_minus, Bits.has_minus, has_crowd, Setting.has_walkable,
      has_occupied (n := n.join (m :: later)) same]
    cases h : g.walkable.has c <;> simp_all

theorem take_of_pick {c} (picked : pick g.rules g.board ((n.join (m :: later)).state order) m.mole = some c) :
    ∃ d, Cell.go m.cell d = c ∧ (n.join (m :: later)).Wants g m.role c ∧
      .take d ∈ (n.join (m :: later)).seeking g m := by
  simp only [pick, cond_eq_ite, show m.mole.cell = m.cell from rfl] at picked
  split at picked
  · cases picked
  obtain ⟨d, wants, rfl⟩ := (has_near ok same _).mp (List.find?_some picked)
  refine ⟨d, rfl, wants, ?_⟩
  simp only [seeking, if_pos ((ok.wants_iff mem_join).mpr ⟨d, wants⟩), picks]
  refine List.mem_map_of_mem ?_
  split
  next numbered =>
    refine List.mem_filter.mpr ⟨by simpa [ok.has_wanted], beq_iff_eq.mpr (.trans ?_ picked)⟩
    congr 1
    · funext c
      rw [Bool.eq_iff_iff, has_near ok same]
      simp [ok.has_wanted]
    · simp [state, same.2 numbered, join]
  · simpa [ok.has_wanted]

end Node

theorem towards_only {here : Nat} (large : 67 ≤ here) (d) :
    towards here (.only (Cell.go here d)) = some d := by
  have differ (a) : (Cells.only (Cell.go here d)).has (Cell.go here a) = decide (d = a) := by
    cases a <;> cases d <;> simp only [Cells.has_only, Cell.go_eq] <;> grind
  simp only [towards, differ]
  cases d <;> rfl

theorem Node.perform_length (deed) : (n.perform g m deed).moles.length = n.moles.length + 1 := by
  cases deed <;> simp [perform, join, wrest]

theorem Node.covers_moveMoles {later s} {skips : Bool → Bool} {skip} (ok : (n.join later).Ok g)
    (covers : (n.join later).Covers g s) (agree : ∀ team, skips team = true ↔ skip = some team) :
    ∃ last ∈ n.moveMoles g later skip,
      last.Covers g (Wa30.moveMoles g.rules g.board (List.range' n.moles.length later.length) skips s) := by
  induction later generalizing n s skips skip with
  | nil => exact ⟨n, by simp [moveMoles], by simpa [Wa30.moveMoles] using covers⟩
  | cons m later ih =>
    obtain ⟨order, same, rfl⟩ := covers
    have this : ((n.join (m :: later)).state order).moles[n.moles.length]? = some m.mole := by
      simp [state, join]
    simp only [List.length_cons, List.range'_succ, Wa30.moveMoles, this, cond_eq_ite, agree, moveMoles,
      show m.mole.thief = m.role.thief from rfl, show m.mole.holds = m.holds from rfl]
    split
    · simpa [join] using ih (n := n.join [m]) (by simpa using ok) ⟨order, same, rfl⟩ agree
    have go (deed) (member : deed ∈ (n.join (m :: later)).deeds g m) {s} {skips : Bool → Bool}
        (covers : ((n.perform g m deed).join later).Covers g s)
        (agree : ∀ team, skips team = true ↔ (if deed.takes then some m.role.thief else skip) = some team) :
        ∃ last ∈ ((n.join (m :: later)).deeds g m).flatMap fun deed =>
            (n.perform g m deed).moveMoles g later (if deed.takes then some m.role.thief else skip),
          last.Covers g (Wa30.moveMoles g.rules g.board (List.range' (n.moles.length + 1) later.length) skips s) :=
      have ⟨last, reached, covers⟩ := ih (ok.perform (ok.allows mem_join member).1) covers agree
      ⟨last, List.mem_flatMap.mpr ⟨deed, member, reached⟩, perform_length deed ▸ covers⟩
    split
    next offset holds =>
      refine go _ (by simp [deeds, holds]) (covers_carry ok same offset) ?_
      suffices ((n.join (m :: later)).carrying g m offset).takes = false by simpa [this] using agree
      simp only [carrying]; split; rfl; split <;> rfl
    next holds =>
      split
      next far =>
        obtain ⟨deed, member, takes, covers⟩ := covers_seek ok same far
        exact go deed (by simpa [deeds, holds] using member) covers (by simpa [takes] using agree)
      next c picked =>
        obtain ⟨d, rfl, wants, member⟩ := take_of_pick ok same picked
        refine go (.take d) (by simpa [deeds, holds] using member) ⟨order, same, ?_⟩
          (fun team => by cases team <;> simp [Deed.takes])
        rw [state_wrest, show m.mole.cell = m.cell from rfl,
          towards_only (Bits.large (ok.moles m mem_join).1)]
        simp only [wrest, join, List.map_append, List.map_cons, lose_nothing (ok.spares wants)]
        simp [State.setMole, state, perform, join, wrest, Agent.mole, front]

theorem Node.isWon_eq {s} (covers : n.Covers g s) : isWon g.board s = n.won g := by
  obtain ⟨order, same, rfl⟩ := covers
  rw [Bool.eq_iff_iff]
  simp only [isWon, won, Bool.and_eq_true, Nat.beq_eq, Cells.eq_zero_iff, List.all_eq_true]
  simp [has_lying same, has_held, guards, Role.thief, Agent.holdsAt]
  refine ⟨fun ⟨home, free⟩ => ⟨⟨by simpa using (free n.front).1, home⟩, fun m member => ?_⟩, by simp +contextual⟩
  simpa using (free m.load).2 m member

theorem simulates (g : Setting) : (space g).Simulates (game g.rules g.board) (Node.Covers g) := by
  intro n s a (ok : n.Ok g) ⟨order, same, state⟩
  have moved := state ▸ Node.covers_movePlayer same a
  obtain ⟨last, member, covers⟩ := Node.covers_moveMoles (n := { n.movePlayer g a with moles := [] })
    (later := (n.movePlayer g a).moles) (skips := fun _ => false) (skip := none)
    (ok.movePlayer a) moved (by simp)
  have length : (movePlayer g.rules g.board s a).moles.length = (n.movePlayer g a).moles.length := by
    obtain ⟨_, _, same⟩ := moved
    simp [same, Node.state]
  refine ⟨last.tidy g, Node.mem_next.mpr ⟨a, last, member, rfl⟩, ?_⟩
  simp only [Game.play, Game.wins, game, step, turn, List.range_eq_range', length]
  simp only [List.length_nil] at covers
  generalize moveMoles g.rules g.board _ _ _ = t at covers ⊢
  have covers : (last.tidy g).Covers g t := by
    obtain ⟨l, perm, equal, tidy⟩ := last.tidy_eq (g := g)
    obtain ⟨order, same, rfl⟩ := covers
    exact tidy ▸ ⟨order, ⟨same.1.trans perm.symm, fun h => (same.2 h).trans (equal h).symm⟩, rfl⟩
  rw [show (space g).won _ = _ from (Node.isWon_eq covers).symm]
  cases isWon g.board t <;> exact ⟨covers, rfl⟩

end Wa30
