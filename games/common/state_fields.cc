#include "games/common/state_fields.h"

#include <format>
#include <nlohmann/json.hpp>
#include <string>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

void reject_field(std::string_view key, const nlohmann::json& value, std::string_view expected) {
  throw InputError(std::format("the state's `{}` has {}; expected {}", key,
                               quote_truncated(value.dump()), expected));
}

Cell read_cell(const LevelBase& level, std::string_view key, const nlohmann::json& value) {
  const auto is_in_range = [&](int axis, int size) {
    return value[axis].is_number_integer() && value[axis] >= 0 && value[axis] < size;
  };
  if (!value.is_array() || value.size() != 2 || !is_in_range(0, level.rows) ||
      !is_in_range(1, level.cols)) {
    reject_field(key, value, "a [row, col] on the map");
  }
  return {value[0].get<int>(), value[1].get<int>()};
}

const nlohmann::json& read_list(const nlohmann::json& state, std::string_view key,
                                std::size_t size) {
  const nlohmann::json& list = state.at(std::string(key));
  if (!list.is_array() || list.size() != size) {
    reject_field(key, list, std::format("a list of {}", format_count(size, "element")));
  }
  return list;
}

}  // namespace arcsolve
