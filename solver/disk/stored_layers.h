// Rank 0's operations on an iteration's stored layers, between LayerBuilder runs.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/core/random.h"
#include "solver/disk/iteration_files.h"
#include "solver/search/table_search.h"

namespace arcsolve {

// Writes the finished layers of the breadth-first `search` as a new iteration. Uninterruptible.
void copy_layers(const TableSearch& search, const IterationFiles& files, IterationRecord& iteration,
                 Effort& effort);

// Samples states from the last layer. The result does not depend on the order of the layer's
// states, and so not on the rank count or the memory limits.
std::vector<AnyKey> sample_last_layer(const IterationFiles& files, const IterationRecord& iteration,
                                      KeyLayout layout, std::size_t sample_count, Random& random);

// Returns the states from the initial state to iteration.goal_parent.
std::vector<AnyKey> reconstruct_path(const IterationFiles& files, const IterationRecord& iteration,
                                     const Space& space, Effort& effort);

}  // namespace arcsolve
