import Verify.Listing
import Verify.M0r0.Quick

/-! ## The tables of arrows and shoves

docs/bounds.md explains them. If no entry is more than a move of its relaxed game allows, then no
real action lowers the estimate by more than 1. -/

namespace M0r0
open List

/-- Each is a byte for each choice of cells, which go by their ranks. 255 means never. -/
structure Tables where
  cells : Nat
  ranks : Array Nat
  arrowBytes : ByteArray
  shoveBytes : ByteArray
  /-- Whether a hazard reset may lower a shoves entry. The estimate is then at most `resetValue`. -/
  capped : Bool

@[inline] def Tables.pair (t : Tables) (direct mirror : Nat) : Nat :=
  t.ranks.getD direct 0 * t.cells + t.ranks.getD mirror 0

def Tables.arrows (t : @& Tables) (direct mirror : Nat) : Nat := t.arrowBytes.u8 (t.pair direct mirror)

def Tables.shoves (t : @& Tables) (direct mirror mark : Nat) : Nat :=
  if t.shoveBytes.size = 0 then 0 else t.shoveBytes.u8 (t.pair direct mirror * t.cells + t.ranks.getD mark 0)

@[inline] def allows (entry cost after : Nat) : Bool := 255 ≤ after || (entry < 255 && entry ≤ cost + after)

variable (g : Setting) (t : Tables)

/-- Where a square may end that aims at `there`, if the doors `shut` are surely closed. -/
def Setting.ends (doors shut : Cells) (here there : Nat) : List Nat :=
  (if g.passable.has there && !shut.has there then [there] else []) ++
    if !g.passable.has there || doors.has there || (!g.home.isEmpty && g.marking.has there) then [here] else []

def Tables.arrowsHold (direct mirror : Nat) : Bool :=
  let shut := if direct = g.direct ∧ mirror = g.mirror then 0 else g.shut direct mirror
  let doors := g.doors
  Dir.all.all fun d =>
    (g.ends doors shut direct (Cell.go direct d)).all fun direct' =>
      (g.ends doors shut mirror (Cell.go mirror (mirrored d))).all fun mirror' =>
        allows (t.arrows direct mirror) 1 <|
          if g.hazards.has direct' || g.hazards.has mirror' then t.arrows g.direct g.mirror
          else if g.meets direct mirror direct' mirror' then 0
          else t.arrows direct' mirror'

def Setting.besideHazard (c : Nat) : Bool := Dir.all.any fun d => g.hazards.has (Cell.go c d)

def Tables.shoveHolds (restarts : Bool) (direct mirror mark : Nat) : Bool :=
  let entry := t.shoves direct mirror mark
  let walks (c : Nat) := g.standing.has c && c != mark
  (direct != mirror || allows entry 0 0)
    && (!restarts || g.home.all fun home => allows entry 0 (t.shoves g.direct g.mirror home))
    && Dir.all.all fun d =>
      let target : Nat := Cell.go mark d
      (!walks (Cell.go direct d) || allows entry 0 (t.shoves (Cell.go direct d) mirror mark))
        && (!walks (Cell.go mirror d) || allows entry 0 (t.shoves direct (Cell.go mirror d) mark))
        && (!(g.marking.has target && target != direct && target != mirror)
            || allows entry 1 (t.shoves direct mirror target))

def Setting.cells : List Nat := (g.passable.minus g.hazards).members

def Tables.hold : Bool :=
  let cells := g.cells
  cells.all fun direct => cells.all fun mirror =>
    let restarts := !t.capped && (g.besideHazard direct || g.besideHazard mirror)
    (direct == mirror || t.arrowsHold g direct mirror)
      && (t.shoveBytes.size == 0 || cells.all fun mark =>
        !(g.marking.has mark && mark != direct && mark != mirror) || t.shoveHolds g restarts direct mirror mark)

/-- An entry as a distance, in which "never" is any large number. -/
@[inline] def distance (never entry : Nat) : Int := if 255 ≤ entry then never + 255 else entry

/-- A mark's moves, and its click. -/
@[inline] def markCost (moves : Int) (selected : Bool) : Int := if 0 < moves ∧ selected = false then moves + 1 else moves

def Tables.marksCost (never : Nat) (n : Node) : Int :=
  n.marks.total fun k => markCost (distance never (t.shoves n.direct n.mirror k)) (n.selected == some k)

def Tables.value (never : Nat) (n : Node) : Int :=
  let marks := t.marksCost never n
  distance never (t.arrows n.direct n.mirror) + marks + if n.selected.isSome ∨ 0 < marks then 1 else 0

@[inline] def Setting.startNode : Node := ⟨g.direct, g.mirror, g.home, none, 0, false⟩

/-- A lower bound for the wins with a hazard reset: the actions up to the last one, and those after. -/
def Tables.resetValue (never : Nat) (n : Node) : Int :=
  (if n.selected.isSome then 1 else 0)
    + max (distance never (t.arrows n.direct n.mirror) - distance never (t.arrows g.direct g.mirror)) 1
    + t.value never g.startNode

def Tables.estimate (never : Nat) (n : Node) : Int :=
  if t.capped then min (t.value never n) (t.resetValue g never n) else t.value never n

def Tables.hasUnreachableEntry (n : Node) : Bool :=
  255 ≤ t.arrows n.direct n.mirror || n.marks.any (255 ≤ t.shoves n.direct n.mirror ·)

def Node.hitsHazard (n : Node) (d : Dir) : Bool :=
  g.hazards.has (n.landing g n.direct d) || g.hazards.has (n.landing g n.mirror (mirrored d))

variable {g t} {never : Nat} {n : Node}

theorem distance_le {entry cost after} (h : allows entry cost after = true) (never) :
    distance never entry ≤ cost + distance never after := by
  unfold allows at h; unfold distance; grind

theorem distance_nonneg (entry) : 0 ≤ distance never entry := by unfold distance; omega

theorem Tables.marksCost_nonneg : 0 ≤ t.marksCost never n :=
  total_nonneg fun k _ => by
    have := @distance_nonneg never (t.shoves n.direct n.mirror k)
    unfold markCost; split <;> omega

theorem Setting.mem_cells {c} : c ∈ g.cells ↔ g.stands c = true := by simp [cells, Board.stands]

theorem Node.Ok.landing_mem (ok : n.Ok g) (square d) :
    n.landing g square d ∈ g.ends g.doors
      (if n.direct = g.direct ∧ n.mirror = g.mirror then 0 else g.shut n.direct n.mirror)
      square (Cell.go square d) := by
  have door := Cells.eq_zero_iff.mp ok.doors (Cell.go square d)
  have shut : Cells.has (if n.direct = g.direct ∧ n.mirror = g.mirror then 0 else g.shut n.direct n.mirror)
      (Cell.go square d) = true → Cells.has n.closed (Cell.go square d) = true := by
    split
    · simp
    · rw [ok.lag.resolve_left ‹_›]; exact id
  generalize (if n.direct = g.direct ∧ n.mirror = g.mirror then 0 else g.shut n.direct n.mirror) = surely at shut
  have mark (member : Cell.go square d ∈ n.marks) :=
    And.intro (ok.placed.2.2.2.2 _ member).1 (ne_nil_of_length_pos (ok.count ▸ length_pos_of_mem member))
  have := landing_cases (g := g) (n := n) square d
  simp only [Setting.ends, Memo.has_eq, free, has_eq, Cells.has_minus] at *
  grind

theorem total_le_total {f h : Nat → Int} : ∀ {a b : List Nat}, a.length = b.length →
    (∀ x ∈ a, ∀ y ∈ b, f x ≤ h y) → a.total f ≤ b.total h
  | [], [], _, _ => Int.le_refl _
  | x :: a, y :: b, same, le => Int.add_le_add (le x (by simp) y (by simp))
    (total_le_total (by simpa using same) fun x hx y hy => le x (by simp [hx]) y (by simp [hy]))

theorem markCost_mono {a b} (h : a ≤ b) (selected) : markCost a selected ≤ markCost b selected := by
  unfold markCost; grind

theorem Node.moveSquares_hazard {d} (hazard : n.hitsHazard g d = true) :
    ∃ closed, n.moveSquares g d = ⟨g.direct, g.mirror, g.home, n.selected, closed, n.won⟩ := by
  unfold hitsHazard at hazard
  simp only [moveSquares, hazard, if_true, restart]; split <;> exact ⟨_, rfl⟩

namespace Tables

theorem arrows_le_value : distance never (t.arrows n.direct n.mirror) ≤ t.value never n := by
  have := @marksCost_nonneg t never n
  simp only [value]; omega

theorem lt_value_of_unreachable (unreachable : t.hasUnreachableEntry n = true) : never < t.value never n := by
  have := @distance_nonneg never (t.arrows n.direct n.mirror)
  have := @marksCost_nonneg t never n
  simp only [hasUnreachableEntry, Bool.or_eq_true, any_eq_true, decide_eq_true_eq, value] at unreachable ⊢
  obtain far | ⟨k, member, far⟩ := unreachable
  · simp only [distance, far, if_true]; omega
  have rest := @marksCost_nonneg t never { n with marks := n.marks.erase k }
  have : never < t.marksCost never n := by
    simp only [marksCost, (perm_cons_erase member).total, total_cons] at rest ⊢
    have : never < markCost (distance never (t.shoves n.direct n.mirror k)) (n.selected == some k) := by
      simp only [distance, far, if_true, markCost]; split <;> omega
    omega
  omega

variable (hold : t.hold g = true)
include hold

theorem shove_holds {direct mirror k} (first : g.stands direct = true) (second : g.stands mirror = true)
    (mark : g.holdsMark g.rules k = true ∧ k ≠ direct ∧ k ≠ mirror) :
    t.shoveHolds g (!t.capped && (g.besideHazard direct || g.besideHazard mirror)) direct mirror k = true := by
  simp only [Tables.hold, all_eq_true, Setting.mem_cells, Bool.and_eq_true] at hold
  obtain empty | all := Bool.or_eq_true_iff.mp (hold _ first _ second).2
  · simp [shoveHolds, shoves, beq_iff_eq.mp empty, allows]
  · simpa [mark] using all_eq_true.mp all k (Setting.mem_cells.mpr (Bool.and_eq_true_iff.mp mark.1).1)

/-- Squares walk for free, so a mark's distance does not fall, and it is 0 if they can meet. -/
theorem shoves_walk (ok : n.Ok g) {k} (member : k ∈ n.marks) {d e}
    (safe : g.hazards.has (n.landing g n.direct d) = false ∧ g.hazards.has (n.landing g n.mirror e) = false) :
    distance never (t.shoves n.direct n.mirror k) ≤
      if g.meets n.direct n.mirror (n.landing g n.direct d) (n.landing g n.mirror e) then 0
      else distance never (t.shoves (n.landing g n.direct d) (n.landing g n.mirror e) k) := by
  obtain ⟨first, second, -, -, marks⟩ := ok.placed
  have mark := marks k member
  have lands {square d} (stands : g.stands square = true) (apart : k ≠ square)
      (safe : g.hazards.has (n.landing g square d) = false) :
      g.stands (n.landing g square d) = true ∧ k ≠ n.landing g square d := by
    have := Node.landing_cases (g := g) (n := n) square d
    simp only [Node.free, Board.stands, has_eq] at *
    clear hold marks
    grind
  have one := lands first mark.2.1 safe.1
  have two := lands second mark.2.2 safe.2
  have holds := fun {direct mirror} => @shove_holds g t hold direct mirror k
  simp only [shoveHolds, Bool.and_eq_true, all_eq_true, Dir.mem_all, true_imp_iff, Memo.has_eq] at holds
  have a : distance never (t.shoves n.direct n.mirror k) ≤
      distance never (t.shoves (n.landing g n.direct d) n.mirror k) := by
    obtain ⟨h, -⟩ | ⟨h, -⟩ := Node.landing_cases (g := g) (n := n) n.direct d <;> rw [h] at one ⊢
    · exact Int.le_refl _
    · simpa using distance_le (cost := 0) (by simpa [one.1, one.2.symm] using ((holds first second mark).2 d).1.1) never
  have b : distance never (t.shoves (n.landing g n.direct d) n.mirror k) ≤
      distance never (t.shoves (n.landing g n.direct d) (n.landing g n.mirror e) k) := by
    obtain ⟨h, -⟩ | ⟨h, -⟩ := Node.landing_cases (g := g) (n := n) n.mirror e <;> rw [h] at two ⊢
    · exact Int.le_refl _
    · simpa using distance_le (cost := 0)
        (by simpa [two.1, two.2.symm] using ((holds one.1 second ⟨mark.1, one.2, mark.2.2⟩).2 e).1.2) never
  have met : distance never (t.shoves (n.landing g n.direct d) (n.landing g n.direct d) k) ≤ 0 :=
    distance_le (cost := 0) (after := 0) (by simpa using (holds one.1 one.1 ⟨mark.1, one.2, one.2⟩).1.1) never
  clear holds lands marks hold
  unfold Setting.meets
  grind

theorem arrows_step (ok : n.Ok g) (d) :
    distance never (t.arrows n.direct n.mirror) ≤ 1 + distance never
      (if n.hitsHazard g d then t.arrows g.direct g.mirror
      else if g.meets n.direct n.mirror (n.landing g n.direct d) (n.landing g n.mirror (mirrored d)) then 0
      else t.arrows (n.landing g n.direct d) (n.landing g n.mirror (mirrored d))) := by
  have ⟨first, second, apart, _⟩ := ok.placed
  have arrows : t.arrowsHold g n.direct n.mirror = true := by
    simp only [Tables.hold, all_eq_true, Setting.mem_cells, Bool.and_eq_true] at hold
    simpa [apart] using (hold _ first _ second).1
  simp only [arrowsHold, all_eq_true] at arrows
  exact distance_le (arrows d (Dir.mem_all d) _ (ok.landing_mem ..) _ (ok.landing_mem ..)) never

theorem value_squares (ok : n.Ok g) (idle : n.selected = none) (d)
    (uncapped : n.hitsHazard g d = true → t.capped = false) :
    t.value never n ≤ 1 + bif (n.moveSquares g d).won then 0 else t.value never (n.moveSquares g d) := by
  have ⟨first, second, _, _, marks⟩ := ok.placed
  have arrows := arrows_step (never := never) hold ok d
  have rises {m : Node} (same : m.selected = none) (playing : m.won = false)
      (arrows : distance never (t.arrows n.direct n.mirror) ≤ 1 + distance never (t.arrows m.direct m.mirror))
      (marks : t.marksCost never n ≤ t.marksCost never m) :
      t.value never n ≤ 1 + bif m.won then 0 else t.value never m := by
    simp only [value, idle, same, playing, Option.isSome_none, Bool.false_eq_true, false_or, cond_false]; omega
  split at arrows <;> rename_i hazard
  · have beside : (g.besideHazard n.direct || g.besideHazard n.mirror) = true := by
      have := Node.landing_cases (g := g) (n := n) n.direct d
      have := Node.landing_cases (g := g) (n := n) n.mirror (mirrored d)
      clear uncapped
      simp only [Node.hitsHazard, Setting.besideHazard, Bool.or_eq_true, any_eq_true, Dir.mem_all, true_and, Board.stands] at *
      clear rises arrows marks hold
      grind
    obtain ⟨closed, same⟩ := Node.moveSquares_hazard hazard
    rw [same]
    refine rises idle ok.playing arrows
      (total_le_total ok.count fun k member home there => ?_)
    have holds := shove_holds hold first second (marks k member)
    simp only [shoveHolds, beside, uncapped hazard, Bool.not_false, Bool.and_self, Bool.and_eq_true, Bool.not_true,
      Bool.false_or, all_eq_true] at holds
    simpa [idle] using markCost_mono (by simpa using distance_le (holds.1.2 home there) never) false
  unfold Node.hitsHazard at hazard
  simp only [Node.moveSquares]
  rw [if_neg hazard]
  have walks (k member) := shoves_walk (never := never) hold ok (k := k) member (by simpa using hazard)
  split at arrows <;> rename_i meets <;> simp only [meets, if_true, Bool.false_eq_true, if_false] at walks ⊢
  · have : t.marksCost never n ≤ n.marks.total fun _ => 0 :=
      total_le fun k member => markCost_mono (walks k member) _
    have zero : distance never 0 = 0 := rfl
    simp [Node.refresh, value, idle] at this ⊢
    omega
  · exact rises idle rfl arrows
      (total_le fun k member => markCost_mono (walks k member) _)

omit hold in
theorem value_select (ok : n.Ok g) (selected) : t.value never n ≤ 1 + t.value never { n with selected } := by
  have clicks : t.marksCost never n ≤ t.marksCost never { n with selected } +
      (n.marks.countP (selected == some ·) : Nat) := by
    simp only [marksCost]
    induction n.marks with
    | nil => simp
    | cons k rest ih => simp only [total_cons, countP_cons, markCost] at ih ⊢; grind
  have := @marksCost_nonneg t never n
  cases selected
  · rw [countP_eq_zero.mpr (by simp)] at clicks
    simp only [value]; grind
  next c =>
    have : n.marks.countP (some c == some ·) ≤ 1 :=
      Nat.le_trans (countP_mono_left (by simp +contextual)) (nodup_iff_count.mp ok.placed.2.2.2.1 c)
    simp only [value]; grind

theorem value_push (ok : n.Ok g) {mark} (selected : n.selected = some mark) (d) :
    t.value never n ≤ 1 + t.value never (n.pushMark g mark d) := by
  simp only [Node.pushMark]
  split
  case isFalse => split <;> exact Int.le_add_of_nonneg_left (by decide)
  next free =>
  obtain ⟨before, after, split, perm⟩ := ok.split_marks selected (Cell.go mark d)
  have ⟨first, second, _, distinct, marks⟩ := ok.placed
  have holds := shove_holds hold first second (marks _ (ok.selected _ selected))
  simp only [shoveHolds, Bool.and_eq_true, all_eq_true, Dir.mem_all, true_imp_iff, Memo.has_eq] at holds free
  have moves := distance_le (by simpa only [free, Bool.and_self, Bool.not_true, Bool.false_or] using (holds.2 d).2) never
  have absent : Cell.go mark d ∉ n.marks := by have := free.1.1.1; simp [Node.free] at this; exact this.1.2
  have others {l : List Nat} (h : Cell.go mark d ∉ l) :
      l.total (fun k => markCost (distance never (t.shoves n.direct n.mirror k)) (some mark == some k)) ≤
      l.total (fun k => markCost (distance never (t.shoves n.direct n.mirror k)) (some (Cell.go mark d : Nat) == some k)) :=
    total_le fun k member => by clear holds free marks perm hold; unfold markCost; grind
  simp only [split, mem_append, mem_cons, not_or] at absent
  have := others absent.1
  have := others absent.2.2
  have chosen (moves) : markCost moves true = moves := by simp [markCost]
  simp only [value, marksCost, Node.refresh, perm.total, selected, Option.isSome_some, true_or, if_true]
  simp only [split, total_append, total_cons, beq_self_eq_true, chosen]
  omega

theorem estimate_squares (ok : n.Ok g) (idle : n.selected = none) (d) :
    t.estimate g never n ≤ 1 + bif (n.moveSquares g d).won then 0 else t.estimate g never (n.moveSquares g d) := by
  cases capped : t.capped <;> simp only [estimate, capped, if_true, Bool.false_eq_true, if_false]
  · exact value_squares hold ok idle d fun _ => capped
  have arrows := arrows_step (never := never) hold ok d
  split at arrows <;> rename_i hazard
  · obtain ⟨closed, same⟩ := Node.moveSquares_hazard hazard
    have start : t.value never ⟨g.direct, g.mirror, g.home, none, closed, false⟩ = t.value never g.startNode := rfl
    simp only [same, idle, ok.playing, cond_false, start, resetValue, Option.isSome_none, Bool.false_eq_true, if_false]
    omega
  have sum := value_squares (never := never) hold ok idle d (absurd · hazard)
  cases playing : (n.moveSquares g d).won <;> simp only [playing, cond_true, cond_false] at sum ⊢
  case true => omega
  have : t.resetValue g never n ≤ 1 + t.resetValue g never (n.moveSquares g d) := by
    unfold Node.hitsHazard at hazard
    simp only [Node.moveSquares, if_neg hazard, Node.refresh] at playing ⊢
    simp only [playing, Bool.false_eq_true, if_false] at arrows
    simp only [resetValue]; omega
  omega

theorem estimate_step (ok : n.Ok g) (a) :
    t.estimate g never n ≤ 1 + bif (n.step g a).won then 0 else t.estimate g never (n.step g a) := by
  have stays {m : Node} (h : t.value never n ≤ 1 + t.value never m)
      (same : m.won = n.won ∧ m.direct = n.direct ∧ m.mirror = n.mirror) :
      t.estimate g never n ≤ 1 + bif m.won then 0 else t.estimate g never m := by
    have : t.resetValue g never n ≤ 1 + t.resetValue g never m := by simp only [resetValue, same]; omega
    simp only [same, ok.playing, cond_false, estimate]; split <;> omega
  cases a
  case act => exact stays (Int.le_add_of_nonneg_left (by decide)) ⟨rfl, rfl, rfl⟩
  case deselect => exact stays (value_select ok _) ⟨rfl, rfl, rfl⟩
  case click => exact stays (value_select ok _) ⟨rfl, rfl, rfl⟩
  case arrow d =>
    cases selected : n.selected <;> simp only [Node.step, selected]
    · exact estimate_squares hold ok selected d
    · exact stays (value_push hold ok selected d) (by simp only [Node.pushMark]; (repeat' split) <;> exact ⟨rfl, rfl, rfl⟩)

theorem estimate_le {r} (ok : n.Ok g) (near : (space g).CanWin r n) : t.estimate g never n ≤ r := by
  induction r generalizing n with
  | zero => cases near
  | succ r ih =>
    obtain ⟨m, member, near⟩ := near
    obtain ⟨a, rfl⟩ := Node.mem_next.mp member
    have := estimate_step (never := never) hold ok a
    rw [cond_eq_ite] at this
    split at this
    · omega
    next playing => have := ih (ok.step a (by simpa using playing)) (near.resolve_left playing); omega

def bound : Bound (space g) where
  rulesOut horizon _ n :=
    if horizon = ever then
      t.hasUnreachableEntry n && (!t.capped || 255 ≤ t.arrows n.direct n.mirror || t.hasUnreachableEntry g.startNode)
    else horizon < t.estimate g horizon n
  sound {horizon _ n} out ok r short near := by
    split at out
    case isFalse finite =>
      have := estimate_le (never := horizon) hold ok near
      have := short.resolve_right finite
      simp at out; omega
    have le := estimate_le (never := r) hold ok near
    simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', decide_eq_true_eq] at out
    have := lt_value_of_unreachable (never := r) out.1
    simp only [estimate, resetValue] at le
    obtain (uncapped | far) | start := out.2
    · simp only [uncapped, Bool.false_eq_true, if_false] at le; omega
    · have : distance r (t.arrows g.direct g.mirror) ≤ _ := @arrows_le_value t r g.startNode
      have : r < distance r (t.arrows n.direct n.mirror) := by simp only [distance, far, if_true]; omega
      omega
    · have := lt_value_of_unreachable (never := r) start
      omega

end Tables
end M0r0
