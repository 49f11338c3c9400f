// The algorithm portfolio. It runs the cheapest methods first: unsolvability witnesses, a short
// blind search, then beam searches interleaved with proof iterations, until the upper and lower
// bounds are equal or a limit is reached.
#pragma once

#include "portfolio/search_task.h"

namespace arcsolve {

// The implementation of search_task() for a task whose goal is a win.
Steps search_win(const Position& position, const SearchTask& task, const SearchOptions& options,
                 Effort& effort, SearchResult& result);

}  // namespace arcsolve
