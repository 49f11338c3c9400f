/-! ## Loops for the kernel -/

/-- `f n`. The kernel works out `n` first, and so can reuse what it knows of `f` at that number. -/
noncomputable def strictly {α : Type} (n : Nat) (f : Nat → α) : α :=
  Nat.rec (f 0) (fun m _ => f m.succ) n

theorem strictly_eq {α : Type} (n : Nat) (f : Nat → α) : strictly n f = f n := by
  cases n <;> rfl

noncomputable def allBelow (n : Nat) (test : Nat → Bool) : Bool :=
  Nat.rec true (fun i rest => test i && rest) n

theorem allBelow_sound {n test} (h : allBelow n test = true) : ∀ i < n, test i = true := by
  induction n with
  | zero => nofun
  | succ n ih =>
    intro i below
    have ⟨last, rest⟩ := Bool.and_eq_true_iff.mp h
    exact (Nat.lt_succ_iff_lt_or_eq.mp below).elim (ih rest i) (· ▸ last)

/-- The check of `count` items from `first` on: a piece that is small enough for the kernel. -/
noncomputable def chunk (check : Nat → Bool) (first count : Nat) : Bool :=
  allBelow count fun i => strictly (Nat.add first i) check

def Checked (check : Nat → Bool) (size : Nat) : Prop := ∀ i < size, check i = true

theorem Checked.nil {check} : Checked check 0 := nofun

theorem Checked.more {check first} (before : Checked check first) (count)
    (h : chunk check first count = true) : Checked check (first + count) := by
  intro i below
  rcases Nat.lt_or_ge i first with earlier | later
  · exact before i earlier
  · obtain ⟨offset, rfl⟩ := Nat.exists_eq_add_of_le later
    exact (strictly_eq _ _).symm.trans (allBelow_sound h offset (by omega))
