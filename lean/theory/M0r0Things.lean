import Expression
import M0r0

/-! ## A state of m0r0, as an expression sees it -/

def M0r0.State.things (s : State) : List Thing :=
  { kind := .direct, cell := s.direct } :: { kind := .mirror, cell := s.mirror } ::
    (s.marks.toList.map (fun c => { kind := .mark, cell := c, flag := s.selected == some c }) ++
      s.closed.toList.map fun c => { kind := .closedDoor, cell := c })
