#include "app/api/analyse.h"

#include <algorithm>
#include <cstdint>
#include <format>

#include "app/analysis/count_wins.h"
#include "portfolio/search_task.h"
#include "solver/core/abseil.h"
#include "solver/core/json.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

std::string count_wins(const Position& position, const Solution& shortest,
                       const SearchOptions& options, Effort& parent) {
  if (shortest.status == SolveStatus::kUnwinnable) return "0";
  if (shortest.status != SolveStatus::kOptimal) return "";
  try {
    Effort effort(parent, {.time_fraction = 0.5});
    return count_shortest_wins(position, static_cast<int>(shortest.actions.size()),
                               options.heuristic, effort);
  } catch (const LimitReached&) {
    return "";
  }
}

std::vector<std::string> describe_unanswered(const Analysis& analysis) {
  const DeadEnds& dead_ends = analysis.dead_ends;
  std::vector<std::string> clauses;
  if (analysis.shortest.status == SolveStatus::kBounded ||
      analysis.shortest.status == SolveStatus::kUnknown) {
    clauses.push_back(std::format("the shortest win: it takes at least {}",
                                  format_count(analysis.shortest.lower_bound, "action")));
  }
  if (analysis.shortest_wins.empty()) clauses.emplace_back("how many shortest wins there are");
  const std::string safe_depth_text =
      dead_ends.safe_depth < 1 ? ""
                               : std::format(": no play of {} or fewer does",
                                             format_count(dead_ends.safe_depth, "action"));
  if (!dead_ends.can_get_stuck) {
    clauses.push_back("whether the player can get stuck" + safe_depth_text);
  } else if (*dead_ends.can_get_stuck && !dead_ends.is_shortest) {
    clauses.push_back("whether a shorter play gets stuck" + safe_depth_text);
  }
  return clauses;
}

}  // namespace

Analysis analyse(const Position& position, const SearchOptions& options) {
  // Each of the three tasks may use an equal fraction of the remaining time.
  Effort effort(options.limits);
  Effort plan_effort(effort, {.time_fraction = 1.0 / 3});
  SearchOptions search_options = {
      .seed = options.seed, .heuristic = options.heuristic, .on_progress = options.on_progress};
  Analysis analysis = {.shortest =
                           make_solution(run_task(position, {}, search_options, plan_effort))};
  const Solution& shortest = analysis.shortest;
  analysis.shortest_wins = count_wins(position, shortest, search_options, effort);
  search_options.on_progress = nullptr;
  analysis.dead_ends = shortest.lower_bound == kForever
                           ? DeadEnds{.can_get_stuck = true,
                                      .is_shortest = true,
                                      .reason = shortest.reason,
                                      .highlights = shortest.highlights}
                           : find_dead_ends(position, shortest.actions, search_options, effort);
  analysis.unanswered = describe_unanswered(analysis);
  analysis.seconds = effort.get_elapsed_seconds();
  return analysis;
}

nlohmann::ordered_json to_json(const Position& position, const Analysis& analysis) {
  const DeadEnds& dead_ends = analysis.dead_ends;
  OrderedJson json = to_json(position, analysis.shortest);
  json["shortest_wins"] = nullptr;
  if (std::uint64_t count = 0; absl::SimpleAtoi(analysis.shortest_wins, &count)) {
    json["shortest_wins"] = count;
  } else if (!analysis.shortest_wins.empty()) {
    json["shortest_wins"] = analysis.shortest_wins;
  }
  json["can_get_stuck"] =
      dead_ends.can_get_stuck ? OrderedJson(*dead_ends.can_get_stuck) : OrderedJson();
  json["stuck"] = nullptr;
  if (dead_ends.can_get_stuck.value_or(false)) {
    json["stuck"] = {{"length", dead_ends.actions.size()},
                     {"shortest", dead_ends.is_shortest},
                     {"reason", dead_ends.reason}};
    add_plan_json(position, dead_ends.actions, json["stuck"]);
  }
  json["unanswered"] = analysis.unanswered;
  json["stats"]["graph_states"] = dead_ends.state_count;
  json["stats"]["seconds"] = analysis.seconds;
  return json;
}

}  // namespace arcsolve
