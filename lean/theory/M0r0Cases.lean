import Cases
import M0r0Things
import Steps

/-! ## Cases of m0r0

Each square is anywhere in a set. There is a mark on each `kept` cell, and the others are on `loose` ones. -/

namespace M0r0
open Cells

structure Case where
  (direct mirror kept loose closed : Cells)
  /-- The places of the cases that come next. -/
  links : List Nat

namespace Case
variable (rules : Rules) (b : Board) (home : Cells) (c : Case)

structure Covers (s : State) : Prop where
  direct : c.direct.has s.direct = true
  mirror : c.mirror.has s.mirror = true
  closed : c.closed = s.closed
  kept : ∀ x, c.kept.has x = true → s.marks.has x = true
  loose : ∀ x, s.marks.has x = true → c.kept.has x = true ∨ c.loose.has x = true
  selected : ∀ x ∈ s.selected, s.marks.has x = true

def covers (s : State) : Bool :=
  c.direct.has s.direct && c.mirror.has s.mirror && c.closed ≡ s.closed && c.kept.within s.marks
    && s.marks.within (c.kept ∪ c.loose) && s.selected.all s.marks.has

/-- Its parts, by the doors that the squares then leave closed. -/
def refreshed (direct mirror : Cells) : List Colour → List Case
  | [] => [{ c with direct, mirror, closed := 0 }]
  | ⟨switches, doors⟩ :: rest =>
    let part (direct mirror : Cells) := bif direct ≡ 0 || mirror ≡ 0 then [] else refreshed direct mirror rest
    part (direct ∩ switches) mirror ++ (part (direct.minus switches) (mirror ∩ switches) ++
      (part (direct.minus switches) (mirror.minus switches)).map fun c => { c with closed := doors ∪ c.closed })

def refresh : List Case := c.refreshed c.direct c.mirror b.colours

def clear : Cells := b.passable.minus (c.kept ∪ c.closed)

def markRoom : Cells := (c.clear b).minus (b.hazards ∪ bif rules.isModel then 0 else b.switches)

def rest : List Case := refresh b { c with loose := c.loose ∪ c.loose.beside ∩ c.markRoom rules b }

def push (mark : Cell) (d : Dir) : List Case :=
  let target := only (mark.go d)
  bif (c.markRoom rules b).has (mark.go d) then
    refresh b { c with
      direct := c.direct.minus target, mirror := c.mirror.minus target, kept := c.kept.minus (only mark) ∪ target }
  else []

def ends (squares : Cells) (d : Dir) : Cells :=
  squares.go d ∩ c.clear b ∪ squares.minus (((c.clear b).minus c.loose).before d)

def restart : List Case :=
  let back := { c with direct := only b.direct, mirror := only b.mirror, kept := b.marks ∩ home, loose := b.marks.minus home }
  bif rules.isModel then back.refresh b else [back]

def move (d : Dir) : Case :=
  { c with direct := (c.ends b c.direct d).minus b.hazards, mirror := (c.ends b c.mirror (mirrored d)).minus b.hazards }

def mayWin (d : Dir) : Bool :=
  let next := c.move b d
  next.direct.meets next.mirror || (!rules.isModel && next.direct.meets c.mirror && next.mirror.meets c.direct)

def mayRestart (d : Dir) : Bool := b.hazards.meets (c.ends b c.direct d ∪ c.ends b c.mirror (mirrored d))

/-- Whether its states with the squares in these sets are all covered. -/
def isAmong (direct mirror : Cells) : List Case → Bool
  | [] => direct ≡ 0 || mirror ≡ 0
  | d :: rest =>
    bif c.kept ≡ d.kept && c.closed ≡ d.closed && direct.meets d.direct && mirror.meets d.mirror && c.loose.within d.loose then
      (direct.within d.direct || isAmong (direct.minus d.direct) mirror rest)
        && (mirror.within d.mirror || isAmong (direct ∩ d.direct) (mirror.minus d.mirror) rest)
    else isAmong direct mirror rest

def leadsOn (cases : List Case) : Bool :=
  let listed (next : Case) := next.isAmong next.direct next.mirror (c.links.filterMap (cases[·]?))
  onMap (b.passable ∪ c.direct ∪ c.mirror ∪ c.loose) && (c.rest rules b).all listed
    && (!Dir.all.any (c.mayRestart b) || (c.restart rules b home).all listed)
    && Dir.all.all fun d => !c.mayWin rules b d && ((c.move b d).refresh b).all listed
      && c.kept.toList.all fun mark => (c.push rules b mark d).all listed

def outline : Outline :=
  let loose := c.loose.minus c.kept
  ⟨.direct, 1, 1, [{ place := .among c.direct }]⟩ :: ⟨.mirror, 1, 1, [{ place := .among c.mirror }]⟩ ::
    (c.kept.toList.map (fun x => ⟨.mark, 1, 1, [{ place := .cell x }]⟩)
      ++ [⟨.mark, 0, loose.toList.length, [{ place := .among loose }]⟩]
      ++ c.closed.toList.map fun x => ⟨.closedDoor, 1, 1, [{ place := .cell x }]⟩)

variable {rules b home c} {s : State}

theorem covers_sound (h : c.covers s = true) : c.Covers s := by
  simp only [covers, Bool.and_eq_true, Nat.beq_eq, Option.all_eq_true] at h
  exact ⟨h.1.1.1.1.1, h.1.1.1.1.2, h.1.1.1.2, fun _ => has_of_within h.1.1.2,
    fun _ member => by simpa using has_of_within h.1.2 member, h.2⟩

theorem Covers.refresh (h : c.Covers s) : ∃ next ∈ c.refresh b, next.Covers (M0r0.refresh b s) := by
  suffices ∀ (colours) {direct mirror : Cells}, direct.has s.direct = true → mirror.has s.mirror = true →
      ∃ next ∈ c.refreshed direct mirror colours, next.Covers { s with closed := doorsLeftClosed s.squares colours } from
    this _ h.direct h.mirror
  intro colours
  induction colours with
  | nil => exact fun direct mirror => ⟨_, List.mem_cons_self, { h with direct, mirror, closed := rfl }⟩
  | cons colour rest ih =>
    intro direct mirror one two
    have part {direct mirror : Cells} (one : direct.has s.direct = true) (two : mirror.has s.mirror = true) :
        ∃ next ∈ bif direct ≡ 0 || mirror ≡ 0 then [] else c.refreshed direct mirror rest,
          next.Covers { s with closed := doorsLeftClosed s.squares rest } := by
      rw [Bool.cond_eq_ite, if_neg (by simp; constructor <;> rintro rfl <;> simp at one two)]
      exact ih one two
    have pressed : colour.switches.meets s.squares = (colour.switches.has s.direct || colour.switches.has s.mirror) := by
      rw [Bool.eq_iff_iff, meets_iff]; simp [State.squares, and_or_left, exists_or]
    simp only [refreshed, doorsLeftClosed, pressed, List.mem_append]
    cases first : colour.switches.has s.direct
    case true => exact (part (by simp [one, first]) two).imp fun _ h => ⟨.inl h.1, by simpa using h.2⟩
    cases second : colour.switches.has s.mirror
    case true => exact (part (by simp [one, first]) (by simp [two, second])).imp fun _ h => ⟨.inr (.inl h.1), by simpa using h.2⟩
    have ⟨next, member, h⟩ := @part (direct.minus colour.switches) (mirror.minus colour.switches)
      (by simp [one, first]) (by simp [two, second])
    exact ⟨_, .inr (.inr (List.mem_map_of_mem member)), { h with closed := congrArg _ h.closed }⟩

theorem Covers.among (h : c.Covers s) {direct mirror cases} (all : c.isAmong direct mirror cases = true)
    (one : direct.has s.direct = true) (two : mirror.has s.mirror = true) : ∃ d ∈ cases, d.Covers s := by
  induction cases generalizing direct mirror with
  | nil => simp [isAmong] at all; obtain rfl | rfl := all <;> simp at one two
  | cons d rest ih =>
    have later := fun (h : ∃ d ∈ rest, d.Covers s) => h.imp fun _ => And.imp_left (List.mem_cons_of_mem d)
    simp only [isAmong, Bool.cond_eq_ite, Bool.and_eq_true, Nat.beq_eq] at all
    split at all
    case isFalse => exact later (ih all one two)
    next same =>
    simp only [Bool.and_eq_true, Bool.or_eq_true] at all
    cases first : d.direct.has s.direct
    · exact later (ih (all.1.resolve_left fun h => by simp [has_of_within h one] at first) (by simp [one, first]) two)
    cases second : d.mirror.has s.mirror
    · exact later (ih (all.2.resolve_left fun h => by simp [has_of_within h two] at second) (by simp [one, first]) (by simp [two, second]))
    exact ⟨d, List.mem_cons_self, first, second, same.1.1.1.2 ▸ h.closed, same.1.1.1.1 ▸ h.kept,
      fun x member => same.1.1.1.1 ▸ (h.loose x member).imp_right (has_of_within same.2), h.selected⟩

theorem Covers.clear (h : c.Covers s) {x} (free : (free b s).has x = true) : (c.clear b).has x = true := by
  have := h.kept x
  simp [M0r0.free, Case.clear, h.closed] at free ⊢; grind

theorem Covers.lands (h : c.Covers s) {squares : Cells} {x : Nat} (member : squares.has x = true) (large : 67 ≤ x)
    (border : ∀ x : Nat, b.passable.has x = true → 67 ≤ x) (d) : (c.ends b squares d).has (landing b s x d) = true := by
  unfold landing ends
  cases free : (free b s).has (Cell.go x d)
  · have := h.loose (Cell.go x d)
    simp [M0r0.free, Case.clear, h.closed, member, has_before _ _ (Nat.le_of_lt large)] at free ⊢; grind
  · have := border (Cell.go x d) (by simp [M0r0.free] at free; exact free.1)
    simp [h.clear free, has_go _ (Nat.le_of_lt large) (Nat.le_of_lt this), member]

theorem Covers.step {cases} (leads : c.leadsOn rules b home cases = true) (member : c ∈ cases) (h : c.Covers s) (a) :
    ∃ next, step rules b s a = .ok next ∧ ∃ d ∈ cases, d.Covers next := by
  simp only [leadsOn, Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', List.all_eq_true, Dir.mem_all, true_imp_iff,
    mem_toList] at leads
  obtain ⟨⟨⟨border, rests⟩, restarts⟩, arrows⟩ := leads
  have large (x : Nat) := @large_of_onMap _ border x
  simp only [Nat.lor_eq, has_union, Bool.or_eq_true] at large
  have listed {nexts : List Case} {t} (all : ∀ next ∈ nexts, next.isAmong next.direct next.mirror (c.links.filterMap (cases[·]?)) = true) :
      (∃ next ∈ nexts, next.Covers t) → ∃ d ∈ cases, d.Covers t := fun ⟨next, member, h⟩ =>
    (h.among (all next member) h.direct h.mirror).imp fun _ => And.imp_left fun linked =>
      (List.mem_filterMap.mp linked).elim fun _ h => List.mem_of_getElem? h.2
  have waits : ∃ d ∈ cases, d.Covers (M0r0.refresh b s) :=
    listed rests (Covers.refresh { h with loose := fun x member => (h.loose x member).imp_right (by simp +contextual) })
  cases a
  case act => exact ⟨_, rfl, waits⟩
  case deselect => exact ⟨_, rfl, c, member, { h with selected := nofun }⟩
  case click x => exact ⟨_, rfl, c, member, { h with selected := by cases has : s.marks.has x <;> simp [has] }⟩
  next d =>
  obtain ⟨⟨safe, moves⟩, pushes⟩ := arrows d
  clear arrows
  simp only [M0r0.step]
  split
  next mark selected =>
    refine ⟨_, rfl, ?_⟩
    simp only [pushMark, Bool.cond_eq_ite (Cells.has ..)]
    split
    case isFalse => split; exact waits; exact ⟨c, member, h⟩
    next free =>
    simp only [has_minus, Nat.lor_eq, has_union, State.squares, has_only, Bool.and_eq_true, Bool.not_eq_true',
      Bool.or_eq_false_iff, decide_eq_false_iff_not] at free
    have room : (c.markRoom rules b).has (mark.go d) = true := by simp [markRoom, h.clear free.1, free.2.1.1, free.2.2]
    have ⟨direct, mirror, closed, kept, loose, _⟩ := h
    cases isKept : c.kept.has mark
    · have inside := (h.loose mark (h.selected _ selected)).resolve_left (by simp [isKept])
      have target := large (mark.go d) (by simp [M0r0.free] at free; simp [free])
      have beside := beside_of_go ((has_go _ (Nat.le_of_lt (large mark (.inr inside))) (Nat.le_of_lt target)).trans inside)
      exact listed rests (Covers.refresh ⟨direct, mirror, closed, by simp; grind only, by simp; grind only, by simp⟩)
    · refine listed (pushes mark isKept) ?_
      simp only [push, room, cond_true]
      exact Covers.refresh ⟨by simp [direct, Ne.symm free.2.1.2.1], by simp [mirror, Ne.symm free.2.1.2.2], closed,
        by simp; grind only, by simp; grind only, by simp⟩
  next idle =>
    have direct := h.lands (b := b) h.direct (large _ (by simp [h.direct])) (fun x has => large x (by simp [has])) d
    have mirror := h.lands (b := b) h.mirror (large _ (by simp [h.mirror])) (fun x has => large x (by simp [has])) (mirrored d)
    simp only [moveSquares]
    generalize landing b s s.direct d = one at direct
    generalize landing b s s.mirror (mirrored d) = two at mirror
    cases hazard : b.hazards.has one || b.hazards.has two
    case true =>
      have may : c.mayRestart b d = true := meets_iff.mpr <|
        (Bool.or_eq_true_iff.mp hazard).elim (⟨one, ·, by simp [direct]⟩) (⟨two, ·, by simp [mirror]⟩)
      refine ⟨_, rfl, listed (restarts.resolve_left fun none => List.any_eq_false.mp none d (by simp) may) ?_⟩
      have back : Covers { c with direct := only b.direct, mirror := only b.mirror, kept := b.marks ∩ home, loose := b.marks.minus home }
          { s with direct := b.direct, mirror := b.mirror, marks := b.marks } :=
        ⟨by simp, by simp, h.closed, by simp +contextual, by simp +contextual, by simp [idle]⟩
      cases rules
      · exact ⟨_, List.mem_cons_self, back⟩
      · exact back.refresh
    simp only [Bool.or_eq_false_iff] at hazard
    have moved : (c.move b d).Covers { s with direct := one, mirror := two } :=
      { h with direct := by simp [move, direct, hazard], mirror := by simp [move, mirror, hazard] }
    refine ⟨_, ?_, listed moves moved.refresh⟩
    simp only [mayWin, Bool.or_eq_false_iff] at safe
    have apart : one ≠ two := fun same => by simpa [moved.mirror, same] using not_meets safe.1 moved.direct
    have unswapped : (one ≡ s.mirror && two ≡ s.direct && !rules.isModel) = false := by
      have := fun same : one = s.mirror => meets_iff.mpr ⟨one, moved.direct, same ▸ h.mirror⟩
      have := fun same : two = s.direct => meets_iff.mpr ⟨two, moved.mirror, same ▸ h.direct⟩
      simp only [Nat.beq_eq_decide]; grind only
    rw [unswapped]; simp [apart]

theorem Covers.shows (h : c.Covers s) : c.outline.Shows s.things := by
  have lies {kind least most place} {t : Thing} (same : t.kind = kind) (has : Place.Has place t.cell) :
      (Part.mk kind least most [{ place }]).Allows t := ⟨same, _, List.mem_cons_self, has, nofun, nofun⟩
  have loose (x) (member : x ∈ s.marks.toList.filter (!c.kept.has ·)) : (c.loose.minus c.kept).has x = true := by
    have := h.loose x; simp at member ⊢; grind only
  refine .cons (lies rfl h.direct) (.cons (lies rfl h.mirror) (.append (.split c.kept.has ?_ ?_) ?_))
  · exact .perm (.each fun _ _ => by exact lies rfl rfl) (.map _
      ((List.perm_ext_iff_of_nodup (nodup_toList _) ((nodup_toList _).filter _)).mpr (by simpa using h.kept)))
  · exact .part (List.forall_mem_map.mpr fun x member => lies rfl (loose x member)) (Nat.zero_le _)
      (by simpa using length_le ((nodup_toList _).filter _) loose)
  · rw [h.closed]; exact .each fun _ _ => lies rfl rfl

end Case

/-- After a hazard, the marks on `home` are kept. -/
def casework (rules : Rules) (b : Board) (home : Cells) : Casework (game rules b) State.things Case where
  Covers := Case.Covers
  covers := Case.covers
  covers_sound := Case.covers_sound
  leadsOn := Case.leadsOn rules b home
  step closed member covers := covers.step (closed _ member) member
  outline := Case.outline
  shows := Case.Covers.shows

end M0r0
