// The coordinator and the workers of a distributed search. Rank 0 runs the search as a single
// process would, and sends the other ranks a WorkRequest for each on-disk layer. The first request
// also holds the search's configuration.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "heuristics/core/domain.h"
#include "portfolio/manifest.h"
#include "solver/disk/communicator.h"

namespace arcsolve {

// Rank 0's side of one search.
class Coordinator {
 public:
  // `communicator` is null for a single process.
  Coordinator(Communicator* communicator, const Position& position, const std::string& heuristic,
              const std::filesystem::path& directory, const Domain& domain, Effort& effort);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;
  ~Coordinator();

  [[nodiscard]] Communicator& get_communicator() { return communicator_; }

  // Makes every other rank start a LayerBuilder for `iteration`, with the current heuristic tables.
  void dispatch_iteration(SavedIteration iteration);

 private:
  SingleRankCommunicator single_rank_;
  Communicator& communicator_;
  const Domain& domain_;
  Effort& effort_;
  std::optional<WorkRequest::Search> pending_configuration_;
  std::size_t sent_table_count_ = 0;
};

// The main loop of every rank but 0. Returns after shut_down_workers(). `limits` are this rank's
// own, except that rank 0 sends the time limit of each search.
void run_worker_loop(Communicator& communicator, const Limits& limits);
void shut_down_workers(Communicator& communicator);

}  // namespace arcsolve
