// The interface of every search, in memory or on disk. Each advance() expands one layer, so a
// caller can interleave several searches. After LimitReached, only the statistics and the finished
// layers may be used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "solver/core/game_space.h"
#include "solver/core/random.h"
#include "solver/store/chunk_file.h"

namespace arcsolve {

// Called after each batch with the number of states that it expanded and the total stored.
using SearchMonitor = std::function<void(std::uint64_t expanded_count, std::uint64_t stored_count)>;

class Search {
 public:
  enum class Status : std::uint8_t { kRunning, kWon, kExhausted };

  Search() = default;
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  virtual Status advance() = 0;

  Status run() {
    Status status = Status::kRunning;
    while (status == Status::kRunning) status = advance();
    return status;
  }

  // The lower bound on the plan cost that this search has proved.
  [[nodiscard]] virtual int lower_bound() const = 0;

  // The states of the plan, from the initial state to the goal's parent.
  [[nodiscard]] virtual std::vector<AnyKey> winning_path() = 0;

  // The number of states at each depth.
  [[nodiscard]] virtual std::vector<std::uint64_t> get_layer_sizes() const = 0;

  [[nodiscard]] std::uint64_t count_stored_states() const {
    const std::vector<std::uint64_t> sizes = get_layer_sizes();
    return std::reduce(sizes.begin(), sizes.end());
  }

  // The frontier is the layer that is expanded next. Each sample is a state of a random key of it.
  [[nodiscard]] virtual std::uint64_t count_frontier_keys() const = 0;
  [[nodiscard]] virtual std::vector<AnyKey> sample_frontier(std::size_t sample_count,
                                                            Random& random) const = 0;

  // Passes the states of depths below `depth` to `write`, as chunks of keys.
  virtual void export_states(int depth, ChunkSink write) const = 0;
};

}  // namespace arcsolve
