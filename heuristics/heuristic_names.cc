#include "heuristics/heuristic_names.h"

#include <algorithm>
#include <format>

#include "games/game_list.h"
#include "generated/heuristics.h"
#include "heuristics/core/capabilities.h"
#include "heuristics/core/domain.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

std::vector<std::string_view> get_heuristic_names(std::string_view game) {
  std::vector<std::string_view> names = {"auto", "none"};
  Games::for_each([&]<class Level>(GameTag<Level> tag) {
    if constexpr (HasGetBoundNames<Level>) {
      if (game == Level::kTraits.name) names.append_range(get_bound_names(tag));
    }
  });
  return names;
}

BoundStrength parse_heuristic(std::string_view game, std::string_view name) {
  const std::vector<std::string_view> names = get_heuristic_names(game);
  const auto match = std::ranges::find(names, name);
  if (match == names.end()) {
    throw InputError(std::format("{} has no heuristic {}; it has {}", game, quote_truncated(name),
                                 join_items(names, ", ")));
  }
  return match == names.begin() ? BoundStrength::kFull
                                : static_cast<BoundStrength>(match - names.begin() - 1);
}

}  // namespace arcsolve
