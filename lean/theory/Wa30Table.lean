import Table
import Wa30

/-! ## States of wa30 as numbers -/

namespace Wa30

def unpackDir (n : Nat) : Dir :=
  bif n ≡ 0 then .up else bif n ≡ 1 then .down else bif n ≡ 2 then .left else .right

/-- Each mole takes 17 bits, and the number ends with the last. -/
def unpackMoles : (most key : Nat) → List Mole
  | 0, _ => []
  | most + 1, key =>
    bif key ≡ 0 then [] else
    { cell := bits key 0 13
      holds := bif bits key 15 1 ≡ 1 then some (unpackDir (bits key 13 2)) else none
      thief := bits key 16 1 ≡ 1 } :: unpackMoles most (Nat.shiftRight key 17)

def unpack (doughnuts key : Nat) : State where
  player := bits key 0 13
  facing := unpackDir (bits key 13 2)
  holding := bits key 15 1 ≡ 1
  doughnuts := unpackCells doughnuts (Nat.shiftRight key 16)
  moles := unpackMoles 8 (Nat.shiftRight key (16 + 13 * doughnuts))

def coding (rules : Rules) (b : Board) (doughnuts : Nat) : Coding (game rules b) where
  state := unpack doughnuts
  actions _ := [.arrow .up, .arrow .down, .arrow .left, .arrow .right, .act]
  complete _ a := ⟨a, by rcases a with ⟨_ | _ | _ | _⟩ | _ <;> simp, rfl⟩
  same s t := s == t
  same_sound _ _ := eq_of_beq

end Wa30
