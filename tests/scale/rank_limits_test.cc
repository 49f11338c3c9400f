// Each rank's default threads and memory, for simulated machines.
#include "portfolio/rank_limits.h"

#include <doctest/doctest.h>

#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace arcsolve::testing {
namespace {

struct SimulatedProcess {
  int machine_id = 0;
  CpuAllocation cpus;
  std::size_t machine_memory = 1200;
  Limits limits;
};

// all_to_all() returns the last message of each rank, so results are valid once all have called it.
class SimulatedRanks final : public Communicator {
 public:
  explicit SimulatedRanks(std::vector<SimulatedProcess> processes)
      : processes_(std::move(processes)), messages_(processes_.size()) {}

  [[nodiscard]] int get_rank() const override { return rank_; }
  [[nodiscard]] int get_rank_count() const override { return static_cast<int>(processes_.size()); }
  [[nodiscard]] std::vector<int> get_local_ranks() const override {
    return std::views::iota(0, get_rank_count()) | std::views::filter([&](int other) {
             return processes_[other].machine_id == processes_[rank_].machine_id;
           }) |
           std::ranges::to<std::vector>();
  }
  std::vector<std::string> all_to_all(std::vector<std::string> messages) override {
    messages_[rank_] = messages[rank_];
    return messages_;
  }

  // Returns "THREADS:MEMORY " for each rank.
  std::string format_limits() {
    std::string text;
    for (int pass = 0; pass < 2; ++pass) {
      text.clear();
      for (rank_ = 0; rank_ < get_rank_count(); ++rank_) {
        const SimulatedProcess& process = processes_[rank_];
        Limits limits = process.limits;
        fill_rank_limits(limits, *this, process.cpus, process.machine_memory);
        text += std::to_string(limits.threads) + ":" + std::to_string(limits.memory) + " ";
      }
    }
    return text;
  }

 private:
  std::vector<SimulatedProcess> processes_;
  std::vector<std::string> messages_;
  int rank_ = 0;
};

std::vector<int> make_core_range(int first, int end) {
  return std::views::iota(first, end) | std::ranges::to<std::vector>();
}

std::string format_rank_limits(std::vector<SimulatedProcess> processes) {
  return SimulatedRanks(std::move(processes)).format_limits();
}

TEST_CASE("each rank gets a part of its own machine") {
  const SimulatedProcess small = {0, {make_core_range(0, 4)}, 1000};
  const SimulatedProcess large = {1, {make_core_range(0, 96)}, 9000};
  CHECK(format_rank_limits({small, large, large, large}) == "4:1000 32:3000 32:3000 32:3000 ");
}

TEST_CASE("a core is divided only among the ranks that are bound to it") {
  const SimulatedProcess first_socket = {0, {make_core_range(0, 8)}};
  const SimulatedProcess second_socket = {0, {make_core_range(10, 18)}};
  CHECK(format_rank_limits({first_socket, second_socket, first_socket}) == "4:400 8:400 4:400 ");
  const SimulatedProcess one_core = {0, {{0}}};
  CHECK(format_rank_limits({one_core, one_core}) == "1:600 1:600 ");
}

TEST_CASE("a CPU quota is divided among the ranks in its control group") {
  const auto make_process = [](int first_core, int end_core, const std::string& group, int quota) {
    return SimulatedProcess{0, {make_core_range(first_core, end_core), {{group, quota}}}};
  };
  CHECK(format_rank_limits({make_process(0, 64, "/job", 4), make_process(0, 64, "/job", 4)}) ==
        "2:600 2:600 ");
  CHECK(format_rank_limits({make_process(0, 4, "/job", 4), make_process(4, 8, "/job", 4)}) ==
        "2:600 2:600 ");
  CHECK(format_rank_limits({make_process(0, 64, "/job1", 4), make_process(0, 64, "/job12", 6)}) ==
        "4:600 6:600 ");
}

TEST_CASE("a rank keeps the limits that it was given") {
  const CpuAllocation cpus = {make_core_range(0, 8)};
  CHECK(format_rank_limits({{0, cpus, 1200, {.threads = 7}}, {0, cpus, 1200, {.memory = 50}}}) ==
        "7:600 4:50 ");
}

}  // namespace
}  // namespace arcsolve::testing
