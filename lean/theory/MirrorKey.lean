import Checks
import GridLemmas
import Invariant
import M0r0

/-! ## The mirror key

On a left-right symmetric board whose axis is wholly blocked, mirrored squares stay mirrored and
never meet. Switches need no symmetry: a colour opens all of its doors at once. -/

namespace M0r0

/-- `test` holds for each cell of the map and of its border. -/
noncomputable def everywhere (rows cols : Nat) (test : Cell → Bool) : Bool :=
  allBelow (rows + 2) fun row => allBelow (cols + 2) fun col => test (Nat.add (Nat.mul row 66) col)

def reflect (cols : Nat) (c : Nat) : Nat := c / 66 * 66 + (cols + 1 - c % 66)

def Symmetric (rows cols : Nat) (set : Cells) : Prop :=
  ∀ c : Nat, c / 66 < rows + 2 → c % 66 < cols + 2 → set.has (reflect cols c) = set.has c

/-- A square may stand only on the map and off the axis. With an even width the axis runs between
two cells: the model's squares pass through each other there, but the real ones win. -/
def OffAxis (rules : Rules) (rows cols c : Nat) : Prop :=
  1 ≤ c / 66 ∧ c / 66 ≤ rows ∧ 1 ≤ c % 66 ∧ c % 66 ≤ cols ∧ 2 * (c % 66) ≠ cols + 1 ∧
    (rules.isModel = false → 2 * (c % 66) ≠ cols ∧ 2 * (c % 66) ≠ cols + 2)

structure KeyBoard (rules : Rules) (b : Board) (rows cols : Nat) : Prop where
  narrow : cols ≤ 64
  walls : Symmetric rows cols b.passable
  hazards : Symmetric rows cols b.hazards
  doors : ∀ colour ∈ b.colours, Symmetric rows cols colour.doors
  axis : ∀ c : Nat, c / 66 < rows + 2 → c % 66 < cols + 2 →
    (b.passable.minus b.hazards).has c = true → OffAxis rules rows cols c
  home : OffAxis rules rows cols b.direct ∧ b.mirror = reflect cols b.direct ∧ b.marks = 0

structure Key (rules : Rules) (rows cols : Nat) (s : State) : Prop where
  placed : OffAxis rules rows cols s.direct
  mirrored : s.mirror = reflect cols s.direct
  noMarks : s.marks = 0
  noSelection : s.selected = none
  doors : Symmetric rows cols s.closed

variable {rules : Rules} {b : Board} {rows cols : Nat} {s : State}

theorem symmetric_doors (squares) : ∀ colours : List Colour,
    (∀ colour ∈ colours, Symmetric rows cols colour.doors) →
    Symmetric rows cols (doorsLeftClosed squares colours)
  | [], _, c, _, _ => by simp [doorsLeftClosed]
  | colour :: rest, all, c, row, col => by
    have others := symmetric_doors squares rest (fun _ h => all _ (.tail _ h)) c row col
    have own := all colour (.head _) c row col
    cases h : colour.switches.meets squares <;> simp [doorsLeftClosed, h, others, own]

theorem Key.refresh (kb : KeyBoard rules b rows cols) (key : Key rules rows cols s) :
    Key rules rows cols (refresh b s) :=
  ⟨key.placed, key.mirrored, key.noMarks, key.noSelection, symmetric_doors _ _ kb.doors⟩

theorem reflect_go {c : Nat} (narrow : cols ≤ 64) (placed : OffAxis rules rows cols c) (d) :
    ∃ next : Nat, Cell.go c d = next ∧ next / 66 < rows + 2 ∧ next % 66 < cols + 2 ∧
      @Eq Nat (Cell.go (reflect cols c) (mirrored d)) (reflect cols next) ∧
      (rules.isModel = false → next ≠ reflect cols c) := by
  obtain ⟨_, _, _, _, _, apart⟩ := placed
  refine ⟨_, rfl, ?_, ?_, ?_, fun official => have := apart official; ?_⟩ <;> clear apart <;>
    cases d <;> simp only [Cell.go, mirrored, reflect, Nat.sub_eq, Nat.add_eq] <;> omega

theorem OffAxis.ne_reflect {c : Nat} (placed : OffAxis rules rows cols c) : c ≠ reflect cols c := by
  obtain ⟨_, _, _, _, _, -⟩ := placed
  unfold reflect
  omega

/-- The squares land on mirrored cells. -/
theorem Key.land (kb : KeyBoard rules b rows cols) (key : Key rules rows cols s) (d) :
    ∃ c : Nat, landing b s s.direct d = c ∧
      landing b s s.mirror (M0r0.mirrored d) = reflect cols c ∧
      b.hazards.has (reflect cols c) = b.hazards.has c ∧
      (b.hazards.has c = false → OffAxis rules rows cols c) ∧
      (rules.isModel = false → c ≠ s.mirror) := by
  obtain ⟨next, go, row, col, image, apart⟩ := reflect_go kb.narrow key.placed d
  have alike : (free b s).has (reflect cols next) = (free b s).has next := by
    simp [free, key.noMarks, kb.walls next row col, key.doors next row col]
  rw [landing, landing, key.mirrored, go, image, alike]
  cases h : (free b s).has next
  · have ⟨_, _, _, _, _⟩ := key.placed
    exact ⟨s.direct, rfl, rfl, kb.hazards _ (by omega) (by omega), fun _ => key.placed,
      fun _ => key.placed.ne_reflect⟩
  · refine ⟨_, rfl, rfl, kb.hazards _ row col, fun safe => kb.axis _ row col ?_, apart⟩
    simp_all [free]

theorem key_keeps (kb : KeyBoard rules b rows cols) :
    (game rules b).Keeps (Key rules rows cols) := by
  intro s a key
  have ⟨placed, mirrored, noMarks, noSelection, doors⟩ := key
  cases a with
  | click c => exact ⟨_, rfl, placed, mirrored, noMarks, by simp [noMarks], doors⟩
  | deselect => exact ⟨_, rfl, placed, mirrored, noMarks, rfl, doors⟩
  | act => exact ⟨_, rfl, key.refresh kb⟩
  | arrow d =>
    obtain ⟨c, direct, mirror, alike, offAxis, apart⟩ := key.land kb d
    simp only [game, step, noSelection, moveSquares, direct, mirror, alike, Bool.or_self]
    cases hazard : b.hazards.has c
    · have placed := offAxis hazard
      have noWin : (c ≡ reflect cols c ||
          (c ≡ s.mirror && reflect cols c ≡ s.direct) && !rules.isModel) = false := by
        rw [← Bool.not_eq_true]
        cases h : rules.isModel <;> simp [placed.ne_reflect, apart, h]
      rw [noWin]
      exact ⟨_, rfl, Key.refresh kb ⟨placed, rfl, noMarks, rfl, doors⟩⟩
    · have back : Key rules rows cols
          { s with direct := b.direct, mirror := b.mirror, marks := b.marks } :=
        ⟨kb.home.1, kb.home.2.1, kb.home.2.2, noSelection, doors⟩
      refine ⟨_, rfl, ?_⟩
      unfold restart
      cases rules.isModel
      · exact back
      · exact back.refresh kb

theorem key_no_win (kb : KeyBoard rules b rows cols) :
    ∀ s a, Key rules rows cols s → step rules b s a ≠ .won :=
  (key_keeps kb).noWin

theorem unsolvable_by_mirror_key (kb : KeyBoard rules b rows cols) (key : Key rules rows cols s) :
    (game rules b).Unsolvable s :=
  (key_keeps kb).unsolvable key

/-! The kernel checks the premises cell by cell. -/

instance {c} : Decidable (OffAxis rules rows cols c) := by unfold OffAxis; infer_instance

theorem everywhere_sound {test} (h : everywhere rows cols test = true) (c : Nat)
    (row : c / 66 < rows + 2) (col : c % 66 < cols + 2) : test c = true := by
  have found : test (c / 66 * 66 + c % 66) = true := allBelow_sound (allBelow_sound h _ row) _ col
  rwa [Nat.div_add_mod'] at found

noncomputable def isSymmetric (rows cols : Nat) (set : Cells) : Bool :=
  set ≡ 0 || everywhere rows cols fun c => set.has (reflect cols c) == set.has c

theorem Symmetric.check {set : Cells} (h : isSymmetric rows cols set = true) :
    Symmetric rows cols set := by
  intro c row col
  rcases Bool.or_eq_true_iff.mp h with empty | h
  · simp [Nat.eq_of_beq_eq_true empty]
  · exact eq_of_beq (everywhere_sound h c row col)

theorem check_doors {colours : List Colour}
    (h : (colours.all fun colour => isSymmetric rows cols colour.doors) = true) :
    ∀ colour ∈ colours, Symmetric rows cols colour.doors :=
  fun colour member => .check (List.all_eq_true.mp h colour member)

theorem check_axis {set : Cells}
    (h : (everywhere rows cols fun c => !set.has c || OffAxis rules rows cols c) = true) (c : Nat)
    (row : c / 66 < rows + 2) (col : c % 66 < cols + 2) (member : set.has c = true) :
    OffAxis rules rows cols c := by
  simpa [member] using everywhere_sound h c row col

end M0r0
