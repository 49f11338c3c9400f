import CellLists

/-! ## An expression's value when a state is known only in outline -/

/-- The integers from `low` to `high`. -/
structure Span where
  (low high : Int)

namespace Span

def Has (s : Span) (n : Int) : Prop := s.low ≤ n ∧ n ≤ s.high

def exactly (n : Int) : Span := ⟨n, n⟩
def ofTruth (must may : Bool) : Span := ⟨truth must, truth may⟩
def must (s : Span) : Bool := 0 < s.low || s.high < 0
def may (s : Span) : Bool := s.low != 0 || s.high != 0
def isExact (s : Span) : Bool := s.low == s.high

def around (f : Cell → Int) : List Cell → Span
  | [] => exactly 0
  | [c] => exactly (f c)
  | c :: rest => let others := around f rest; ⟨min (f c) others.low, max (f c) others.high⟩

theorem has_exactly (n) : (exactly n).Has n := ⟨Int.le_refl _, Int.le_refl _⟩

theorem has_ofTruth {must may b : Bool} (sure : must = true → b = true) (possible : b = true → may = true) :
    (ofTruth must may).Has (truth b) := by
  cases must <;> cases may <;> cases b <;> simp_all [Has, ofTruth, truth]

theorem Has.tests {s : Span} {n} (h : s.Has n) : (s.must = true → n ≠ 0) ∧ (n ≠ 0 → s.may = true) := by
  simp [Has, must, may] at *; omega

theorem Has.exact {s : Span} {n} (h : s.Has n) (exact : s.isExact = true) : s.low = n := by
  simp [Has, isExact] at *; omega

theorem has_around {f c cells} (member : c ∈ cells) : (around f cells).Has (f c) := by
  fun_induction around f cells
  · cases member
  · exact List.mem_singleton.mp member ▸ has_exactly _
  next others ih =>
    obtain rfl | later := List.mem_cons.mp member
    · simp only [Has]; omega
    · have : others.Has (f c) := ih later
      simp only [Has] at *; omega

end Span

inductive Place | cell (c : Cell) | among (cells : Cells)

/-- What is known of a thing. -/
structure Box where
  place : Place
  flag : Option Bool := none
  facing : Option Dir := none

def Place.Has : Place → Cell → Prop
  | cell c, here => c = here
  | among cells, here => cells.has here = true

def Place.span (f : Cell → Int) : Place → Span
  | cell c => .exactly (f c)
  | among cells => .around f cells.toList

def Place.on (set : Cells) : Place → Span
  | cell c => .exactly (truth (set.has c))
  | among cells => .ofTruth (cells.minus set ≡ 0) (!(cells ∩ set ≡ 0))

def Box.Has (box : Box) (t : Thing) : Prop :=
  box.place.Has t.cell ∧ (∀ flag ∈ box.flag, flag = t.flag) ∧ ∀ d ∈ box.facing, d = t.facing

def Thing.box (t : Thing) : Box := ⟨.cell t.cell, t.flag, t.facing⟩

theorem Thing.has_box (t : Thing) : t.box.Has t := by simp [box, Box.Has, Place.Has]

/-- If `fine`, a box for each cell: that is slower, and may settle more. -/
def Box.split (fine : Bool) (box : Box) : List Box :=
  match box.place with
  | .cell _ => [box]
  | .among cells =>
    bif fine then cells.toList.map ({ box with place := .cell · }) else bif cells ≡ 0 then [] else [box]

theorem Box.Has.split {box : Box} {t} (h : box.Has t) (fine) : ∃ piece ∈ box.split fine, piece.Has t := by
  obtain ⟨_ | cells, flag, facing⟩ := box
  · exact ⟨_, List.mem_cons_self, h⟩
  have inside : cells.has t.cell = true := h.1
  have some : (cells ≡ 0) = false := Bool.eq_false_iff.mpr fun empty => by simp [Nat.eq_of_beq_eq_true empty] at inside
  simp only [Box.split, some, Bool.cond_eq_ite]
  split
  · exact ⟨_, List.mem_map_of_mem (Cells.mem_toList.mpr inside), rfl, h.2⟩
  · exact ⟨_, List.mem_cons_self, h⟩

/-- From `least` to `most` things of a kind, each in one of the boxes. -/
structure Part where
  kind : Kind
  (least most : Nat)
  boxes : List Box

def Part.Allows (part : Part) (t : Thing) : Prop := t.kind = part.kind ∧ ∃ box ∈ part.boxes, box.Has t

abbrev Outline := List Part

namespace Outline

inductive Shows : Outline → List Thing → Prop
  | nil : Shows [] []
  | part {part : Part} {things} : (∀ t ∈ things, part.Allows t) → part.least ≤ things.length →
    things.length ≤ part.most → Shows [part] things
  | append {a b x y} : Shows a x → Shows b y → Shows (a ++ b) (x ++ y)
  | perm {outline x y} : Shows outline x → x.Perm y → Shows outline y

theorem Shows.cons {kind boxes outline t things} (first : (Part.mk kind 1 1 boxes).Allows t) (rest : Shows outline things) :
    Shows (⟨kind, 1, 1, boxes⟩ :: outline) (t :: things) :=
  .append (.part (things := [t]) (by simpa) (Nat.le_refl _) (Nat.le_refl _)) rest

theorem Shows.each {α : Type} {kind} {boxes : α → List Box} {thing : α → Thing} {items : List α}
    (h : ∀ a ∈ items, (Part.mk kind 1 1 (boxes a)).Allows (thing a)) :
    Shows (items.map fun a => ⟨kind, 1, 1, boxes a⟩) (items.map thing) := by
  induction items with
  | nil => exact .nil
  | cons a rest ih => exact .cons (h a (by simp)) (ih fun a member => h a (by simp [member]))

theorem Shows.split {α : Type} {a b} {thing : α → Thing} {items : List α} (test : α → Bool)
    (yes : Shows a ((items.filter test).map thing)) (no : Shows b ((items.filter (!test ·)).map thing)) :
    Shows (a ++ b) (items.map thing) :=
  (yes.append no).perm (List.map_append ▸ (List.filter_append_perm test items).map thing)

/-- How many things of these kinds pass a test. -/
def count (fine : Bool) (kinds : List Kind) (test : Box → Span) : Outline → Span
  | [] => .exactly 0
  | part :: rest =>
    let others := count fine kinds test rest
    bif kinds.contains part.kind then
      let boxes := part.boxes.flatMap (·.split fine)
      ⟨bif part.least ≡ 0 || !boxes.all (test · |>.must) then others.low else part.least + others.low,
        bif part.most ≡ 0 || !boxes.any (test · |>.may) then others.high else part.most + others.high⟩
    else others

theorem Shows.count {outline things} (shows : Shows outline things) {fine kinds test} {value : Thing → Int}
    (bounds : ∀ (box : Box) t, box.Has t → (test box).Has (value t)) :
    (count fine kinds test outline).Has (things.countP fun t => kinds.contains t.kind && value t != 0) := by
  induction shows with
  | nil => exact Span.has_exactly 0
  | perm _ perm ih => rwa [← perm.countP_eq]
  | @append a b _ _ _ _ one two =>
    have adds (a) :
        let sum := Outline.count fine kinds test
        (sum (a ++ b)).low = (sum a).low + (sum b).low ∧ (sum (a ++ b)).high = (sum a).high + (sum b).high := by
      dsimp only
      induction a with
      | nil => simp [Outline.count, Span.exactly]
      | cons part rest ih =>
        simp only [List.cons_append, Outline.count]
        cases kinds.contains part.kind
        · exact ih
        · simp only [cond_true]; constructor <;> simp only [Bool.cond_eq_ite] <;> split <;> omega
    have := adds a
    simp only [Span.Has, List.countP_append] at *
    omega
  | @part part things allowed least most =>
    simp only [Outline.count]
    cases listed : kinds.contains part.kind
    · rw [List.countP_eq_zero.mpr fun t member => by simp only [(allowed t member).1, listed]; simp]
      exact Span.has_exactly 0
    have boxed (t) (member : t ∈ things) : ∃ box ∈ part.boxes.flatMap (·.split fine), (test box).Has (value t) :=
      have ⟨box, listed, has⟩ := (allowed t member).2
      have ⟨piece, inside, has⟩ := has.split fine
      ⟨piece, List.mem_flatMap.mpr ⟨box, listed, inside⟩, bounds _ _ has⟩
    generalize part.boxes.flatMap _ = boxes at boxed
    simp only [cond_true, Span.Has, Span.exactly]
    constructor
    · cases all : boxes.all _
      · simp
      rw [List.countP_eq_length.mpr fun t member => (boxed t member).elim fun box h => by
        simp only [(allowed t member).1, listed]; simpa using h.2.tests.1 (List.all_eq_true.mp all box h.1)]
      cases part.least ≡ 0 <;> simp; omega
    · cases any : boxes.any _
      · rw [List.countP_eq_zero.mpr fun t member => (boxed t member).elim fun box h => by
          have := mt h.2.tests.2 (List.any_eq_false.mp any box h.1); simp_all]
        simp
      have := List.countP_le_length (l := things) (p := fun t => kinds.contains t.kind && value t != 0)
      cases zero : part.most ≡ 0
      · simp only [Bool.not_true, Bool.or_false, cond_false]; omega
      · have := Nat.eq_of_beq_eq_true zero; simp only [Bool.true_or, cond_true]; omega

end Outline

namespace Expr

def span (fine : Bool) (outline : Outline) (named : Nat → Box) : Expr → Span
  | number n => .exactly n
  | row x => (named x).place.span Cell.row
  | col x => (named x).place.span Cell.col
  | facing x => (named x).facing.elim ⟨0, 3⟩ (.exactly ·.number)
  | flag x => (named x).flag.elim ⟨0, 1⟩ (.exactly <| truth ·)
  | on x cells => (named x).place.on cells
  | within r c cells =>
    let r := r.span fine outline named; let c := c.span fine outline named
    bif r.isExact && c.isExact then .exactly (truth (cells.hasAt r.low c.low)) else .ofTruth false true
  | add a b =>
    let a := a.span fine outline named; let b := b.span fine outline named
    ⟨a.low + b.low, a.high + b.high⟩
  | neg a => let a := a.span fine outline named; ⟨-a.high, -a.low⟩
  | abs a => let a := a.span fine outline named; ⟨max 0 (max a.low (-a.high)), max a.high (-a.low)⟩
  | mod a n =>
    let a := a.span fine outline named
    bif n ≡ 0 then a else bif a.isExact then .exactly (a.low % n) else ⟨0, n - 1⟩
  | equal a b =>
    let a := a.span fine outline named; let b := b.span fine outline named
    .ofTruth (a.high ≤ b.low && b.high ≤ a.low) (a.low ≤ b.high && b.low ≤ a.high)
  | less a b =>
    let a := a.span fine outline named; let b := b.span fine outline named
    .ofTruth (a.high < b.low) (a.low < b.high)
  | not a => let a := a.span fine outline named; .ofTruth (!a.may) (!a.must)
  | and a b =>
    let a := a.span fine outline named
    bif a.may then let b := b.span fine outline named; .ofTruth (a.must && b.must) b.may else .ofTruth false false
  | count x kinds body => outline.count fine kinds fun box => body.span fine outline (assign named x box)

theorem has_span {outline : Outline} {things} (shows : outline.Shows things) (fine) (e : Expr) {boxes : Nat → Box} {named}
    (boxed : ∀ x, (boxes x).Has (named x)) : (e.span fine outline boxes).Has (e.value things named) := by
  have spans {place : Place} {c} (h : place.Has c) (f) : (place.span f).Has (f c) := by
    cases place
    · exact h ▸ Span.has_exactly _
    · exact Span.has_around (Cells.mem_toList.mpr h)
  induction e generalizing boxes named <;> simp only [span, value]
  case number => exact Span.has_exactly _
  case row x | col x => exact spans (boxed x).1 _
  case facing x =>
    cases known : (boxes x).facing
    · cases (named x).facing <;> simp [Span.Has, Dir.number]
    · exact (boxed x).2.2 _ known ▸ Span.has_exactly _
  case flag x =>
    cases known : (boxes x).flag
    · cases (named x).flag <;> simp [Span.Has, truth]
    · exact (boxed x).2.1 _ known ▸ Span.has_exactly _
  case on x set =>
    have inside := (boxed x).1
    generalize (boxes x).place = place at inside
    obtain c | cells := place
    · exact (inside : c = _) ▸ Span.has_exactly _
    replace inside : cells.has _ = true := inside
    refine Span.has_ofTruth (fun all => ?_) fun has => (Bool.not_eq_true' _).mpr (Bool.eq_false_iff.mpr fun none => ?_)
    · simpa [inside] using congrArg (Cells.has · (named x).cell) (Nat.eq_of_beq_eq_true all)
    · simpa [inside, has] using congrArg (Cells.has · (named x).cell) (Nat.eq_of_beq_eq_true none)
  case within one two =>
    simp only [Bool.cond_eq_ite, Bool.and_eq_true]
    split
    next exact => rw [(one boxed).exact exact.1, (two boxed).exact exact.2]; exact Span.has_exactly _
    · exact Span.has_ofTruth nofun fun _ => rfl
  case add one two => have := one boxed; have := two boxed; simp only [Span.Has] at *; omega
  case neg one | abs one => have := one boxed; simp only [Span.Has] at *; omega
  case mod a n one =>
    simp only [Bool.cond_eq_ite, Nat.beq_eq]
    split
    next zero => simpa [zero] using one boxed
    split
    next exact => rw [(one boxed).exact exact]; exact Span.has_exactly _
    · exact ⟨Int.emod_nonneg _ (by omega), Int.le_sub_one_of_lt (Int.emod_lt_of_pos _ (by omega))⟩
  case equal one two | less one two =>
    have ⟨_, _⟩ := one boxed; have ⟨_, _⟩ := two boxed
    apply Span.has_ofTruth <;> simp <;> omega
  case not one =>
    have := (one boxed).tests
    clear one spans boxed
    apply Span.has_ofTruth <;> grind
  case and a _ one two =>
    have := (one boxed).tests; have := (two boxed).tests
    clear one two spans boxed
    cases may : (a.span fine outline boxes).may <;> apply Span.has_ofTruth <;> grind
  case count x _ _ ih =>
    exact shows.count fun box t has => ih fun y => by unfold assign; cases y ≡ x; exact boxed y; exact has

/-- Whether it holds in every state that the outline shows. -/
def isSure (outline : Outline) : Expr → Bool
  | and a b => a.isSure outline && b.isSure outline
  | e => [false, true].any fun fine => (e.span fine outline fun _ => { place := .cell 0 }).must

theorem holds_of_isSure {outline : Outline} {things} {e : Expr} (shows : outline.Shows things)
    (sure : e.isSure outline = true) : e.holds things = true := by
  fun_induction isSure outline e
  case case1 one two =>
    have ⟨first, second⟩ := Bool.and_eq_true_iff.mp sure
    simp only [holds] at one two ⊢
    rw [value, one first, two second]; rfl
  case case2 e _ =>
    have ⟨fine, _, must⟩ := List.any_eq_true.mp sure
    exact bne_iff_ne.mpr ((e.has_span shows fine fun _ => by exact ⟨rfl, nofun, nofun⟩).tests.1 must)

end Expr
