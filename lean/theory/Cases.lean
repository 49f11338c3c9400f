import Checks
import Invariant
import Outline

/-! ## Proof by cases, each of which covers many states -/

/-- A game's kind of case, with the test that play from one stays among the others. -/
structure Casework {State Action : Type} (g : Game State Action) (things : State → List Thing) (Case : Type) where
  Covers : Case → State → Prop
  covers : Case → State → Bool
  covers_sound : ∀ {c s}, covers c s = true → Covers c s
  leadsOn : Case → (cases : List Case) → Bool
  step : ∀ {cases c s}, (∀ c ∈ cases, leadsOn c cases = true) → c ∈ cases → Covers c s →
    ∀ a, ∃ next, g.step s a = .ok next ∧ ∃ d ∈ cases, Covers d next
  outline : Case → Outline
  shows : ∀ {c s}, Covers c s → (outline c).Shows (things s)

namespace Casework
variable {State Action Case : Type} {g : Game State Action} {things} (work : Casework g things Case)

def closedAt (cases : List Case) (i : Nat) : Bool := cases[i]?.all (work.leadsOn · cases)
def sureAt (cases : List Case) (e : Expr) (i : Nat) : Bool := cases[i]?.all (e.isSure <| work.outline ·)

variable {work} {cases : List Case} {count : Nat} {s : State} (counted : cases.length = count)
include counted

theorem all_of_checked {test : Case → Bool} (h : Checked (cases[·]?.all test) count) : ∀ c ∈ cases, test c = true :=
  fun _ member => (List.getElem_of_mem member).elim fun i ⟨below, same⟩ => by simpa [below, same] using h i (counted ▸ below)

theorem keeps (closed : Checked (work.closedAt cases) count) : g.Keeps fun s => ∃ c ∈ cases, work.Covers c s :=
  fun _ a ⟨_, member, covers⟩ => work.step (all_of_checked counted closed) member covers a

variable (start : cases.any (work.covers · s) = true) (closed : Checked (work.closedAt cases) count)
include start closed

theorem unsolvable : g.Unsolvable s :=
  (keeps counted closed).unsolvable ((List.any_eq_true.mp start).imp fun _ => And.imp_right work.covers_sound)

theorem always {e} (sure : Checked (work.sureAt cases e) count) (t) (reached : g.Reachable s t) : e.holds (things t) = true :=
  have ⟨c, member, covers⟩ :=
    (keeps counted closed).always ((List.any_eq_true.mp start).imp fun _ => And.imp_right work.covers_sound) reached
  Expr.holds_of_isSure (work.shows covers) (all_of_checked counted sure c member)

end Casework
