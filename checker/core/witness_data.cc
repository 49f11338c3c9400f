#include "checker/core/witness_data.h"

#include <algorithm>
#include <format>

#include "checker/core/fields.h"
#include "games/common/level_file.h"

namespace arcsolve {

ClosedStatesData ClosedStatesData::read(std::string_view data) {
  FieldReader fields(data);
  ClosedStatesData result = {fields.read_field(),
                             FieldReader::decode_numbers<std::uint32_t>(fields.read_field())};
  while (!fields.is_at_end()) {
    if (result.witnesses.size() == result.choices.size()) {
      throw InputError(
          std::format("it has more dead-end witnesses than states ({})", result.choices.size()));
    }
    result.witnesses.push_back(
        {std::string(fields.read_field()), std::string(fields.read_field())});
  }
  const auto is_missing = [&](std::uint32_t choice) { return choice > result.witnesses.size(); };
  if (std::ranges::any_of(result.choices, is_missing)) {
    throw InputError(std::format("a state's witness index exceeds the witness count ({})",
                                 result.witnesses.size()));
  }
  return result;
}

std::string ClosedStatesData::write() const {
  std::string data = join_fields({nodes, to_field<std::uint32_t>(choices)});
  for (const Witness& witness : witnesses) data += join_fields({witness.kind, witness.data});
  return data;
}

AlwaysData AlwaysData::read(std::string_view data) {
  FieldReader fields(data);
  AlwaysData always = {.expression = std::string(fields.read_field())};
  const auto cost_bound = FieldReader::decode_numbers<std::int32_t>(fields.read_field());
  if (cost_bound.size() > 1 ||
      (!cost_bound.empty() && (cost_bound[0] < 0 || cost_bound[0] > kMaxBudget))) {
    throw InputError(std::format(
        "its cost bound is malformed: expected at most one integer from 0 to {}", kMaxBudget));
  }
  if (!cost_bound.empty()) always.cost_bound = cost_bound[0];
  always.witness = {std::string(fields.read_field()), std::string(fields.read_last_field())};
  return always;
}

std::string AlwaysData::write() const {
  const std::string_view cost_field =
      to_field<std::int32_t>({&cost_bound, cost_bound == kForever ? 0U : 1U});
  return join_fields({expression, cost_field, witness.kind, witness.data});
}

}  // namespace arcsolve
