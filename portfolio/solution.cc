#include "portfolio/solution.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "games/constraint_text.h"
#include "solver/core/error.h"
#include "solver/core/json.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::array<std::string_view, 4> kAlgorithmNames = {"auto", "bfs", "astar", "beam"};

}  // namespace

Algorithm parse_algorithm(std::string_view name) {
  const auto* const found = std::ranges::find(kAlgorithmNames, to_lower_case(name));
  if (found == kAlgorithmNames.end()) {
    throw InputError(std::format("unknown algorithm {}; the algorithms are {}",
                                 quote_truncated(name), join_items(kAlgorithmNames, ", ")));
  }
  return static_cast<Algorithm>(found - kAlgorithmNames.begin());
}

std::string_view to_string(Algorithm algorithm) {
  return kAlgorithmNames[static_cast<int>(algorithm)];
}

std::string_view to_string(SolveStatus status) {
  constexpr std::array<std::string_view, 4> kNames = {"optimal", "bounded", "unwinnable",
                                                      "unknown"};
  return kNames[static_cast<int>(status)];
}

Solution make_solution(SearchResult result) {
  const bool has_plan = !result.actions.empty();
  const SolveStatus status = result.is_gap_closed
                                 ? (has_plan ? SolveStatus::kOptimal : SolveStatus::kUnwinnable)
                                 : (has_plan ? SolveStatus::kBounded : SolveStatus::kUnknown);
  return {std::move(result), status};
}

std::string format_stop_reason(Limit limit) {
  if (limit == Limit::kDisk)
    return "stopped by a full disk; make room, and the same search resumes";
  return std::format("stopped by the {}", LimitReached(limit).what());
}

nlohmann::ordered_json to_json(const SearchStats& stats) {
  return {{"stored", stats.stored},
          {"expanded", stats.expanded},
          {"seconds", stats.seconds},
          {"peak_bytes", stats.peak_bytes}};
}

void add_plan_json(const Position& position, std::span<const Action> plan,
                   nlohmann::ordered_json& json) {
  auto words = nlohmann::ordered_json::array();
  auto arc_actions = nlohmann::ordered_json::array();
  Position current = position;
  for (const Action action : plan) {
    const auto [id, pixel] = current.to_arc(action);
    words.push_back(to_word(action));
    arc_actions.push_back({{"id", id}, {"data", nlohmann::ordered_json::object()}});
    if (pixel) arc_actions.back()["data"] = {{"x", pixel->x}, {"y", pixel->y}};
    current.apply(action);
  }
  json["actions"] = std::move(words);
  json["arc_actions"] = std::move(arc_actions);
}

nlohmann::ordered_json make_query_json(const Position& position) {
  OrderedJson json = {{"level", position.name()}, {"rules", to_string(position.rules())}};
  if (!position.get_constraints().empty()) {
    const auto [forbid, constraint] = get_constraint_options(position);
    json["forbid"] = forbid;
    json["constraint"] = constraint ? OrderedJson(*constraint) : OrderedJson();
  }
  return json;
}

nlohmann::ordered_json to_json(const Position& position, const Solution& solution) {
  OrderedJson json = make_query_json(position);
  json.update(
      {{"status", to_string(solution.status)},
       {"length", solution.actions.empty() ? OrderedJson() : OrderedJson(solution.actions.size())},
       {"lower_bound",
        solution.lower_bound == kForever ? OrderedJson() : OrderedJson(solution.lower_bound)}});
  add_plan_json(position, solution.actions, json);
  if (!solution.reason.empty()) json["reason"] = solution.reason;
  json["layers"] = solution.layers;
  json["stats"] = to_json(solution.stats);
  return json;
}

}  // namespace arcsolve
