// Formats fragments of the invariant language.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "games/common/level_file.h"

namespace arcsolve {

using CellPredicate = std::function<bool(Cell)>;

// Formats the cells that satisfy `is_member`, as in "{[0..2,3], [4,0..1]}". Cells that fail
// `is_possible` are included or omitted, whichever gives shorter text.
std::string format_cell_set(const LevelBase& level, const CellPredicate& is_member,
                            const CellPredicate& is_possible);

// Joins the non-empty `clauses`, as in "a && b".
std::string format_conjunction(std::vector<std::string> clauses);

}  // namespace arcsolve
