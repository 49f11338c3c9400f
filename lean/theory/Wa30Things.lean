import Expression
import Wa30

/-! ## A state of wa30, as an expression sees it -/

namespace Wa30

def Mole.thing (m : Mole) : Thing :=
  { kind := bif m.thief then .thief else .helper, cell := m.cell, flag := m.holds.isSome }

def State.things (s : State) : List Thing :=
  { kind := .player, cell := s.player, flag := s.holding, facing := s.facing } ::
    (s.doughnuts.map (fun c => { kind := .doughnut, cell := c, flag := s.held.has c }) ++ s.moles.map (·.thing))

end Wa30
