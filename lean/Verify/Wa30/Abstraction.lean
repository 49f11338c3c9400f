import Std.Data.HashMap
import Std.Data.HashSet
import Verify.Wa30.Moves

/-! ## A closed set of rough states

A key has the pieces that are surely there, and its cloud has all others that may be. Which pieces
go where is a hint that soundness does not rest on. A move is one agent's part of a turn. -/

namespace Wa30
open List Std

attribute [local irreducible] Bits.toCells Cells.members

def Bits.cells (w : Bits) : List Nat := w.toCells.members

theorem Bits.mem_cells {w : Bits} {c} : c ∈ w.cells ↔ w.has c = true :=
  Cells.mem_members.trans (Iff.of_eq (congrArg (· = true) (w.is_toCells c)))

structure Kept where
  /-- A doughnut on one of these is in the key, and so are these moles. -/
  cells : Bits
  moles : List Nat
  /-- The key counts the doughnuts in each zone. -/
  zone : Nat → Nat
  roster : List (Nat × Role)

/-- Without a kept mole, anyone may move at any time. -/
def Kept.timed (kept : Kept) : Bool := !kept.moles.isEmpty

/-- Whose move it is, and which team has just taken a doughnut. -/
abbrev Phase := Nat × Option Bool

def Kept.phase (kept : Kept) (turn : Nat) (skip : Option Bool) : Phase :=
  if kept.timed then (turn, skip) else (0, none)

structure Key where
  sure : List Piece
  /-- The doughnuts on these cells stay in the key wherever they go. -/
  tracked : List Nat
  zones : List Nat
  phase : Phase
  deriving DecidableEq, Hashable

abbrev Cloud := HashSet Piece

structure Move where
  key : Key
  /-- Who has moved. -/
  turn : Option Nat
  loose : List Piece

variable (g : Setting) (kept : Kept)

def Kept.keeps (tracked : List Nat) (p : Piece) : Bool :=
  p.load.any (fun c => kept.cells.has c || tracked.has c) ||
    match p with | .mole m => kept.moles.has m.number | _ => false

def Piece.loadsOf (pieces : List Piece) : Bits := .gather (·.load.getD 0) pieces .empty

def Piece.cellsOf (pieces : List Piece) : Bits := .gather (·.stand.getD 0) pieces (loadsOf pieces)

def Piece.wantedOf (role : Role) (pieces : List Piece) : Bits :=
  (Bits.gather (fun p => if p.yieldsTo role then p.load.getD 0 else 0) pieces .empty).minus (g.zone role)

namespace Key
variable (key : Key) (cloud : Cloud)

structure Stands (n : Node) : Prop where
  sure : ∀ p ∈ key.sure, n.Has p
  loose : ∀ p, n.Has p → p ∈ key.sure ∨ p ∈ cloud
  zones : key.zones ~ n.doughnuts.map kept.zone

/-- The places of a zone that has no more of them than doughnuts. -/
def full (places : List Nat) : List Nat :=
  places.filter fun c => places.countP (kept.zone · == kept.zone c) ≤ key.zones.count (kept.zone c)

def view : View :=
  let all := key.sure ++ cloud.toList
  let helpers : Range := ⟨Piece.wantedOf g .helper key.sure, Piece.wantedOf g .helper all⟩
  let thieves : Range := ⟨Piece.wantedOf g .first key.sure, Piece.wantedOf g .first all⟩
  { full := key.full kept (Piece.loadsOf all).cells
    sure := key.sure, possible := fun p => cloud.contains p || key.sure.contains p, roster := kept.roster
    crowd := ⟨Piece.cellsOf key.sure, Piece.cellsOf all⟩
    wanted := fun thief => bif thief then thieves else helpers }

def apply (full : List Nat) (turn : Option Nat) (phase : Phase) (change : Change) : Option Move :=
  let rest := key.sure.filter (!change.gone.contains ·)
  if change.source != change.target && full.has change.target then none else
  if change.come.any fun p => rest.any p.clashes then none else
  let tracked := (key.tracked.moved change.source change.target).sorted
  let sure := (rest ++ change.come.filter (kept.keeps tracked)).mergeSort (hash · ≤ hash ·)
  let zones := ((kept.zone change.target :: key.zones).erase (kept.zone change.source)).sorted
  some ⟨⟨sure, tracked, zones, phase⟩, turn, change.come.filter (!kept.keeps tracked ·)⟩

def movesOf (v : View) (actor : Piece) : List Move :=
  if kept.timed && actor.turn != some key.phase.1 then [] else
  let play (turn skip) := filterMap (key.apply kept v.full (some turn) (kept.phase (turn + 1) skip))
  match actor with
  | .lying _ => []
  | .player c facing holding => play 0 none (v.playerChanges g c facing holding)
  | .mole m =>
    if key.phase.2 = some m.role.thief then play (m.number + 1) key.phase.2 [View.stay m]
    else play (m.number + 1) key.phase.2 (v.moleChanges g m false)
      ++ play (m.number + 1) (some m.role.thief) (v.moleChanges g m true)

/-- The turn passes over a mole that may be knocked out, and after the last one back to the player. -/
def passes : List Move :=
  if key.phase.1 = 0 || key.sure.any (·.turn == some key.phase.1) then []
  else [⟨{ key with phase :=
    if kept.roster.all (·.1 + 1 < key.phase.1) then (0, none) else (key.phase.1 + 1, key.phase.2) }, none, []⟩]

def moves : List Move :=
  let v := key.view g kept cloud
  key.passes kept ++ (key.sure ++ cloud.toList).flatMap (key.movesOf g kept v)

/-- Whether a loose piece can still be there after a move by someone else. -/
def admits (turn : Option Nat) (p : Piece) : Bool :=
  !(p.turn.isSome && p.turn == turn) && !key.sure.any p.clashes && !key.sure.contains p && p.load.all fun c =>
    let loads := c :: key.sure.filterMap (·.load)
    loads.countP (kept.zone · == kept.zone c) ≤ key.zones.count (kept.zone c) || !decide loads.Nodup

def mayWin : Bool :=
  let homes := g.containers.cells.filter fun c => cloud.contains (.lying c) || key.sure.contains (.lying c)
  key.sure.all (fun p => p.load.all fun c => p == .lying c && g.containers.has c)
    && key.zones.all fun zone => key.zones.count zone ≤ homes.countP (kept.zone · == zone)

end Key

abbrev Clouds := HashMap Key Cloud

def Move.targets (moves : List Move) : List (Key × Option Nat) := (moves.map fun m => (m.key, m.turn)).eraseDups

def Clouds.closed (mayFail : Key → Cloud → Bool) (clouds : Clouds) : Bool :=
  clouds.toList.all fun (key, cloud) =>
    let moves := key.moves g kept cloud
    (key.phase.1 != 0 || !mayFail key cloud)
      && moves.all (fun move => clouds[move.key]?.any fun next => move.loose.all next.contains)
      && (Move.targets moves).all fun (key, turn) =>
        clouds[key]?.any fun next => cloud.toList.all fun p => next.contains p || !key.admits kept turn p

variable {g kept} {n n' : Node} {key : Key} {cloud : Cloud} {clouds : Clouds} {mayFail : Key → Cloud → Bool}

theorem countP_le_of_subset (test : Nat → Bool) {part all : List Nat} (distinct : part.Nodup)
    (inside : ∀ c ∈ part, c ∈ all) : part.countP test ≤ all.countP test := by
  have sum (l : List Nat) : l.total (fun c => if test c then 1 else 0) = l.countP test := by
    induction l <;> simp [countP_cons, *]; split <;> omega
  have := total_rest_le (f := fun _ => 0) (g := fun c => if test c then 1 else 0) (part := part) (all := all)
    (fun _ _ => by split <;> omega) fun c => by
      rw [distinct.count]; split
      · exact count_pos_iff.mpr (inside c ‹_›)
      · omega
  simp only [total_const, sum] at this
  omega

theorem Node.Ok.distinct (ok : n.Ok g) : n.doughnuts.Nodup :=
  nodup_iff_count.mpr fun c => by have := ok.apart c; unfold things at this; omega

/-- Well-formed, with moles from the roster, whose numbers ascend. -/
structure Node.Fits (g : Setting) (kept : Kept) (n : Node) : Prop extends n.Ok g where
  roster : n.moles.map (·.badge) <+ kept.roster
  ascends : kept.roster.Pairwise (·.1 < ·.1)
  helpers : ∀ badge ∈ kept.roster, badge.2 = .helper → badge ∈ n.moles.map (·.badge)

theorem Node.Fits.numbers (fits : n.Fits g kept) : n.moles.Pairwise (·.number < ·.number) := by
  simpa [pairwise_map, Agent.badge] using fits.ascends.sublist fits.roster

theorem Node.Fits.turn_unique (fits : n.Fits g kept) {p q : Piece} {turn} (first : n.Has p) (second : n.Has q)
    (one : p.turn = some turn) (two : q.turn = some turn) : p = q := by
  have numbers : ∀ ⦃a⦄, a ∈ n.moles → ∀ ⦃b⦄, b ∈ n.moles → a.number = b.number → a = b :=
    Pairwise.forall_of_forall_of_flip (fun _ _ _ => rfl) (fits.numbers.imp (by omega))
      (fits.numbers.imp fun _ _ => by omega)
  cases p <;> cases q <;> simp only [Piece.turn, has_player, has_mole, reduceCtorEq, Option.some.injEq] at * <;> grind

theorem Node.Fits.no_clash (fits : n.Fits g kept) {p q : Piece} (first : n.Has p) (second : n.Has q) :
    p.clashes q = false := by
  refine Bool.eq_false_iff.mpr fun clash => ?_
  simp only [Piece.clashes, Bool.and_eq_true, Bool.or_eq_true, Option.any_eq_true, Option.isSome_iff_exists,
    beq_iff_eq, bne_iff_ne] at clash
  obtain ⟨(⟨⟨_, turn⟩, same⟩ | ⟨c, here, there⟩) | ⟨c, here, there⟩, differ⟩ := clash
  · exact differ (fits.turn_unique first second turn (same ▸ turn))
  all_goals exact differ (fits.cover_unique first second (by simp [Piece.covers, here]) there)

theorem getD_eq {o : Option Nat} {c} (shown : onScreen c = true) : o.getD 0 = c ↔ o = some c := by
  rw [onScreen_iff] at shown; cases o <;> simp; omega

theorem Key.Stands.full (stands : key.Stands kept cloud n) (ok : n.Ok g) {places c}
    (inside : ∀ c ∈ n.doughnuts, c ∈ places) (member : c ∈ key.full kept places) : c ∈ n.doughnuts := by
  obtain ⟨place, tight⟩ := mem_filter.mp member
  refine Classical.not_not.mp fun absent => ?_
  have := countP_le_of_subset (kept.zone · == kept.zone c) (nodup_cons.mpr ⟨absent, ok.distinct⟩)
    (forall_mem_cons.mpr ⟨place, inside⟩)
  replace tight := of_decide_eq_true tight
  rw [stands.zones.count_eq, count, countP_map] at tight
  rw [countP_cons_of_pos (by simp)] at this
  exact Nat.not_succ_le_self _ (Nat.le_trans this tight)

theorem Key.Stands.shows (stands : key.Stands kept cloud n) (fits : n.Fits g kept) :
    (key.view g kept cloud).Shows g n := by
  have all (p) (has : n.Has p) : p ∈ key.sure ++ cloud.toList := by simpa using stands.loose p has
  refine ⟨stands.sure, fun p has => by simpa [view, or_comm] using stands.loose p has,
    fun m member => fits.roster.subset (mem_map_of_mem member), fun c member => ?_, fun c => ?_, fun role c => ?_⟩
  · exact stands.full (places := (Piece.loadsOf (key.sure ++ cloud.toList)).cells) fits.toOk (fun c member => by
      obtain ⟨p, has, load⟩ := fits.mem_doughnuts.mp member
      rw [Bits.mem_cells]
      simp only [Piece.loadsOf, Bits.has_gather, Bits.has_empty, Bits.onScreen_of_has (fits.doughnuts c member), Bool.false_or,
        Bool.true_and, any_eq_true]
      exact ⟨p, all p has, by simp [load]⟩) member
  · have cells (pieces) : (Piece.cellsOf pieces).has c = true ↔ onScreen c = true ∧ ∃ p ∈ pieces, p.covers c = true := by
      cases shown : onScreen c <;> simp [Piece.cellsOf, Piece.loadsOf, Piece.covers, shown]
      simp only [getD_eq shown]; grind
    simp only [view, cells, Node.has_crowd, Bool.and_eq_true, fits.occupied_iff_covers]
    exact ⟨And.imp_right (·.imp fun p => And.imp_left (stands.sure p)), And.imp_right (·.imp fun p => And.imp_left (all p))⟩
  · have cells (pieces) : (Piece.wantedOf g role pieces).has c = true ↔ onScreen c = true ∧
        (g.zone role).has c = false ∧ ∃ p ∈ pieces, p.load = some c ∧ p.yieldsTo role = true := by
      cases shown : onScreen c <;> simp [Piece.wantedOf, shown]
      have := fun p : Piece => getD_eq (o := p.load) shown
      rw [onScreen_iff] at shown; clear all; grind
    have same : (key.view g kept cloud).wanted role.thief =
        ⟨Piece.wantedOf g role key.sure, Piece.wantedOf g role (key.sure ++ cloud.toList)⟩ := by cases role <;> rfl
    simp only [same, cells, fits.has_wanted]
    refine ⟨fun ⟨_, away, h⟩ => fits.wants_iff_yields.mpr ⟨away, h.imp fun p => And.imp_left (stands.sure p)⟩, fun wants => ?_⟩
    have ⟨away, h⟩ := fits.wants_iff_yields.mp wants
    exact ⟨Bits.onScreen_of_has (fits.doughnuts c wants.1), away, h.imp fun p => And.imp_left (all p)⟩

theorem Key.admits_of_has {turn p} (fits : n.Fits g kept) (sure : ∀ p ∈ key.sure, n.Has p)
    (zones : key.zones ~ n.doughnuts.map kept.zone) (has : n.Has p) (other : p.turn.isSome → p.turn ≠ turn)
    (loose : p ∉ key.sure) : key.admits kept turn p = true := by
  simp only [admits, Bool.and_eq_true, Option.all_eq_true]
  refine ⟨⟨⟨by grind, by simpa using fun q member => fits.no_clash has (sure q member)⟩, by simpa⟩, fun c load => ?_⟩
  by_cases distinct : (c :: key.sure.filterMap (·.load)).Nodup
  · refine Bool.or_eq_true_iff.mpr (.inl (decide_eq_true ?_))
    rw [zones.count_eq, count, countP_map]
    refine countP_le_of_subset _ distinct (forall_mem_cons.mpr ⟨fits.mem_doughnuts.mpr ⟨p, has, load⟩, fun c member => ?_⟩)
    exact fits.mem_doughnuts.mpr ((mem_filterMap.mp member).imp fun q => And.imp_left (sure q))
  · simp only [distinct, decide_false, Bool.not_false, Bool.or_true]

theorem Key.Stands.mayWin (stands : key.Stands kept cloud n) (ok : n.Ok g) (won : n.won g = true) :
    key.mayWin g kept cloud = true := by
  simp only [Node.won, Bool.and_eq_true, all_eq_true, Bool.not_eq_true', Option.isNone_iff_eq_none] at won
  have lies {p c} (has : n.Has p) (load : p.load = some c) : p = .lying c := by
    obtain h | ⟨-, holding, -⟩ | ⟨m, -, member, holds⟩ := has.holder load
    · exact h
    · simp [won.1.1] at holding
    · simp [Agent.holdsAt, won.2 m member] at holds
  simp only [Key.mayWin, Bool.and_eq_true, all_eq_true, Option.all_eq_true, beq_iff_eq, decide_eq_true_eq]
  refine ⟨fun p member c load => ⟨lies (stands.sure p member) load,
    won.1.2 c (ok.mem_doughnuts.mpr ⟨p, stands.sure p member, load⟩)⟩, fun zone _ => ?_⟩
  rw [stands.zones.count_eq, count, countP_map]
  refine countP_le_of_subset _ ok.distinct fun c member => ?_
  obtain ⟨p, has, load⟩ := ok.mem_doughnuts.mp member
  have home := won.1.2 c member
  exact mem_filter.mpr ⟨Bits.mem_cells.mpr home,
    by simpa [or_comm, lies has load] using stands.loose p has⟩

variable (kept) in
def Clouds.Cover (clouds : Clouds) (n : Node) (phase : Phase) : Prop :=
  ∃ (key : Key) (cloud : Cloud), clouds[key]? = some cloud ∧ key.Stands kept cloud n ∧ key.phase = phase

namespace Clouds
variable (closed : clouds.closed g kept mayFail = true)
include closed

theorem follow {move : Move} (found : clouds[key]? = some cloud) (member : move ∈ key.moves g kept cloud)
    (fits : n.Fits g kept) (sure : ∀ p ∈ move.key.sure, n.Has p) (zones : move.key.zones ~ n.doughnuts.map kept.zone)
    (loose : ∀ p, n.Has p → p ∈ move.key.sure ∨ p ∈ move.loose ∨ (p ∈ cloud ∧ (p.turn.isSome → p.turn ≠ move.turn))) :
    clouds.Cover kept n move.key.phase := by
  have checks := all_eq_true.mp closed (key, cloud) (HashMap.mem_toList_iff_getElem?_eq_some.mpr found)
  simp only [Bool.and_eq_true, all_eq_true, Option.any_eq_true] at checks
  obtain ⟨next, there, added⟩ := checks.1.2 move member
  obtain ⟨_, again, carried⟩ := checks.2 (move.key, move.turn) (mem_eraseDups.mpr (mem_map_of_mem member))
  cases there.symm.trans again
  refine ⟨_, next, there, ⟨sure, fun p has => Classical.or_iff_not_imp_left.mpr fun unsure => ?_, zones⟩, rfl⟩
  obtain new | ⟨old, other⟩ := (loose p has).resolve_left unsure
  · exact added p new
  · simpa [Key.admits_of_has fits sure zones has other unsure] using carried p (by simpa)

theorem change {change actor turn phase} (found : clouds[key]? = some cloud) (stands : key.Stands kept cloud n)
    (fits : n.Fits g kept) (fits' : n'.Fits g kept) (becomes : n.Becomes n' change) (acts : actor ∈ change.gone)
    (who : actor.turn = some turn)
    (listed : ∀ move, key.apply kept (key.view g kept cloud).full (some turn) phase change = some move →
      move ∈ key.movesOf g kept (key.view g kept cloud) actor) : clouds.Cover kept n' phase := by
  have has (p) := becomes.has_iff (p := p) fits.toOk
  have had := becomes.had actor acts
  simp only [Key.apply] at listed
  rw [if_neg (by
    have full := fun h => count_pos_iff.mpr ((stands.shows fits).full change.target h)
    have moved := becomes.doughnuts.count_eq change.target
    have once := nodup_iff_count.mp fits'.distinct change.target
    simp only [count_cons, beq_self_eq_true, if_true] at moved
    simp only [has_eq]
    clear listed has; grind), if_neg (by
    simp only [any_eq_true, mem_filter, not_exists, not_and, Bool.not_eq_true]
    exact fun p come q ⟨sure, stays⟩ =>
      fits'.no_clash ((has p).mpr (.inl come)) ((has q).mpr (.inr ⟨stands.sure q sure, by simpa using stays⟩)))] at listed
  refine follow closed found (mem_append_right _ (mem_flatMap.mpr
    ⟨actor, by simpa using stands.loose actor had, listed _ rfl⟩)) fits' (fun p => ?_) ?_ fun p => ?_
  · have := stands.sure p
    simp only [mem_mergeSort, mem_append, mem_filter, has]
    clear listed has; grind
  · refine (sorted_perm _).trans ?_
    have moved := (becomes.doughnuts.map kept.zone).trans (stands.zones.symm.cons _)
    simpa using (moved.erase (kept.zone change.source)).symm
  · have := stands.loose p
    have := fun first one => fits.turn_unique (p := p) first had one who
    simp only [mem_mergeSort, mem_append, mem_filter, has]
    clear listed has; grind

/-- The turn passes over the moles that are not there. -/
theorem pass {turn skip} (fits : n.Fits g kept) (cover : clouds.Cover kept n (turn + 1, skip))
    (absent : ∀ m ∈ n.moles, m.number ≠ turn) :
    clouds.Cover kept n (if kept.roster.all (·.1 < turn) then (0, none) else (turn + 2, skip)) := by
  obtain ⟨key, cloud, found, stands, phase⟩ := cover
  have free : key.sure.any (·.turn == some (turn + 1)) = false := any_eq_false.mpr fun p member => by
    have has := stands.sure p member
    cases p <;> simp [Piece.turn]
    exact absent _ (Node.has_mole.mp has)
  exact follow closed
    (move := ⟨{ key with phase := if kept.roster.all (·.1 < turn) then (0, none) else (turn + 2, skip) }, none, []⟩) found
    (mem_append_left _ (by simp [-all_eq_true, Key.passes, phase, free])) fits stands.sure stands.zones
    fun p has => (stands.loose p has).imp_right fun h => .inr ⟨h, Option.isSome_iff_ne_none.mp⟩

theorem pass_to {turn skip m} (fits : n.Fits g kept) (cover : clouds.Cover kept n (kept.phase (turn + 1) skip))
    (member : m ∈ n.moles) (late : turn ≤ m.number) (next : ∀ o ∈ n.moles, o.number < turn ∨ m.number ≤ o.number) :
    clouds.Cover kept n (kept.phase (m.number + 1) skip) := by
  unfold Kept.phase at *
  split at cover <;> simp only [*, if_true, if_false, Bool.false_eq_true]
  induction gap : m.number - turn generalizing turn with
  | zero => rwa [show m.number = turn by omega]
  | succ _ ih =>
    have passed := pass closed fits cover fun o member => by have := next o member; omega
    rw [if_neg fun all => by
      have : m.number < turn := of_decide_eq_true (all_eq_true.mp all _ (fits.roster.subset (mem_map_of_mem member)))
      omega] at passed
    apply ih (turn := turn + 1) <;> first | exact passed | omega | exact fun o member => by have := next o member; omega

theorem pass_back {turn skip} (fits : n.Fits g kept) (cover : clouds.Cover kept n (kept.phase (turn + 1) skip))
    (done : ∀ o ∈ n.moles, o.number < turn) : clouds.Cover kept n (0, none) := by
  unfold Kept.phase at cover
  split at cover
  case isFalse => exact cover
  obtain ⟨gap, bound⟩ : ∃ gap, ∀ badge ∈ kept.roster, badge.1 < turn + gap := by
    induction kept.roster with
    | nil => exact ⟨0, nofun⟩
    | cons a rest ih => exact ih.elim fun gap _ => ⟨gap + a.1 + 1, by grind⟩
  induction gap generalizing turn with
  | zero =>
    have passed := pass closed fits cover fun o member => Nat.ne_of_lt (done o member)
    rwa [if_pos (all_eq_true.mpr fun badge member => decide_eq_true (p := badge.1 < turn) (bound badge member))] at passed
  | succ gap ih =>
    have passed := pass closed fits cover fun o member => Nat.ne_of_lt (done o member)
    split at passed
    · exact passed
    · exact ih (turn := turn + 1) (by grind) passed (by grind)

theorem moles {later turn skip} {last : Node} (fits : (n.join later).Fits g kept)
    (cover : clouds.Cover kept (n.join later) (kept.phase (turn + 1) skip))
    (early : ∀ o ∈ n.moles, o.number < turn) (late : ∀ o ∈ later, turn ≤ o.number)
    (h : last ∈ n.moveMoles g later skip) : last.Fits g kept ∧ clouds.Cover kept last (0, none) := by
  induction later generalizing n turn skip with
  | nil =>
    rw [Node.join_nil] at fits cover
    exact mem_singleton.mp h ▸ ⟨fits, pass_back closed fits cover early⟩
  | cons m later ih =>
    have order := fits.numbers
    simp only [Node.join, pairwise_append, pairwise_cons] at order
    have badges (deed) : (n.perform g m deed).moles.map (·.badge) = (n.moles ++ [m]).map (·.badge) := by
      cases deed <;> simp [Node.perform, Node.join, Node.wrest, Agent.badge]
    have fits' {deed} (allowed : (n.join (m :: later)).Allows g m deed) : ((n.perform g m deed).join later).Fits g kept :=
      ⟨fits.perform allowed, by simpa [Node.join, badges] using fits.roster, fits.ascends,
        by simpa only [Node.join, map_append, badges, append_assoc, map_cons, map_nil, singleton_append] using fits.helpers⟩
    have next {deed skip} (allowed) := fun cover => ih (n := n.perform g m deed) (turn := m.number + 1) (skip := skip) (fits' allowed) cover
      (fun o member => by
        obtain ⟨o', member, same⟩ := mem_map.mp (badges deed ▸ mem_map_of_mem (f := fun o : Agent => o.badge) member)
        have : o'.number = o.number := congrArg Prod.fst same
        have := order.2.2 o'
        clear ih badges fits' cover h; grind) order.2.1.1
    replace cover := pass_to closed fits cover Node.mem_join (late m mem_cons_self) (by
      simp only [Node.join]; clear ih badges fits' cover h next; grind)
    have mine : (n.join (m :: later)).Has (.mole m) := Node.has_mole.mpr Node.mem_join
    rw [Node.moveMoles] at h
    cases timed : kept.timed <;> split at h <;> rename_i skips
    · exact next (deed := .rest) trivial (by simpa [Kept.phase, timed, Node.perform] using cover) h
    all_goals obtain ⟨key, cloud, found, stands, phase⟩ := cover
    case true.isTrue =>
      refine next (deed := .rest) trivial (change closed (change := View.stay m) found stands fits (fits' trivial)
        ⟨by simpa [View.stay] using mine, by simp [View.stay], by simp [View.stay, Node.perform], .rfl⟩
        mem_cons_self rfl fun move made => ?_) h
      simpa [Key.movesOf, phase, Kept.phase, timed, Piece.turn, skips] using made
    all_goals
      obtain ⟨deed, member, h⟩ := mem_flatMap.mp h
      have allowed := (fits.allows Node.mem_join member).1
      obtain ⟨made, listed, acts, becomes⟩ := (stands.shows fits).mole_changes fits.toOk member
      refine next allowed (change closed found stands fits (fits' allowed) becomes acts rfl fun move applied => ?_) h
      simp only [Kept.phase, timed, if_true, if_false, Bool.false_eq_true] at phase applied
      simp only [Key.movesOf, phase, Kept.phase, timed, Piece.turn, skips, if_true, if_false, Bool.false_eq_true,
        Bool.false_and, bne_self_eq_false, Bool.and_false, reduceCtorEq, mem_append, mem_filterMap]
      cases takes : deed.takes <;> simp only [takes, if_true, if_false, Bool.false_eq_true] at listed applied
      · exact .inl ⟨made, listed, applied⟩
      · exact .inr ⟨made, listed, applied⟩

theorem avoids {fails : Node → Bool} (fits : n.Ok g → n.Fits g kept) (cover : clouds.Cover kept n (0, none))
    (sound : ∀ key cloud n, key.Stands kept cloud n → n.Fits g kept → mayFail key cloud = false → fails n = false) :
    (space g).Avoids fails n := by
  refine fun ok => ⟨fun n => n.Fits g kept ∧ clouds.Cover kept n (0, none), ⟨fits ok, cover⟩, ?_⟩
  intro n ⟨fits, key, cloud, found, stands, phase⟩
  refine ⟨sound key cloud n stands fits ?_, fun _ next member => ?_⟩
  · have checks := all_eq_true.mp closed (key, cloud) (HashMap.mem_toList_iff_getElem?_eq_some.mpr found)
    simp only [Bool.and_eq_true] at checks
    simpa [phase] using checks.1.1
  obtain ⟨a, last, reached, rfl⟩ := Node.mem_next.mp member
  have fits' : (n.movePlayer g a).Fits g kept := by
    refine ⟨fits.movePlayer a, .trans ?_ fits.roster, fits.ascends, fun badge listed helper => ?_⟩
    · cases a <;> simp only [Node.movePlayer] <;> (repeat' split) <;>
        first | exact .refl _ | exact filter_sublist.map _ | simp [Function.comp_def, Agent.badge]
    have there := fits.helpers badge listed helper
    cases a <;> simp only [Node.movePlayer] <;> (repeat' split) <;> try exact there
    · simpa [Function.comp_def, Agent.badge] using there
    · obtain ⟨m, member, rfl⟩ := mem_map.mp there
      exact mem_map_of_mem (mem_filter.mpr ⟨member, by simp [show m.role = .helper from helper, Role.thief]⟩)
  obtain ⟨made, listed, acts, becomes⟩ := (stands.shows fits).player_changes fits.toOk a
  have moved := change closed (phase := kept.phase 1 none) found stands fits fits' becomes acts rfl fun move applied => by
    simpa [Key.movesOf, phase, Piece.turn] using ⟨made, listed, applied⟩
  obtain ⟨fits, key, cloud, found, stands, phase⟩ :=
    moles closed (n := { n.movePlayer g a with moles := [] }) (turn := 0) fits' moved nofun (by simp) reached
  obtain ⟨l, perm, -, tidy⟩ := last.tidy_eq (g := g)
  have has (p) : Node.Has { last with doughnuts := l } p ↔ last.Has p := by
    cases p <;> simp [Node.Has, Node.copies, Node.holders, Node.front, perm.count_eq]
  have stands : key.Stands kept cloud { last with doughnuts := l } :=
    ⟨by simpa only [has] using stands.sure, by simpa only [has] using stands.loose, stands.zones.trans (perm.map _).symm⟩
  rw [tidy]
  exact ⟨⟨fits.reorder perm, fits.roster, fits.ascends, fits.helpers⟩, key, cloud, found, stands, phase⟩

end Clouds
end Wa30
