// JSON conversion of an IterationRecord, for checkpoints and for messages between ranks.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/disk/iteration_record.h"

namespace arcsolve {

void to_json(nlohmann::json& json, const CommittedExtent& extent);
void from_json(const nlohmann::json& json, CommittedExtent& extent);

void to_json(nlohmann::json& json, const IterationRecord& iteration);
void from_json(const nlohmann::json& json, IterationRecord& iteration);

// Whether the deserialized `iteration` is consistent enough to use safely.
bool is_valid_record(const IterationRecord& iteration);

std::string encode_partitions(std::span<const PartitionRecord> partitions);
std::vector<PartitionRecord> parse_partitions(std::string_view message);

}  // namespace arcsolve
