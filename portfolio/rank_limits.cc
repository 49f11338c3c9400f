#include "portfolio/rank_limits.h"

#include <algorithm>
#include <format>
#include <string>
#include <vector>

namespace arcsolve {
namespace {

// A rank's message is the concatenation of these keys, for its cores' ids and its quotas' groups.
std::string make_resource_key(const auto& name) { return std::format("\n{}\n", name); }

}  // namespace

void fill_rank_limits(Limits& limits, Communicator& communicator, const CpuAllocation& cpus,
                      std::size_t machine_memory) {
  std::string own_keys;
  for (const int core_id : cpus.core_ids) own_keys += make_resource_key(core_id);
  for (const auto& [group, quota] : cpus.quotas) own_keys += make_resource_key(group);
  const std::vector<std::string> keys_by_rank = communicator.all_gather(own_keys);
  const std::vector<int> local_ranks = communicator.get_local_ranks();
  const auto count_users = [&](const std::string& key) {
    return static_cast<double>(std::ranges::count_if(
        local_ranks, [&](int rank) { return keys_by_rank[rank].contains(key); }));
  };

  double core_count = 0;
  for (const int core_id : cpus.core_ids) core_count += 1 / count_users(make_resource_key(core_id));
  for (const auto& [group, quota] : cpus.quotas) {
    core_count = std::min(core_count, quota / count_users(make_resource_key(group)));
  }
  constexpr double kRoundingTolerance = 1e-6;
  if (limits.threads == 0) {
    limits.threads = std::max(1, static_cast<int>(core_count + kRoundingTolerance));
  }
  if (limits.memory == 0) limits.memory = machine_memory / local_ranks.size();
}

}  // namespace arcsolve
