#include "solver/disk/iteration_json.h"

#include <algorithm>

#include "solver/core/json.h"
#include "solver/disk/json_fields.h"

namespace arcsolve {

void to_json(Json& json, const CommittedExtent& extent) {
  json = {{"bytes", extent.bytes}, {"digest", extent.digest}};
}

void from_json(const Json& json, CommittedExtent& extent) {
  extent = {json.at("bytes"), json.at("digest")};
}

void visit_json_fields(PartitionRecord& partition, auto visit) {
  visit("states", partition.states_extent);
  visit("sizes", partition.state_counts);
  visit(OptionalKey{"keys"}, partition.key_counts);
  visit("ends", partition.end_offsets);
  visit("cursor", partition.cursor);
  visit("spill", partition.spill_extent);
  visit("spilled", partition.spilled_key_count);
}

void to_json(Json& json, const IterationRecord& iteration) {
  json = {{"number", iteration.id},
          {"most_actions", iteration.cost_bound},
          {"window", iteration.duplicate_window},
          {"depth", iteration.depth},
          {"cut_off", iteration.cutoff_occurred},
          {"winner", iteration.goal_parent},
          {"partitions", iteration.partitions}};
}

void from_json(const Json& json, IterationRecord& iteration) {
  iteration = {json.at("number"),    json.at("most_actions"), json.value("window", 0),
               json.at("depth"),     json.at("cut_off"),      json.at("winner"),
               json.at("partitions")};
  // Before format 3, each key was one state.
  for (PartitionRecord& partition : iteration.partitions) {
    if (partition.key_counts.empty()) partition.key_counts = partition.state_counts;
  }
}

bool is_valid_record(const IterationRecord& iteration) {
  const auto has_valid_layers = [&](const PartitionRecord& partition) {
    const auto extra_layer_count = std::ssize(partition.state_counts) - iteration.depth;
    return (extra_layer_count == 1 || extra_layer_count == 2) &&
           partition.end_offsets.size() == partition.state_counts.size() &&
           partition.key_counts.size() == partition.state_counts.size();
  };
  return iteration.depth >= 0 && iteration.duplicate_window >= 0 &&
         iteration.partitions.size() == kPartitionCount &&
         iteration.goal_parent.size() <= kMaxKeyWords &&
         std::ranges::all_of(iteration.partitions, has_valid_layers);
}

std::string encode_partitions(std::span<const PartitionRecord> partitions) {
  return Json(std::vector(partitions.begin(), partitions.end())).dump();
}

std::vector<PartitionRecord> parse_partitions(std::string_view message) {
  return Json::parse(message);
}

}  // namespace arcsolve
