import GridLemmas
import M0r0
import Table

/-! ## States of m0r0 as numbers -/

namespace M0r0

def markList (marks key : Nat) : List Cell := unpackCells marks (Nat.shiftRight key 42)

def unpack (b : Board) (marks key : Nat) : State where
  direct := bits key 0 13
  mirror := bits key 13 13
  selected := bif bits key 26 13 ≡ 0 then none else some (bits key 26 13)
  closed := doorsOf b.colours (bits key 39 3)
  marks := .of (markList marks key)

def sameSelection : Option Cell → Option Cell → Bool
  | some a, some b => a ≡ b
  | none, none => true
  | _, _ => false

def coding (rules : Rules) (b : Board) (marks : Nat) : Coding (game rules b) where
  state := unpack b marks
  actions key := .arrow .up :: .arrow .down :: .arrow .left :: .arrow .right :: .act :: .deselect ::
    (markList marks key).map .click
  complete key a := by
    cases a with
    | arrow d => exact ⟨.arrow d, by cases d <;> simp, rfl⟩
    | act => exact ⟨.act, by simp, rfl⟩
    | deselect => exact ⟨.deselect, by simp, rfl⟩
    | click c =>
      cases h : (unpack b marks key).marks.has c
      · exact ⟨.deselect, by simp, by simp only [game, step, h, cond_false]⟩
      · exact ⟨.click c, by simpa using (Cells.has_of _ _).mp h, rfl⟩
  same s t := s.direct ≡ t.direct && (s.mirror ≡ t.mirror && (s.marks ≡ t.marks &&
    (s.closed ≡ t.closed && sameSelection s.selected t.selected)))
  same_sound := by
    rintro ⟨_, _, _, _ | _, _⟩ ⟨_, _, _, _ | _, _⟩ <;> simp +contextual [sameSelection]

end M0r0
