import M0r0Things
import Outline
import Verify.M0r0.Abstraction

/-! ## What a rough state tells of an expression -/

namespace M0r0
open List

def Rough.outline (g : Setting) (r : Rough) : Outline :=
  let loose := g.home.length - r.key.marks.length
  ⟨.direct, 1, 1, [{ place := .cell r.key.direct }]⟩ :: ⟨.mirror, 1, 1, [{ place := .cell r.key.mirror }]⟩ ::
    (r.key.marks.map (fun c => ⟨.mark, 1, 1, [{ place := .cell c }]⟩)
      ++ [⟨.mark, loose, loose, [{ place := .among r.loose }]⟩]
      ++ (Cells.toList r.key.closed).map fun c => ⟨.closedDoor, 1, 1, [{ place := .cell c }]⟩)

theorem Rough.Stands.outline {g} {r : Rough} {n : Node} (stands : r.Stands n) (marked : n.Marked g) :
    (r.outline g).Shows n.state.things := by
  obtain ⟨direct, mirror, closed, -, others, perm, inside⟩ := stands
  have lies {kind least most place} {t : Thing} (same : t.kind = kind) (has : Place.Has place t.cell) :
      (Part.mk kind least most [{ place }]).Allows t := ⟨same, _, mem_cons_self, has, nofun, nofun⟩
  have listed : r.key.marks ++ others ~ (Cells.of n.marks).toList :=
    perm.symm.trans ((perm_ext_iff_of_nodup marked.1 (Cells.nodup_toList _)).mpr (by simp))
  have count := perm.length_eq ▸ marked.2
  rw [length_append] at count
  refine .cons (lies rfl direct) (.cons (lies rfl mirror) (.append (.perm ?_ (listed.map _)) ?_))
  · rw [map_append]
    exact .append (.each fun _ _ => lies rfl rfl)
      (.part (forall_mem_map.mpr fun c member => lies rfl (inside c member)) (by simp; omega) (by simp; omega))
  · rw [closed]; exact .each fun _ _ => lies rfl rfl

end M0r0
