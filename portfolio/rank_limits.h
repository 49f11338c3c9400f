// The default thread count and memory limit of each rank: its fraction of its machine.
#pragma once

#include <cstddef>

#include "solver/core/effort.h"
#include "solver/core/machine.h"
#include "solver/disk/communicator.h"

namespace arcsolve {

// Sets `limits.threads` and `limits.memory` where they are 0. Each core and each quota of `cpus` is
// divided among the local ranks that have it, and `machine_memory` among all local ranks. All ranks
// must call it together.
void fill_rank_limits(Limits& limits, Communicator& communicator, const CpuAllocation& cpus,
                      std::size_t machine_memory);

}  // namespace arcsolve
