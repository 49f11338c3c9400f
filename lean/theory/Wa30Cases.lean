import Cases
import Wa30Moves
import Wa30Things

/-! ## Cases of wa30

A case tells where there may be an agent of each role with each grip, where a doughnut may lie, and
where there surely is one. Any agent may move at any time. -/

namespace Wa30
open List Cells

/-- What all cases share. At least `crowd` of the doughnuts are in `region`. A doughnut that enters a
`kept` cell makes for another case. -/
structure Census where
  (helpers thieves doughnuts crowd : Nat)
  (region kept : Cells)

def Census.Holds (census : Census) (w : World) : Prop :=
  w.Tidy ∧ w.actors.countP (·.role == .helper) = census.helpers ∧ w.actors.countP (·.role == .thief) ≤ census.thieves ∧
    w.doughnuts.length = census.doughnuts ∧ census.crowd ≤ w.doughnuts.countP census.region.has

/-- Cells for each grip. -/
structure Grips where
  (up down left right empty : Cells)

structure Case where
  (sure lying : Cells)
  (player helpers thieves : Grips)

def Role.all : List Role := [.player, .helper, .thief]
def grips : List (Option Dir) := none :: Dir.all.map some

@[simp] theorem Role.mem_all (role : Role) : role ∈ all := by cases role <;> decide
@[simp] theorem mem_grips (holds) : holds ∈ grips := by cases holds <;> simp [grips]

namespace Case
variable (rules : Rules) (b : Board) (census : Census) (c : Case)

def spots (role : Role) (holds : Option Dir) : Cells :=
  let grips := match role with | .player => c.player | .helper => c.helpers | .thief => c.thieves
  match holds with
  | some .up => grips.up | some .down => grips.down | some .left => grips.left | some .right => grips.right
  | none => grips.empty

def Places (w : World) : Prop :=
  (∀ a ∈ w.actors, (c.spots a.role a.holds).has a.cell = true) ∧ (∀ x ∈ c.sure.toList, x ∈ w.doughnuts) ∧
    ∀ x ∈ w.doughnuts, c.lying.has x = true ∨ ∃ a ∈ w.actors, a.load = some x

def Covers (w : World) : Prop := census.Holds w ∧ c.Places w

instance {w} : Decidable (c.Covers census w) := by unfold Covers Census.Holds Places; infer_instance

def walks (role : Role) (d : Dir) : Bool :=
  within (c.spots role none ∩ (b.walkable.minus c.sure).before d) ((c.spots role none).before d)

def takes (role : Role) (o : Dir) : Bool :=
  within (c.spots role none ∩ (c.lying.minus (role.zone b)).before o) (c.spots role o)

/-- The holders that may come to have empty hands. -/
def releasers (role : Role) (o : Dir) : Cells :=
  let player := (c.spots .player none).beside
  c.spots role o ∩ match role with
    | .player => c.spots role o
    | .helper => before (b.containers ∪ player ∪ (c.spots .thief none).beside) o
    | .thief => before (b.nests ∪ player) o ∪ player

def releases (role : Role) (o : Dir) : Bool :=
  (c.releasers b role o).within (c.spots role none ∩ c.lying.before o)

def carriers (role : Role) (o d : Dir) : Cells :=
  (c.spots role o).minus ((role.zone b).before o)
    ∩ ((footing rules b role o d).minus (bif d == o then 0 else c.sure)).before d
    ∩ ((b.carryable.minus c.sure).before d).before o

/-- Whether `next` has a place for all that stays when a doughnut is carried from `load` to `target`. -/
def leaves (next : Case) (carrier : Role) (load target : Cell) : Bool :=
  let taken := only load ∪ only target
  (c.lying.minus taken).within next.lying && Role.all.all fun role =>
    (carrier == .player && role == .player) || grips.all fun holds =>
      ((c.spots role holds).minus (taken ∪ holds.elim 0 (before taken))).within (next.spots role holds)

def carries (cases : List Case) (role : Role) (o d : Dir) : Bool :=
  let movers := c.carriers rules b role o d
  let changers : Cells := movers ∩ before (c.sure ∪ census.kept.before d) o
  movers ≡ 0 ||
    (within (movers ∩ census.region.before o) ((census.region.before d).before o)
      && (movers.minus changers).within ((c.spots role o).before d)
      && changers.toList.all fun here =>
        let load := here.go o
        let sure := c.sure.minus (only load) ∪ census.kept ∩ only (load.go d)
        cases.any fun next =>
          next.sure ≡ sure && (next.spots role o).has (here.go d) && c.leaves next role load (load.go d))

def mayWin : Bool :=
  let homes := b.containers ∩ c.lying
  c.sure.within homes && Nat.ble census.crowd (toList (homes ∩ census.region)).length

def leadsOn (cases : List Case) : Bool :=
  onMap (b.walkable ∪ b.carryable) && !c.mayWin b census && Role.all.all fun role => Dir.all.all fun o =>
    c.walks b role o && c.takes b role o && c.releases b role o
      && (c.spots role o ≡ 0 || Dir.all.all (c.carries rules b census cases role o))

def carried : Cells := (Role.all.flatMap fun role => Dir.all.map fun (o : Dir) => (c.spots role o).go o).foldr (· ∪ ·) 0

def doughnutBoxes (cells : Cells) : List Box :=
  [{ place := .among (c.lying ∩ cells), flag := false }, { place := .among (c.carried ∩ cells), flag := true }]

def actorBoxes (role : Role) : List Box :=
  grips.map fun holds => ⟨.among (c.spots role holds), holds.isSome, bif role == .player then holds else none⟩

def outline : Outline :=
  let loose := minus (c.lying ∪ c.carried) c.sure
  let most := census.doughnuts - c.sure.toList.length
  let least := census.crowd - c.sure.toList.countP census.region.has
  ⟨.player, 1, 1, c.actorBoxes .player⟩ ::
    (c.sure.toList.map (fun x => ⟨.doughnut, 1, 1, c.doughnutBoxes (only x)⟩)
      ++ ([⟨.doughnut, least, most, c.doughnutBoxes (loose ∩ census.region)⟩]
        ++ [⟨.doughnut, 0, most - least, c.doughnutBoxes (loose.minus census.region)⟩])
      ++ ([⟨.thief, 0, census.thieves, c.actorBoxes .thief⟩] ++ [⟨.helper, census.helpers, census.helpers, c.actorBoxes .helper⟩]))

variable {rules b census c} {w w' : World} {s : State} {cases : List Case}

theorem Covers.carry {role x o d rest ds} (member : c ∈ cases) (checked : c.carries rules b census cases role o d = true)
    (h : c.Covers census ⟨⟨role, x, some o⟩ :: rest, Cell.go x o :: ds⟩) (mover : (c.carriers rules b role o d).has x = true)
    (tidy : World.Tidy ⟨⟨role, Cell.go x d, some o⟩ :: rest, Cell.go (Cell.go x o) d :: ds⟩) :
    ∃ next ∈ cases, next.Covers census ⟨⟨role, Cell.go x d, some o⟩ :: rest, Cell.go (Cell.go x o) d :: ds⟩ := by
  obtain ⟨⟨before, helpers, thieves, length, crowd⟩, actors, sure, lying⟩ := h
  have large : 67 ≤ x := (before.2.2.2 _ mem_cons_self).1
  have loadLarge := Nat.le_of_lt (before.2.2.1 _ mem_cons_self)
  simp only [carries, Bool.or_eq_true, Bool.and_eq_true, Nat.beq_eq, all_eq_true, mem_toList] at checked
  obtain ⟨⟨stays, bulk⟩, single⟩ := checked.resolve_left fun none => by simp [none] at mover
  replace stays := @has_of_within _ _ stays x
  replace bulk := @has_of_within _ _ bulk x
  replace single := single x
  simp only [Nat.land_eq, Nat.lor_eq, has_inter, has_minus, mover, Bool.true_and, has_before _ _ (Nat.le_of_lt large)] at stays bulk single
  rw [has_union] at bulk single
  simp only [has_before _ _ loadLarge] at stays bulk single
  have holds : census.Holds ⟨⟨role, Cell.go x d, some o⟩ :: rest, Cell.go (Cell.go x o) d :: ds⟩ :=
    ⟨tidy, by simpa only [countP_cons] using helpers, by simpa only [countP_cons] using thieves, length, by
      simp only [countP_cons] at crowd ⊢; grind only⟩
  simp only [World.Tidy, pairwise_cons, nodup_cons, forall_mem_cons, Actor.Apart, Actor.load_mk, Option.map_some, Option.mem_def,
    Option.some.injEq, forall_eq', ← go_comm large o d] at before tidy
  simp only [Covers, holds, true_and, Places, forall_mem_cons, mem_toList] at actors sure lying ⊢
  simp only [mem_cons, exists_eq_or_imp, Actor.load_mk, Option.map_some, Option.some.injEq, ← go_comm large o d, true_or, or_true,
    true_and] at sure lying before tidy ⊢
  clear checked holds helpers thieves crowd length stays mover
  cases changes : c.sure.has (Cell.go x o) || census.kept.has (Cell.go (Cell.go x o) d)
  · clear single tidy
    exact ⟨c, member, ⟨bulk (by simp only [changes]; rfl), actors.2⟩, by grind only, by grind only⟩
  obtain ⟨next, listed, fits⟩ := any_eq_true.mp (single changes)
  clear single bulk
  simp only [leaves, Bool.and_eq_true, Bool.or_eq_true, Nat.beq_eq, all_eq_true, Role.mem_all, mem_grips, true_imp_iff, beq_iff_eq] at fits
  obtain ⟨⟨same, placed⟩, lies, others⟩ := fits
  refine ⟨next, listed, ⟨placed, fun a inside => ?_⟩, by clear others; simp [same]; grind only, fun y inside => ?_⟩
  · refine has_of_within ((others a.role).resolve_left (fun both => (before.1.1 a inside).2.2 both.1 both.2) a.holds) ?_
    have old := before.2.2.2.2 a inside
    have new := tidy.2.2.2.2 a inside
    have one := (before.1.1 a inside).2.1
    have two := (tidy.1.1 a inside).2.1
    have there := actors.2 a inside
    clear others before tidy lying sure actors
    obtain ⟨_, cell, _ | _⟩ := a <;> simp [there, Actor.load_mk, has_before _ _ (Nat.le_of_lt old.1)] at one two ⊢ <;> grind only
  · have := @has_of_within _ _ lies y
    clear others
    simp at this; grind only

theorem Covers.move (leads : c.leadsOn rules b census cases = true) (member : c ∈ cases) (h : c.Covers census w)
    (move : Move rules b w w') : ∃ next ∈ cases, next.Covers census w' := by
  simp only [leadsOn, Bool.and_eq_true, all_eq_true, Role.mem_all, Dir.mem_all, true_imp_iff] at leads
  have tidy := move.tidy leads.1.1 h.1.1
  replace leads := leads.2
  have ⟨⟨before, counts⟩, actors, sure, lying⟩ := h
  simp only [mem_toList] at sure
  cases move
  case reorder one two =>
    exact ⟨c, member, by simpa only [Covers, Census.Holds, tidy, before, Places, one.countP_eq, two.countP_eq, two.length_eq,
      one.mem_iff, two.mem_iff] using h⟩
  case vanish =>
    refine ⟨c, member, ⟨tidy, ?_⟩, fun a inside => actors a (mem_cons_of_mem _ inside), h.2.2.1, by simpa [Actor.load_mk] using lying⟩
    simp at counts ⊢; omega
  all_goals
    have large := (before.2.2.2 _ mem_cons_self).1
    have here := actors _ mem_cons_self
    have others := fun a inside => actors a (mem_cons_of_mem _ inside)
    dsimp only at large here
  case carry role x o d rest ds away stands ground _ free room =>
    refine Covers.carry (rules := rules) (b := b) member (all_eq_true.mp ((Bool.or_eq_true_iff.mp (leads role o).2).resolve_left
      fun none => by simp [Nat.eq_of_beq_eq_true none] at here) d (by simp)) h ?_ tidy
    have loadLarge := before.2.2.1 _ mem_cons_self
    have one := sure (Cell.go x d); have two := sure (Cell.go (Cell.go x o) d)
    have := (go_inj large (a := d) (d := o)).2; have := (go_inj loadLarge (a := d) (d := d)).1
    simp [carriers, has_before _ _ (Nat.le_of_lt large), has_before _ _ (Nat.le_of_lt loadLarge), here, away, stands, ground]
    clear leads others actors lying sure counts
    cases same : d == o <;> simp at same one two ⊢ <;> grind only
  all_goals refine ⟨c, member, ⟨tidy, by simpa only [countP_cons] using counts⟩, forall_mem_cons.mpr ⟨?_, others⟩, h.2.2.1, ?_⟩
  case walk.refine_1 role x d _ _ ground _ free =>
    have := @has_of_within _ _ (leads role d).1.1.1 x
    simpa [has_before _ _ (Nat.le_of_lt large), here, ground, mt (sure _) free] using this
  case walk.refine_2 => simpa [Actor.load_mk] using lying
  case take.refine_1 role x o _ _ there away unheld =>
    have lies := (lying _ there).resolve_right (by simpa [Actor.load_mk] using unheld)
    exact has_of_within (leads role o).1.1.2 (by simp [has_before _ _ (Nat.le_of_lt large), here, away, lies])
  case take.refine_2 => exact fun y inside => (lying y inside).imp_right (by simp +contextual [Actor.load_mk])
  all_goals
    rename_i role x o rest ds why
    have loadLarge := before.2.2.1 _ ((before.2.2.2 _ mem_cons_self).2.2 _ rfl)
    have released := @has_of_within _ _ (leads role o).1.2 x (by
      obtain rfl | home | ⟨other, inside, empty, d, threat⟩ := why
      · simpa [releasers] using here
      · cases role <;> simp only [Role.zone, has_zero, Bool.false_eq_true] at home <;>
          simp [releasers, has_before _ _ (Nat.le_of_lt large), here, home]
      have near {y : Nat} (same : Cell.go other.cell d = y) (big : 67 ≤ y) : (c.spots other.role none).beside.has y = true :=
        same ▸ beside_of_go ((has_go _ (Nat.le_of_lt (before.2.2.2 _ (mem_cons_of_mem _ inside)).1) (same ▸ Nat.le_of_lt big)).trans
          (empty ▸ others _ inside))
      have one := (near · loadLarge); have two := (near · large)
      clear leads others actors lying sure counts near
      cases role <;> simp [releasers, has_before _ _ (Nat.le_of_lt large), here] <;> grind only)
    simp only [Nat.land_eq, has_inter, Bool.and_eq_true, has_before _ _ (Nat.le_of_lt large)] at released
  · exact released.1
  · intro y inside
    have := lying y inside
    clear leads others actors lying sure counts
    simp [Actor.load_mk] at this ⊢; grind only

theorem Covers.playing (h : c.Covers census s.world) (safe : c.mayWin b census = false) : isWon b s = false := by
  obtain ⟨⟨tidy, -, -, -, crowd⟩, -, sure, lying⟩ := h
  refine Bool.eq_false_iff.mpr fun won => Bool.eq_false_iff.mp safe ?_
  simp only [isWon, Bool.and_eq_true, Nat.beq_eq, eq_zero_iff] at won
  have home (x) (member : x ∈ s.doughnuts) : b.containers.has x = true ∧ c.lying.has x = true :=
    ⟨by simpa [State.lying, member] using won.1 x, (lying x member).resolve_right fun h => by simpa [won.2] using State.has_held.mpr h⟩
  simp only [mayWin, within, Bool.and_eq_true, Nat.beq_eq, Nat.ble_eq]
  refine ⟨ext fun x => by simpa using fun has => home x (sure x (mem_toList.mpr has)), Nat.le_trans crowd ?_⟩
  rw [countP_eq_length_filter]
  exact length_le (tidy.2.1.filter _) fun x member => by simpa [(mem_filter.mp member).2] using home x (mem_filter.mp member).1

theorem Covers.shows (h : c.Covers census s.world) : (c.outline census).Shows s.things := by
  obtain ⟨⟨tidy, helpers, thieves, length, crowd⟩, actors, sure, lying⟩ := h
  have known (x) (member : x ∈ s.doughnuts) : (bif s.held.has x then c.carried else c.lying : Cells).has x = true := by
    cases held : s.held.has x
    · exact (lying x member).resolve_right fun h => by simp [State.has_held.mpr h] at held
    obtain ⟨⟨role, cell, _ | o⟩, inside, load⟩ := State.has_held.mp held <;> cases load
    have := (has_go _ (Nat.le_of_lt (tidy.2.2.2 _ inside).1) (Nat.le_of_lt (tidy.2.2.1 _ member))).trans (actors _ inside)
    have any (sets : List Cells) (y) : has (sets.foldr (· ∪ ·) 0) y = sets.any (·.has y) := by
      induction sets with
      | nil => exact has_zero y
      | cons _ _ ih => exact (has_union ..).trans (congrArg _ ih)
    exact (any ..).trans (any_eq_true.mpr ⟨_, mem_flatMap.mpr ⟨role, by simp, mem_map_of_mem (Dir.mem_all o)⟩, this⟩)
  have boxed {least most} {cells : Cells} {x} (member : x ∈ s.doughnuts) (inside : cells.has x = true) :
      (Part.mk .doughnut least most (c.doughnutBoxes cells)).Allows { kind := .doughnut, cell := x, flag := s.held.has x } := by
    have := known x member
    cases held : s.held.has x <;> simp only [held, cond_true, cond_false] at this <;>
      simp [Part.Allows, doughnutBoxes, Box.Has, Place.Has, this, inside]
  have loose (x) (member : x ∈ s.doughnuts) : c.lying.has x = true ∨ c.carried.has x = true := by
    have := known x member; cases held : s.held.has x <;> simp only [held] at this; exact .inl this; exact .inr this
  have mole (m) (member : m ∈ s.moles) : ∃ box ∈ c.actorBoxes m.actor.role, box.Has m.thing :=
    ⟨_, mem_map_of_mem (mem_grips m.holds), actors _ (mem_cons_of_mem _ (mem_map_of_mem member)), by simp [Mole.thing],
      by cases team : m.thief <;> simp [Mole.actor, team]; all_goals nofun⟩
  have perm : c.sure.toList ~ s.doughnuts.filter c.sure.has :=
    (perm_ext_iff_of_nodup (nodup_toList _) (tidy.2.1.filter _)).mpr (by simpa using sure)
  have sizes :
      let loose := s.doughnuts.filter (!c.sure.has ·)
      census.crowd - c.sure.toList.countP census.region.has ≤ loose.countP census.region.has ∧
        loose.countP census.region.has + loose.countP (!census.region.has ·) = census.doughnuts - c.sure.toList.length := by
    dsimp only
    have all := perm.append_right _ |>.trans (filter_append_perm c.sure.has s.doughnuts)
    have one := all.length_eq.trans length
    have two : census.crowd ≤ _ := Nat.le_trans crowd (Nat.le_of_eq (all.countP_eq _).symm)
    have three := (filter_append_perm census.region.has (s.doughnuts.filter (!c.sure.has ·))).length_eq
    simp only [length_append, countP_append, ← countP_eq_length_filter (l := filter _ _)] at one two three
    omega
  dsimp only at sizes
  refine .cons ⟨rfl, _, mem_map_of_mem (mem_grips s.actor.holds), actors _ mem_cons_self, ?_⟩
    (.append (.split c.sure.has ?_ (.split census.region.has (.part ?_ ?_ ?_) (.part ?_ (Nat.zero_le _) ?_)))
      (.split (·.thief) (.part ?_ (Nat.zero_le _) ?_) (.part ?_ (Nat.le_of_eq ?_) (Nat.le_of_eq ?_))))
  · cases holding : s.holding <;> simp [State.actor, holding]
  · exact .perm (.each fun x member => by exact boxed (sure x member) (by simp)) (perm.map _)
  all_goals first
    | refine forall_mem_map.mpr fun x member => boxed (mem_filter.mp (mem_filter.mp member).1).1 ?_
      have := loose x; clear boxed known mole; simp at member ⊢; grind only
    | refine forall_mem_map.mpr fun m member => ?_
      have ⟨member, team⟩ := mem_filter.mp member
      have := mole m member
      cases thief : m.thief <;> simp only [thief, Mole.actor] at team this <;> cases team
      exact ⟨by simp [Mole.thing, thief], this⟩
    | simp only [length_map, ← countP_eq_length_filter (l := filter _ _)]; omega
    | have counts (role) (test : Bool → Bool)
          (same : ∀ thief : Bool, ((bif thief then Role.thief else .helper) == role) = test thief) (other : role ≠ .player) :
          s.world.actors.countP (·.role == role) = (s.moles.filter (test ·.thief)).length := by
        simp [State.world, State.actor, other.symm, Mole.actor, Function.comp_def, same, ← countP_eq_length_filter]
      rw [counts .helper (!·) (by decide) nofun] at helpers
      rw [counts .thief (·) (by decide) nofun] at thieves
      simp only [length_map, helpers, thieves]

end Case

def casework (rules : Rules) (b : Board) (census : Census) : Casework (game rules b) State.things Case where
  Covers c s := c.Covers census s.world
  covers c s := c.Covers census s.world
  covers_sound := of_decide_eq_true
  leadsOn := Case.leadsOn rules b census
  step {cases c s} closed member covers a := by
    have stable : Stable rules b fun w => ∃ c ∈ cases, c.Covers census w :=
      ⟨fun ⟨_, _, h⟩ => h.1.1, fun ⟨_, member, h⟩ => h.move (closed _ member) member⟩
    simp only [Case.leadsOn, Bool.and_eq_true, Bool.not_eq_true'] at closed
    have ⟨next, listed, covers⟩ := stable.turn (closed c member).1.1 ⟨c, member, covers⟩ a
    exact ⟨_, by simp only [game, step, covers.playing (closed _ listed).1.2, cond_false], next, listed, covers⟩
  outline := Case.outline census
  shows := Case.Covers.shows

end Wa30
