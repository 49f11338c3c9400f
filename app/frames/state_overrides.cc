#include "app/frames/state_overrides.h"

#include <format>
#include <nlohmann/json.hpp>

#include "checker/core/well_formed.h"
#include "games/common/capabilities.h"
#include "games/position_equality.h"
#include "generated/games.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

Position with_state_fields(const Position& position, const nlohmann::json& fields, int used,
                           bool last_action_won) {
  nlohmann::json json = position.to_state_json();
  for (const auto& [key, value] : fields.items()) {
    if (!json.contains(key))
      throw InputError(
          std::format("a state of {} has no {}", position.game(), quote_truncated(key)));
    json[key] = value;
  }
  Position result = position.visit([&]<class Level>(const Level& level, const auto&) -> Position {
    if constexpr (HasReadState<Level>) {
      return position.with_state<Level>(read_state(level, json), used, last_action_won);
    }
    throw InputError(std::format("{} does not support reading a state", position.game()));
  });
  // A goal state reached by a winning action may have two entities on one cell.
  const bool is_played_win =
      result.last_action_won() && (last_action_won || is_same_state(result, position));
  if (const auto violation = find_flaw(result); violation && !is_played_win) {
    throw InputError("the state cannot occur: " + *violation);
  }
  return result;
}

}  // namespace arcsolve
