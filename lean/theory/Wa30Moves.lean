import Steps
import Wa30

/-! ## A turn of wa30 as a run of small moves, each by one agent -/

namespace Wa30
open List

inductive Role | player | helper | thief
  deriving DecidableEq

structure Actor where
  role : Role
  cell : Nat
  holds : Option Dir

def Actor.load (a : Actor) : Option Nat := a.holds.map (Cell.go a.cell)

/-- Where it lets a doughnut go, and takes none. -/
def Role.zone (b : Board) : Role → Cells
  | .player => 0 | .helper => b.containers | .thief => b.nests

def footing (rules : Rules) (b : Board) (role : Role) (offset d : Dir) : Cells :=
  b.walkable ∪ bif rules.isModel && role == .player && d == offset then b.carryable else 0

/-- Whether `other` can make `a` lose its load. -/
def Actor.Threatens (other a : Actor) (load : Nat) : Prop :=
  other.holds = none ∧ ∃ d,
    (Cell.go other.cell d = load ∧ (other.role = .player ∨ (other.role = .thief ∧ a.role ≠ .thief))) ∨
    (Cell.go other.cell d = a.cell ∧ other.role = .player ∧ a.role = .thief)

structure World where
  actors : List Actor
  doughnuts : List Nat

/-- The one who moves is the first of the list, and so is a doughnut that it carries. -/
inductive Move (rules : Rules) (b : Board) : World → World → Prop
  | reorder {w w' : World} : w.actors ~ w'.actors → w.doughnuts ~ w'.doughnuts → Move rules b w w'
  | walk {role c d rest ds} :
    b.walkable.has (Cell.go c d) = true → (∀ a ∈ rest, a.cell ≠ Cell.go c d) → Cell.go c d ∉ ds →
    Move rules b ⟨⟨role, c, none⟩ :: rest, ds⟩ ⟨⟨role, Cell.go c d, none⟩ :: rest, ds⟩
  | carry {role c o d rest ds} :
    (role.zone b).has (Cell.go c o) = false → (footing rules b role o d).has (Cell.go c d) = true →
    b.carryable.has (Cell.go (Cell.go c o) d) = true →
    (∀ a ∈ rest, a.cell ≠ Cell.go c d ∧ a.cell ≠ Cell.go (Cell.go c o) d) →
    Cell.go c d ∉ ds → Cell.go (Cell.go c o) d ∉ ds →
    Move rules b ⟨⟨role, c, some o⟩ :: rest, Cell.go c o :: ds⟩
      ⟨⟨role, Cell.go c d, some o⟩ :: rest, Cell.go (Cell.go c o) d :: ds⟩
  | take {role c o rest ds} :
    Cell.go c o ∈ ds → (role.zone b).has (Cell.go c o) = false → (∀ a ∈ rest, a.load ≠ some (Cell.go c o)) →
    Move rules b ⟨⟨role, c, none⟩ :: rest, ds⟩ ⟨⟨role, c, some o⟩ :: rest, ds⟩
  | release {role c o rest ds} :
    role = .player ∨ (role.zone b).has (Cell.go c o) = true ∨
      (∃ other ∈ rest, other.Threatens ⟨role, c, some o⟩ (Cell.go c o)) →
    Move rules b ⟨⟨role, c, some o⟩ :: rest, ds⟩ ⟨⟨role, c, none⟩ :: rest, ds⟩
  | vanish {c rest ds} : Move rules b ⟨⟨.thief, c, none⟩ :: rest, ds⟩ ⟨rest, ds⟩

def Actor.Apart (a other : Actor) : Prop :=
  a.cell ≠ other.cell ∧ (∀ c ∈ a.load, other.load ≠ some c) ∧ (a.role = .player → other.role ≠ .player)

/-- Well-formed. -/
def World.Tidy (w : World) : Prop :=
  w.actors.Pairwise Actor.Apart ∧ w.doughnuts.Nodup ∧ (∀ c ∈ w.doughnuts, 67 ≤ c) ∧
    ∀ a ∈ w.actors, 67 ≤ a.cell ∧ a.cell ∉ w.doughnuts ∧ ∀ c ∈ a.load, c ∈ w.doughnuts

instance : DecidableRel Actor.Apart := fun _ _ => inferInstanceAs (Decidable (_ ∧ _))
instance {w : World} : Decidable w.Tidy := inferInstanceAs (Decidable (_ ∧ _))

def Mole.actor (m : Mole) : Actor := ⟨bif m.thief then .thief else .helper, m.cell, m.holds⟩
def State.actor (s : State) : Actor := ⟨.player, s.player, bif s.holding then some s.facing else none⟩
def State.world (s : State) : World := ⟨s.actor :: s.moles.map (·.actor), s.doughnuts⟩

variable {rules : Rules} {b : Board} {w w' : World} {s : State}

theorem Actor.load_mk (role c holds) : (Actor.mk role c holds).load = holds.map (Cell.go c) := rfl

theorem go_comm {c : Nat} (large : 67 ≤ c) (a d) : Cell.go (Cell.go c a) d = Cell.go (Cell.go c d) a := by
  cases a <;> cases d <;> simp only [Cell.go_eq] <;> grind only

theorem go_inj {c : Nat} (large : 67 ≤ c) {a d} : @Ne Nat (Cell.go c d) c ∧ (@Eq Nat (Cell.go c a) (Cell.go c d) → a = d) := by
  cases a <;> cases d <;> simp only [Cell.go_eq, reduceCtorEq, implies_true, and_true, imp_false] <;> omega

theorem Move.tidy (border : Cells.onMap (b.walkable ∪ b.carryable) = true) (move : Move rules b w w') (tidy : w.Tidy) : w'.Tidy := by
  have large (c : Nat) := @Cells.large_of_onMap _ border c
  simp only [Nat.lor_eq, Cells.has_union, Bool.or_eq_true] at large
  cases move
  case reorder actors doughnuts =>
    refine ⟨actors.pairwise tidy.1 (by simp only [Actor.Apart, Option.mem_def]; grind), ?_⟩
    simpa only [doughnuts.nodup_iff, doughnuts.mem_iff, actors.mem_iff] using tidy.2
  all_goals simp only [World.Tidy, pairwise_cons, nodup_cons, forall_mem_cons, Actor.Apart, Option.mem_def,
    Actor.load_mk,
    Option.map_some, Option.map_none, Option.some.injEq, forall_eq', reduceCtorEq, false_imp_iff, implies_true] at tidy ⊢
  case carry role c o d _ _ _ stands _ _ _ _ =>
    have next : @LE.le Nat _ 67 (Cell.go c d) := large _ (by
      revert stands; unfold footing; cases rules.isModel && role == .player && d == o <;> simp +contextual)
    have := (go_inj next (a := o) (d := o)).1
    rw [← go_comm tidy.2.2.2.1.1] at this ⊢
    grind
  all_goals grind

/-- A property that the small moves keep. -/
structure Stable (rules : Rules) (b : Board) (P : World → Prop) : Prop where
  tidy : ∀ {w}, P w → w.Tidy
  move : ∀ {w w'}, P w → Move rules b w w' → P w'

theorem has_moles (part : Mole → Cells) (moles c) : (union part moles).has c = moles.any fun m => (part m).has c := by
  induction moles <;> simp [union, *]

theorem Mole.has_load {m : Mole} {c} : m.load.has c = true ↔ m.actor.load = some c := by
  obtain ⟨_, _, _ | _⟩ := m <;> simp [load, actor, Actor.load]

theorem State.has_occupied {c} : s.occupied.has c = false ↔ c ∉ s.doughnuts ∧ ∀ a ∈ s.world.actors, a.cell ≠ c := by
  simp [occupied, lying, has_moles, world, actor, Mole.actor]; grind

theorem State.has_held {c} : s.held.has c = true ↔ ∃ a ∈ s.world.actors, a.load = some c := by
  simp only [held, Nat.lor_eq, Cells.has_union, Bool.or_eq_true, has_moles, any_eq_true, Mole.has_load, world]
  cases holding : s.holding <;> simp [actor, holding, front, -mem_map, Actor.load_mk] <;> grind

theorem free_of_firstStep {here free goals d} (h : firstStep here free goals = some d) : free.has (here.go d) = true := by
  suffices ∀ {stop c} most reached, (flood free stop most reached).has c = true → reached.has c = true ∨ free.has c = true from
    (this _ _ (find?_some h :)).elim (by simp) id
  intro stop c most reached
  fun_induction flood free stop most reached
  case case3 more _ ih => exact fun h => (ih h).elim (by simp [more]; grind only) .inr
  all_goals exact .inl

def Actor.lose (c : Nat) (a : Actor) : Actor := if a.load = some c then { a with holds := none } else a

theorem State.world_wrest (c) : (s.wrest c).world = ⟨s.world.actors.map (·.lose c), s.doughnuts⟩ := by
  simp only [world, wrest, map_cons, map_map, World.mk.injEq, cons.injEq, and_true]
  refine ⟨?_, map_congr_left fun m _ => ?_⟩
  · cases holding : s.holding <;> simp [actor, Actor.lose, Actor.load, holding, front]
    split <;> simp [*]
  · simp only [Function.comp, Actor.lose, ← Mole.has_load]
    cases m.load.has c <;> rfl

theorem State.mole_first {i m} (h : s.moles[i]? = some m) :
    ∃ rest, s.world.actors ~ m.actor :: rest ∧ ∀ m', s.actor :: (s.moles.set i m').map (·.actor) ~ m'.actor :: rest := by
  obtain ⟨below, rfl⟩ := List.getElem?_eq_some_iff.mp h
  have all (m' : Mole) : s.actor :: (s.moles.set i m').map (·.actor) ~
      m'.actor :: s.actor :: (s.moles.take i ++ s.moles.drop (i + 1)).map (·.actor) := by
    rw [set_eq_take_append_cons_drop, if_pos below]
    exact ((perm_middle.map _).cons _).trans (.swap ..)
  exact ⟨_, by have same := all s.moles[i]; rwa [set_getElem_self below] at same, all⟩

namespace Stable
variable {P : World → Prop} (stable : Stable rules b P)
include stable

theorem actors {x y ds} (h : P ⟨x, ds⟩) (perm : x ~ y) : P ⟨y, ds⟩ := stable.move h (.reorder perm .rfl)

theorem walk {role c d rest} (h : P s.world) (first : s.world.actors ~ ⟨role, c, none⟩ :: rest)
    (free : (b.walkable.minus s.occupied).has (Cell.go c d) = true) : P ⟨⟨role, Cell.go c d, none⟩ :: rest, s.doughnuts⟩ := by
  simp only [Cells.has_minus, Bool.and_eq_true, Bool.not_eq_true', State.has_occupied, first.mem_iff, forall_mem_cons] at free
  exact stable.move (stable.actors h first) (.walk free.1 free.2.2.2 free.2.1)

theorem carry {role c o d rest} {ground : Cells} (h : P s.world) (first : s.world.actors ~ ⟨role, c, some o⟩ :: rest)
    (away : (role.zone b).has (Cell.go c o) = false) (fit : (fits b s ground c o).has (Cell.go c d) = true)
    (stands : 67 ≤ c → ground.has (Cell.go c d) = true → (footing rules b role o d).has (Cell.go c d) = true)
    (border : ∀ x : Nat, (footing rules b role o d).has x = true → 67 ≤ x) :
    P ⟨⟨role, Cell.go c d, some o⟩ :: rest, (s.moveDoughnut (Cell.go c o) d).doughnuts⟩ := by
  replace h := stable.actors h first
  have ⟨large, _, real⟩ := (stable.tidy h).2.2.2 _ mem_cons_self
  obtain ⟨ds, perm⟩ : ∃ ds, s.doughnuts ~ Cell.go c o :: ds := ⟨_, perm_cons_erase (real _ rfl)⟩
  replace h := stable.move h (.reorder (w' := ⟨_, Cell.go c o :: ds⟩) .rfl perm)
  obtain ⟨apart, distinct, -, placed⟩ := stable.tidy h
  simp only [pairwise_cons, nodup_cons, forall_mem_cons, Actor.Apart] at apart distinct placed
  simp only [fits, Nat.land_eq, Cells.has_inter, Bool.and_eq_true] at fit
  replace stands := stands large (by simp at fit; exact fit.1.1)
  rw [Cells.has_go_eq _ _ (Nat.le_of_lt (border _ stands)), Dir.opposite_opposite, ← go_comm large] at fit
  have clear (x) (h : (s.occupied.minus (Cells.only c ∪ Cells.only (Cell.go c o))).has x = false) :
      x ∉ ds ∧ ∀ a ∈ rest, a.cell ≠ x := by
    have := @State.has_occupied s x
    simp only [first.mem_iff, perm.mem_iff] at this
    simp at h; clear fit stands border real; grind
  generalize s.occupied.minus _ = others at fit clear
  simp only [Cells.has_minus, Bool.and_eq_true, Bool.not_eq_true'] at fit
  have one := clear _ fit.1.2
  have two := clear _ fit.2.2
  refine stable.move (stable.move h (.carry away stands fit.2.1 (fun a member => ⟨one.2 a member, two.2 a member⟩) one.1 two.1))
    (.reorder .rfl (.symm ((perm.map _).trans (.of_eq ?_))))
  simpa using (map_congr_left fun x member => by simp [ne_of_mem_of_not_mem member distinct.1]).trans ds.map_id'

/-- Whoever holds the doughnut on `c` lets go. -/
theorem lose {taker rest ds c} (h : P ⟨taker :: rest, ds⟩)
    (robs : ∀ a ∈ rest, a.load = some c → taker.Threatens a c) : P ⟨taker :: rest.map (·.lose c), ds⟩ := by
  suffices ∀ done, P ⟨taker :: (done ++ rest), ds⟩ → P ⟨taker :: (done ++ rest.map (·.lose c)), ds⟩ from this [] h
  clear h
  induction rest with
  | nil => exact fun _ => id
  | cons a rest ih =>
    intro done h
    have perm (a) : taker :: (done ++ a :: rest) ~ a :: taker :: (done ++ rest) := (perm_middle.cons _).trans (.swap ..)
    suffices P ⟨taker :: (done ++ a.lose c :: rest), ds⟩ by
      simpa using ih (fun a member => robs a (mem_cons_of_mem _ member)) (done ++ [a.lose c]) (by simpa)
    unfold Actor.lose; split
    case isFalse => exact h
    next load =>
    have threat := robs a mem_cons_self load
    obtain ⟨role, here, _ | o⟩ := a <;> cases load
    exact stable.actors (stable.move (stable.actors h (perm _)) (.release (.inr (.inr ⟨_, mem_cons_self, threat⟩)))) (perm _).symm

theorem snatch {role c o rest ds} (h : P ⟨⟨role, c, none⟩ :: rest, ds⟩) (there : Cell.go c o ∈ ds)
    (away : (role.zone b).has (Cell.go c o) = false)
    (robs : ∀ a ∈ rest, a.load = some (Cell.go c o) → role = .player ∨ (role = .thief ∧ a.role ≠ .thief)) :
    P ⟨⟨role, c, some o⟩ :: rest.map (·.lose (Cell.go c o)), ds⟩ :=
  stable.move (stable.lose h fun a member load => ⟨rfl, o, .inl ⟨rfl, robs a member load⟩⟩)
    (.take there away (forall_mem_map.mpr fun a _ => by unfold Actor.lose; split; nofun; assumption))

theorem knock {c facing ds} (moles : List Mole) (done : List Actor)
    (h : P ⟨⟨.player, c, none⟩ :: (done ++ moles.map (·.actor)), ds⟩) :
    P ⟨⟨.player, c, none⟩ :: (done ++ (moles.filter fun m => !(m.thief && m.cell ≡ Cell.go c facing)).map (·.actor)), ds⟩ := by
  induction moles generalizing done with
  | nil => exact h
  | cons m later ih =>
    cases hit : m.thief && m.cell ≡ Cell.go c facing <;> simp only [filter_cons, hit]
    · simpa using ih (done ++ [m.actor]) (by simpa using h)
    replace h := stable.actors h ((perm_middle.cons _).trans (.swap ..))
    obtain ⟨thief, here, holds⟩ := m
    obtain ⟨rfl, rfl⟩ : thief = true ∧ here = Cell.go c facing := by simpa using hit
    refine ih done (stable.move (w := ⟨⟨.thief, Cell.go c facing, none⟩ :: _, _⟩) ?_ .vanish)
    cases holds
    · exact h
    · exact stable.move h (.release (.inr (.inr ⟨_, mem_cons_self, rfl, facing, .inr ⟨rfl, rfl, rfl⟩⟩)))

variable (border : Cells.onMap (b.walkable ∪ b.carryable) = true)
include border

omit stable in
theorem _root_.Wa30.large_of_footing {role o d} (x : Nat) (h : (footing rules b role o d).has x = true) : 67 ≤ x :=
  Cells.large_of_onMap border (by
    revert h; unfold footing; cases rules.isModel && role == .player && d == o <;> simp +contextual)

theorem movePlayer (h : P s.world) (a) : P (movePlayer rules b s a).world := by
  obtain ⟨c, facing, _ | _, ds, moles⟩ := s <;> cases a <;>
    simp only [Wa30.movePlayer, Wa30.walk, drag, press, cond_true, cond_false, Bool.cond_eq_ite (Cells.has ..)]
  · split
    · exact (stable.walk h .rfl ‹_› :)
    · exact h
  · split
    next there =>
      have := congrArg (·.actors.tail) (@State.world_wrest ⟨c, facing, false, ds, moles⟩ (Cell.go c facing))
      simp only [State.world, map_cons, tail_cons, State.front] at this ⊢
      rw [this]
      exact stable.snatch (c := c) (o := facing) (ds := ds) h (by simpa [State.lying, State.front] using there)
        (by simp [Role.zone]) fun _ _ _ => .inl rfl
    · exact stable.knock moles [] h
  next d =>
    split
    next fit =>
      refine stable.carry (s := ⟨c, facing, true, ds, moles⟩) h .rfl (by simp [Role.zone]) fit (fun large => ?_) (large_of_footing border)
      have := (go_inj large (a := facing) (d := d)).2
      dsimp only [State.moveDoughnut]
      cases rules <;> simp [footing, Rules.isModel, State.front]
      exact Or.imp_right fun h => by simpa [this h.2] using h.1
    · exact h
  · exact stable.move h (.release (.inl rfl))

theorem moveMoles (h : P s.world) (turns skips) : P (moveMoles rules b turns skips s).world := by
  induction turns generalizing skips s with
  | nil => exact h
  | cons i later ih =>
    simp only [Wa30.moveMoles, Bool.cond_eq_ite]
    split
    · exact h
    next m found =>
    obtain ⟨rest, first, set⟩ := State.mole_first found
    have zone : m.actor.role.zone b = m.zone b := by obtain ⟨_ | _, _, _⟩ := m <;> rfl
    have ahead := stable.actors h first
    split
    · exact ih h _
    obtain ⟨thief, c, _ | o⟩ := m <;> dsimp only
    case some =>
      refine ih ?_ _
      simp only [Wa30.carry, Bool.cond_eq_ite (Cells.has ..), ← zone]
      split
      next home =>
        have dropped := stable.actors (stable.move ahead (.release (.inr (.inl home)))) (set ⟨thief, c, none⟩).symm
        cases rules
        · exact dropped
        · exact stable.move dropped (.reorder .rfl (perm_append_comm.trans (filter_append_perm ..)).symm)
      next away =>
      split
      next d step =>
        exact stable.actors (stable.carry h first (Bool.eq_false_iff.mpr away) (free_of_firstStep step)
          (by simp +contextual [footing]) (large_of_footing border)) (set ⟨thief, Cell.go c d, some o⟩).symm
      · exact h
    split <;> refine ih ?_ _
    · unfold seek; split
      next d step => exact stable.actors (stable.walk (s := s) h first (free_of_firstStep step)) (set ⟨thief, Cell.go c d, none⟩).symm
      · exact h
    next x picked =>
    simp only [pick, Bool.cond_eq_ite (_ ≡ _)] at picked
    split at picked
    · cases picked
    have near := find?_some picked
    simp only [wanted, State.lying, Nat.land_eq, Nat.lor_eq, Cells.has_inter, Cells.has_minus, Cells.has_union, Cells.has_of_eq,
      Bool.and_eq_true, Bool.not_eq_true', Bool.or_eq_false_iff, decide_eq_true_eq] at near
    obtain ⟨⟨there, away, unguarded⟩, beside⟩ := near
    have large := Nat.le_of_lt ((stable.tidy h).2.2.1 x there)
    obtain ⟨o, toward, rfl⟩ : ∃ o, towards c (.only x) = some o ∧ Cell.go c o = x := by
      cases toward : towards c (.only x)
      case some o => exact ⟨o, rfl, (by simpa using find?_some toward : x = _).symm⟩
      have far (d) (same : c = Cell.go x d) : False :=
        find?_eq_none.mp toward d.opposite (by cases d <;> simp [Dir.opposite]) (by simp [same, Cell.go_back large])
      simp [Cells.beside, Cells.has_go_eq _ _ large, mt (far _) id] at beside
    have taken := stable.snatch ahead there (zone ▸ away) fun a member load => by
      have inside := first.mem_iff.mpr (mem_cons_of_mem _ member)
      cases thief
      · exact absurd (State.has_held.mpr ⟨a, inside, load⟩) (Bool.eq_false_iff.mp unguarded)
      refine .inr ⟨rfl, fun role => ?_⟩
      obtain rfl | mole := mem_cons.mp inside
      · cases role
      obtain ⟨other, listed, rfl⟩ := mem_map.mp mole
      have := any_eq_false.mp ((has_moles ..).symm.trans unguarded) other listed
      cases team : other.thief <;> simp [Mole.actor, team, Mole.has_load.mpr load] at role this
    obtain ⟨others, again, set⟩ := @State.mole_first (s.wrest (Cell.go c o)) i ⟨thief, c, none⟩
      (by simp [State.wrest, found, Mole.load])
    rw [State.world_wrest] at again
    rw [toward]
    exact stable.actors taken ((((first.map _).symm.trans again).cons_inv.cons _).trans (set ⟨thief, c, some o⟩).symm)

theorem turn (h : P s.world) (a) : P (turn rules b s a).world := stable.moveMoles border (stable.movePlayer border h a) ..

end Stable
end Wa30
