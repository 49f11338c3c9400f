import Verify.Wa30.Values

/-! ## No turn raises the slack

A held doughnut's price is added to its holder's value here, and all doughnuts' prices are taken
off. That is the same sum, and it needs no list of the loose ones. -/

namespace Wa30
open List

variable (g : Setting) (p : Prices) (next : Values)

@[inline] def loadPrice (loose : Nat → Int) (c : Nat) : Option Dir → Int
  | none => 0
  | some offset => loose (Cell.go c offset)

@[inline] def Node.worth (loose : Nat → Int) (values : Values) (n : Node) : Int :=
  values.player n.facing n.holding n.player + (if n.holding then loose n.front else 0)
    + n.moles.total (fun m => values.mole m.role m.holds m.cell + loadPrice loose m.cell m.holds)
    - n.doughnuts.total loose

def Agent.before (m : Agent) : Int := moleBefore g p next m.role m.holds m.cell + loadPrice p.loose m.cell m.holds
def Agent.after (m : Agent) : Int := moleAfter g p next m.role m.holds m.cell + loadPrice p.loose m.cell m.holds

def Node.playerShare (n : Node) : Int :=
  playerAfter g p next n.facing n.holding n.player + if n.holding then p.loose n.front else 0

/-- Within a turn: the share of the doughnuts and of those who have moved. -/
def Node.share (n : Node) : Int :=
  n.playerShare g p next + n.moles.total (·.after g p next) - n.doughnuts.total p.loose

variable {g p next} {n last : Node} {m : Agent} {later : List Agent}

theorem Node.worth_le_share : n.worth p.loose next ≤ n.share g p next := by
  have player : next.player n.facing n.holding n.player ≤ playerAfter g p next n.facing n.holding n.player := by
    cases n.holding <;> simp [playerAfter, exposed, le_orIf]
  have moles := total_le (l := n.moles) (g := (·.after g p next))
    (f := fun m => next.mole m.role m.holds m.cell + loadPrice p.loose m.cell m.holds) fun m _ => by
      obtain ⟨role, _, _ | _, _⟩ := m <;> cases h : role.thief <;> simp [Agent.after, moleAfter, exposed, le_orIf, h]
  unfold worth share playerShare
  omega

theorem Node.share_join (o) : (n.join [o]).share g p next = n.share g p next + o.after g p next := by
  change n.playerShare g p next + (n.moles ++ [o]).total _ - n.doughnuts.total _ = _
  simp [share]; omega

theorem Setting.employs_thief {role : Role} (h : g.employs role = true) (thief : role.thief = true) :
    g.employs .first = true := by
  cases role <;> simp_all [employs, Role.thief]; omega

theorem Node.Ok.total_moved (ok : n.Ok g) {c} (held : 0 < n.holders c) (f target) :
    (n.doughnuts.moved c target).total f = n.doughnuts.total f - f c + f target := by
  obtain ⟨_, _, split, moved⟩ := moved_split (ok.load_once held) target
  rw [moved, split]; simp; omega

/-- Only a thief takes from a holder, who then pays what the thief may earn. -/
theorem Node.share_wrest (ok : (n.join (m :: later)).Ok g) {c}
    (wants : (n.join (m :: later)).Wants g m.role c) :
    (n.wrest c).share g p next + p.loose c ≤
      n.share g p next + if m.role.thief then max (p.loose c) (p.byThief c) else p.loose c := by
  have one := ok.holders_le c
  have thieves := Setting.employs_thief (ok.moles m mem_join).2
  obtain ⟨-, away, free⟩ := wants
  simp only [holders, join, countP_append, front] at one
  simp only [guards, join, front, Bool.or_eq_false_iff, any_append, any_eq_false] at free
  replace free := And.intro free.1 free.2.1
  have pays (holding empty) (thief : m.role.thief = true) :
      empty - p.byThief c ≤ exposed g p holding empty c := by
    simp_all [exposed, le_orIf, Setting.zone]
  obtain none | ⟨early, ⟨role, cell, holds, number⟩, late, split, has, first, second⟩ :=
    none_or_one (·.holdsAt c) (l := n.moles) (by omega)
  · simp only [share, wrest, lose_nothing none, playerShare, front, playerAfter]
    have := pays (next.player n.facing true n.player) (next.player n.facing false n.player)
    replace free := free.1
    clear one none pays thieves
    grind
  · obtain ⟨offset, rfl, rfl⟩ := Agent.holdsAt_iff.mp has
    have free := free.2 ⟨role, cell, some offset, number⟩ (by simp [split])
    simp at free
    have := pays (next.mole role (some offset) cell) (next.mole role none cell) free.1
    have still : (n.holding && Cell.go n.player n.facing != Cell.go cell offset) = n.holding := by
      simp only [split, countP_append, countP_cons, has, if_true] at one
      clear pays this first second thieves ‹_ ∧ ∀ _, _›
      grind
    simp only [share, wrest, split, map_append, map_cons, lose_nothing first, lose_nothing second,
      playerShare, front, still, total_append, total_cons]
    simp [Agent.lose, Agent.after, moleAfter, loadPrice, free] at this ⊢
    omega

theorem Node.share_take (ok : (n.join (m :: later)).Ok g) {d}
    (allowed : (n.join (m :: later)).Allows g m (.take d)) :
    (n.perform g m (.take d)).share g p next ≤ n.share g p next + taking g p next m.role m.cell := by
  have := share_wrest (p := p) (next := next) ok allowed.2
  have := take_le (p := p) (next := next) (ok.doughnuts _ allowed.2.1) allowed.2.2.1
  simp only [perform, share_join, Agent.after, loadPrice]
  omega

theorem Node.share_perform (ok : (n.join (m :: later)).Ok g) {deed}
    (allowed : (n.join (m :: later)).Allows g m deed) :
    (n.perform g m deed).share g p next + (if deed.takes then earnedSkip g p m.role else 0) ≤
      n.share g p next + m.before g p next := by
  cases deed
  case take d =>
    have := share_take (p := p) (next := next) ok allowed
    have := @taking_le g p next m.cell m.role
    simp only [Deed.takes, if_true, Agent.before, allowed.1, moleBefore, loadPrice]
    omega
  all_goals simp only [perform, share_join, Deed.takes, Bool.false_eq_true, if_false, Agent.before, Agent.after]
  case rest => have := @rest_le g p next m.cell m.role m.holds; omega
  case walk d =>
    have := roam_le (p := p) (next := next) m.role allowed.2.1
    simp only [allowed.1, moleBefore, moleAfter, loadPrice]; omega
  case drop offset =>
    have := drop_le (p := p) (next := next) allowed.2
    simp only [allowed.1, moleBefore, moleAfter, loadPrice, share, playerShare, front, (g.letGo_perm ..).total]
    omega
  case carry offset d =>
    have := carry_le (p := p) (next := next) allowed.2.1 allowed.2.2.1 allowed.2.2.2.1
    have moved := ok.total_moved (holders_load mem_join (Agent.holdsAt_iff.mpr ⟨_, allowed.1, rfl⟩)) p.loose
    simp only [join] at moved
    simp only [allowed.1, moleBefore, loadPrice, share, playerShare, front, moved,
      Bits.go_comm (ok.moles m mem_join).1 offset d]
    omega

theorem earnedSkip_nonneg (role) : 0 ≤ earnedSkip g p role := by unfold earnedSkip; split <;> omega

theorem Node.worth_moveMoles {skip} (ok : (n.join later).Ok g) (h : last ∈ n.moveMoles g later skip) :
    last.worth p.loose next ≤ n.share g p next + later.total (·.before g p next) := by
  induction later generalizing n skip with
  | nil => rw [mem_singleton.mp h]; simpa using worth_le_share
  | cons m later ih =>
    obtain ⟨deed, allowed, h, -⟩ := mem_moveMoles ok h
    have := ih (ok.perform allowed) h
    have := share_perform (p := p) (next := next) ok allowed
    have := @earnedSkip_nonneg g p m.role
    simp only [total_cons]
    omega

/-- The same, if thief `r` is beside a doughnut outside the nests that the player holds. If it has to
skip, an earlier thief has earned what it pays. -/
theorem Node.worth_robbed {early late : List Agent} {r : Agent} {offset skip}
    (ok : (n.join (early ++ r :: late)).Ok g) (h : last ∈ n.moveMoles g (early ++ r :: late) skip)
    (thief : r.role.thief = true) (empty : r.holds = none)
    (away : (g.zone r.role).has (Cell.go r.cell offset) = false)
    (phase : if skip = some true then ∀ o ∈ early ++ [r], o.role = .later
      else n.holding = true ∧ n.front = Cell.go r.cell offset) :
    last.worth p.loose next ≤ n.share g p next + early.total (·.before g p next)
      + robbed g p next r.role r.cell + late.total (·.before g p next)
      + if skip = some true then (p.skip : Int) else 0 := by
  induction early generalizing n skip with
  | nil =>
    obtain ⟨deed, allowed, h, forced⟩ := mem_moveMoles ok h
    have := worth_moveMoles (p := p) (next := next) (ok.perform allowed) h
    rw [thief] at forced
    split at phase <;> rename_i skips <;> simp only [skips, if_true, if_false, total_nil] at forced ⊢
    · have pays : next.mole r.role none r.cell - p.skip ≤ robbed g p next r.role r.cell := by
        simp [robbed, le_orIf, phase r (by simp)]
      simp only [forced, perform, share_join, Agent.after, empty, moleAfter, loadPrice] at this
      omega
    · have holder : 0 < (n.join (r :: late)).holders (Cell.go r.cell offset) :=
        phase.2 ▸ holders_front (n := n.join (r :: late)) phase.1
      have alone : (n.join (r :: late)).moles.countP (·.holdsAt (Cell.go r.cell offset)) = 0 := by
        have one := ok.holders_le (Cell.go r.cell offset)
        have holds : ((n.join (r :: late)).holding && (n.join (r :: late)).front == Cell.go r.cell offset) = true := by
          simpa [join, front] using phase
        rw [nil_append, holders, holds, cond_true] at one
        omega
      have takes := forced offset empty ⟨ok.load_mem holder, away, by
        rw [countP_eq_zero] at alone
        simp +contextual [guards, thief, alone]⟩
      cases deed <;> try cases takes
      have := share_take (p := p) (next := next) ok allowed
      have : taking g p next r.role r.cell ≤ robbed g p next r.role r.cell := by simp [robbed, le_orIf]
      omega
  | cons m early ih =>
    obtain ⟨deed, allowed, h, forced⟩ := mem_moveMoles ok h
    have step := share_perform (p := p) (next := next) ok allowed
    have order := ok.precedes
    have := @earnedSkip_nonneg g p m.role
    replace ih := ih (ok.perform allowed) h
    simp only [total_cons]
    by_cases skips : skip = some true
    · subst skips
      simp only [if_true, cons_append, forall_mem_cons] at phase
      obtain rfl : deed = .rest := by simpa [phase.1, Role.thief] using forced
      simp only [Deed.takes, Bool.false_eq_true, if_false, if_true] at ih step ⊢
      have := ih phase.2
      omega
    simp only [skips, if_false] at phase ⊢
    by_cases steals : deed.takes = true ∧ m.role.thief = true
    · simp only [steals, if_true, earnedSkip, (order r (by simp) steals.2).2] at ih step
      have := ih fun o member => (order o (by simp at member ⊢; grind) steals.2).1
      omega
    have calm : (if deed.takes then some m.role.thief else skip) ≠ some true := by
      split <;> simp_all only [ne_eq, Option.some.injEq, true_and, not_false_eq_true, Bool.false_eq_true]
    simp only [calm, if_false] at ih
    have := ih (by
      cases deed <;> try exact phase
      have free := (Bool.or_eq_false_iff.mp allowed.2.2.2).1
      simp only [Deed.takes, true_and, Bool.not_eq_true] at steals
      simp only [steals, join, front] at free
      exact ⟨by simpa [perform, join, wrest, front, phase.1] using free, phase.2⟩)
    omega

variable (g p next) in
/-- The values at the start of the turn. -/
@[inline] def Values.earlier : Values := ⟨playerBefore g p next, moleBefore g p next⟩

theorem Node.worth_replies (ok : n.Ok g) (h : last ∈ n.replies g) :
    last.worth p.loose next ≤
      n.playerShare g p next + n.moles.total (·.before g p next) - n.doughnuts.total p.loose := by
  have := worth_moveMoles (p := p) (next := next) (n := { n with moles := [] }) ok h
  change _ ≤ n.playerShare g p next + 0 - n.doughnuts.total _ + n.moles.total _ at this
  omega

theorem Node.worth_earlier : n.worth p.loose (next.earlier g p) =
    playerBefore g p next n.facing n.holding n.player + (if n.holding then p.loose n.front else 0)
      + n.moles.total (·.before g p next) - n.doughnuts.total p.loose := rfl

theorem Node.worth_lift (ok : n.Ok g) (empty : n.holding = false) (there : n.front ∈ n.doughnuts)
    (h : last ∈ (n.movePlayer g .act).replies g) :
    last.worth p.loose next ≤ n.worth p.loose (next.earlier g p) := by
  have ok' := ok.movePlayer .act
  simp only [movePlayer, empty, has_eq, there, decide_true, Bool.false_eq_true, if_false, if_true] at h ok'
  have plain := worth_replies (p := p) (next := next) ok' h
  have lies := ok.doughnuts _ there
  simp only [worth_earlier, empty, playerBefore, Bool.false_eq_true, if_false]
  obtain none | ⟨early, ⟨role, cell, holds, number⟩, late, split, has, first, second⟩ :=
    none_or_one (·.holdsAt n.front) (l := n.moles) (Nat.le_trans (Nat.le_add_left ..) (ok.holders_le _))
  · have := lift_le (p := p) (next := next) lies
    simp only [lose_nothing none, playerShare, if_true] at plain
    simp only [front] at plain ⊢
    omega
  obtain ⟨offset, rfl, same⟩ := Agent.holdsAt_iff.mp has
  have employed := (ok.moles ⟨role, cell, some offset, number⟩ (by simp [split])).2
  have earns := rob_le (p := p) (next := next) lies (by
    cases role
    · exact .inl employed
    all_goals exact .inr (Setting.employs_thief employed rfl))
  have pays := @bereft_le g p next cell role offset
  simp only [split, map_append, map_cons, lose_nothing first, lose_nothing second] at h ok' plain
  simp only [Agent.lose, has, if_true] at h ok' plain
  simp only [front] at same
  split at pays
  next outside =>
    simp only [Bool.and_eq_true, Bool.not_eq_true'] at outside
    have := worth_robbed (p := p) (next := next) (n := { n with holding := true, moles := [] })
      (skip := none) (r := ⟨role, cell, none, number⟩) ok' h outside.1 rfl outside.2 (by simp [front, same])
    simp [split, share, playerShare, front, Agent.before, moleBefore, loadPrice, same] at this pays ⊢
    omega
  · simp [split, playerShare, front, Agent.before, moleBefore, loadPrice, same] at plain pays ⊢
    omega

theorem Node.worth_knock (ok : n.Ok g) (empty : n.holding = false) (bare : n.front ∉ n.doughnuts)
    (idle : ∀ m ∈ n.moles, 0 ≤ next.mole m.role none m.cell) (h : last ∈ (n.movePlayer g .act).replies g) :
    last.worth p.loose next ≤ n.worth p.loose (next.earlier g p) := by
  refine Int.le_trans (worth_replies (ok.movePlayer .act) h) ?_
  simp only [movePlayer, empty, has_eq, bare, decide_false, Bool.false_eq_true, if_false, worth_earlier,
    playerBefore, playerShare, playerAfter]
  have stay := @turn_le g p next n.player n.facing n.facing
  have kept {l : List Agent} (h : ∀ m ∈ l, (m.role.thief && m.cell == n.front) = false) :
      l.filter (fun m => !(m.role.thief && m.cell == n.front)) = l :=
    filter_eq_self.mpr fun m member => by simp only [h m member, Bool.not_false]
  obtain none | ⟨early, ⟨role, cell, holds, number⟩, late, split, has, first, second⟩ :=
    none_or_one (fun m => m.role.thief && m.cell == n.front) (l := n.moles)
      (Nat.le_trans (countP_mono_left (by simp)) (Nat.le_trans (Nat.le_add_left ..) (ok.apart n.front)))
  · rw [kept none]; omega
  have member : ⟨role, cell, holds, number⟩ ∈ n.moles := by simp [split]
  simp only [split, filter_append, filter_cons, kept first, kept second, has, Bool.not_true,
    Bool.false_eq_true, if_false, total_append, total_cons]
  simp only [Bool.and_eq_true, beq_iff_eq] at has
  obtain ⟨thief, rfl⟩ := has
  have earns := knock_le (p := p) (next := next) (ok.moles _ member).1
    (Setting.employs_thief (ok.moles _ member).2 thief)
  cases holds
  · have := Int.le_trans (idle _ member) (@rest_le g p next n.front role none)
    simp only [Agent.before, loadPrice]; omega
  next offset =>
    have := @knocked_le g p next n.front role offset thief
    simp only [Agent.before, moleBefore, loadPrice, front] at this ⊢; omega

theorem Node.worth_next {after} (ok : n.Ok g) (idle : ∀ m ∈ n.moles, 0 ≤ next.mole m.role none m.cell)
    (member : after ∈ n.next g) : after.worth p.loose next ≤ n.worth p.loose (next.earlier g p) := by
  obtain ⟨a, last, h, rfl⟩ := mem_next.mp member
  obtain ⟨l, perm, -, tidy⟩ := last.tidy_eq (g := g)
  rw [show (last.tidy g).worth p.loose next = last.worth p.loose next by
    simp only [tidy, worth, front, perm.total]]
  have plain := worth_replies (p := p) (next := next) (ok.movePlayer a) h
  cases holding : n.holding <;> cases a
  case false.act =>
    exact Classical.byCases (worth_lift ok holding · h) (worth_knock ok holding · idle h)
  all_goals
    refine Int.le_trans plain ?_
    simp only [worth_earlier, movePlayer, holding, playerBefore, if_true, if_false, Bool.false_eq_true]
  case false.arrow d =>
    split <;> simp only [playerShare, playerAfter, Bool.false_eq_true, if_false]
    next free => have := walk_le (p := p) (next := next) n.facing (Bool.and_eq_true_iff.mp free).1; omega
    · have := @turn_le g p next n.player n.facing d; omega
  case true.arrow d =>
    split <;> simp only [playerShare, holding, if_true]
    next fits =>
      simp only [Bool.and_eq_true] at fits
      have := drag_le (p := p) (next := next) fits.1.1
      rw [ok.total_moved (holders_front holding)]
      simp only [front, Bits.go_comm ok.player n.facing d]; omega
    · have := @hold_le g p next n.player n.facing; omega
  case true.act =>
    have := @release_le g p next n.player n.facing
    simp only [playerShare, playerAfter, front, Bool.false_eq_true, if_false]; omega

end Wa30
