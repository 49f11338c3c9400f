// Searches for a shortest path to a state that violates a safety property, or a proof of none.
#pragma once

#include "portfolio/search_task.h"

namespace arcsolve {

// The implementation of search_task() for a task with a safety_property. Goal states are included.
Steps search_violation(const Position& position, const SearchTask& task,
                       const SearchOptions& options, Effort& effort, SearchResult& result);

}  // namespace arcsolve
