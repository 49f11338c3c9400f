#include "app/api/compare_rules.h"
#include "solver/core/json.h"

#include <array>

namespace arcsolve {
namespace {

nlohmann::ordered_json make_compared_position_json(const Position& position) {
  return {{"outcome", to_string(position.outcome())},
          {"state", position.to_state_json()},
          {"board", position.rows()}};
}

}  // namespace

std::string_view to_string(Agreement agreement) {
  constexpr std::array<std::string_view, 3> kNames = {"same", "different", "unknown"};
  return kNames[static_cast<int>(agreement)];
}

Comparison compare_rules(const Position& level, const SearchOptions& options,
                         std::span<const Action> after) {
  return compare::run_comparison(level, options, after);
}

nlohmann::ordered_json to_json(const Comparison& comparison) {
  const bool is_different = comparison.status == Agreement::kDifferent;
  std::vector<std::string> words;
  words.reserve(comparison.actions.size());
  for (const Action action : comparison.actions) words.push_back(to_word(action));
  const SearchStats& stats = comparison.stats;
  return {
      {"level", comparison.official.name()},
      {"status", to_string(comparison.status)},
      {"scope",
       comparison.agree_within == kForever ? "ever" : OrderedJson(comparison.agree_within)},
      {"reason", comparison.reason},
      {"length", is_different ? OrderedJson(words.size()) : OrderedJson()},
      {"actions", words},
      {"differences", comparison.differences},
      {"official", is_different ? make_compared_position_json(comparison.official) : OrderedJson()},
      {"model", is_different ? make_compared_position_json(comparison.model) : OrderedJson()},
      {"stats",
       {{"stored", stats.stored},
        {"expanded", stats.expanded},
        {"seconds", stats.seconds},
        {"peak_bytes", stats.peak_bytes}}}};
}

}  // namespace arcsolve
