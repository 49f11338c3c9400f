// The properties of a game that game-independent code uses. Each game defines Level::kTraits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace arcsolve {

struct GameTraits {
  std::string_view name;

  // Every game has the four arrows and ignores unsupported ARC actions.
  bool has_act = false;                   // ACTION5
  bool has_clicks = false;                // ACTION6
  bool action7_acts = false;              // ACTION7 is an alias of `act`
  std::string_view keys = "arrows move";  // the help line of `play`

  // Whether exhausting the budget loses. If false, the next action loses and has no other effect.
  bool lost_by_last_action = true;
  std::optional<int> default_budget;  // for a level file without one

  bool has_model = false;  // a second rule set, RuleSet::kModel
  bool model_has_budget = true;

  // Bit i corresponds to Level::kRuleNames[i].
  std::uint32_t fired_by_loss = 0;
  std::uint32_t fired_by_reset = 0;

  // Whether the game's successor generators obey LevelBase::constraints.
  bool has_constraints = false;
  std::span<const std::string_view> events;  // the names of the events that step() reports
};

// The size of a generated level. kTiny levels can be searched exhaustively in milliseconds. kLarge
// levels are comparable to the official ones.
enum class LevelSize : std::uint8_t { kTiny, kSmall, kMedium, kLarge };

// A tag that selects a game by argument-dependent lookup in calls without a level argument.
template <class Level>
struct GameTag {};

}  // namespace arcsolve
