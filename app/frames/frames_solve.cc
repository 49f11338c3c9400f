#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/frames/frame_states.h"
#include "app/frames/frames.h"
#include "games/action_list.h"
#include "games/position_equality.h"
#include "portfolio/search_task.h"
#include "solver/core/error.h"

namespace arcsolve {
namespace {

// Of candidates that differ only in their step counts, the first has the largest remaining budget.
std::vector<Position> remove_dominated_positions(const std::vector<Position>& candidates) {
  std::vector<Position> distinct;
  for (const Position& candidate : candidates) {
    const auto dominates = [&](const Position& other) {
      return is_same_level(other, candidate) && is_same_state(other, candidate) &&
             other.remaining() >= candidate.remaining();
    };
    if (std::ranges::none_of(distinct, dominates)) distinct.push_back(candidate);
  }
  return distinct;
}

bool is_plan_valid_for_all_candidates(const FrameReading& reading,
                                      const std::vector<Action>& plan) {
  std::vector<ArcAction> arc_actions;
  for (Position position = reading.get_assumed_position(); const Action action : plan) {
    arc_actions.push_back(position.to_arc(action));
    position.apply(action);
  }
  const auto is_winning_plan = [&](const Position& position) {
    try {
      const ReplayResult replay = replay_arc_actions(position, arc_actions);
      return replay.end.outcome() == Outcome::kWon &&
             !(reading.numbers_open && replay.used_entity_ids);
    } catch (const InputError&) {
      return false;  // the constraints exclude an action from this candidate
    }
  };
  return reading.complete && std::ranges::all_of(reading.positions, is_winning_plan);
}

// Reduces solution.lower_bound until it holds for every candidate. Returns whether all candidates
// are unsolvable.
bool bound_all_candidates(const FrameReading& reading, Solution& solution, SearchOptions options,
                          Algorithm algorithm, Effort& effort) {
  options.on_progress = nullptr;
  bool unwinnable = solution.status == SolveStatus::kUnwinnable;
  std::vector<Position> pending = remove_dominated_positions(reading.positions);
  if (!reading.numbers_open) pending.erase(pending.begin());
  // The last candidates differ most from the assumed one, so they most often end the loop early.
  for (; !pending.empty() && (unwinnable || solution.lower_bound > 1); pending.pop_back()) {
    if (!reading.complete || effort.poll_limits()) break;
    const Position& position = pending.back();
    const int cost_bound = unwinnable ? position.remaining()
                                      : std::min(position.remaining(), solution.lower_bound - 1);
    Effort candidate_effort(effort, {.time_fraction = pending.size() == 1 ? 1 : 0.5});
    SearchResult result;
    if (reading.numbers_open) {
      result.lower_bound =
          compute_id_independent_bound(position, cost_bound, options, candidate_effort);
    } else {
      run_steps(search_within(position, cost_bound, {.algorithm = algorithm}, options,
                              candidate_effort, result),
                effort);
    }
    const int bound = result.lower_bound;
    unwinnable &= bound > cost_bound || bound >= kForever;
    solution.lower_bound = std::min(solution.lower_bound, bound);
  }
  if (reading.complete && pending.empty()) return unwinnable;
  solution.lower_bound = 1;
  return false;
}

}  // namespace

FrameSolution solve_frame(FrameReading reading, const SearchOptions& options, Algorithm algorithm,
                          std::span<const Action> initial_plan) {
  if (options.certificate || options.work_dir) {
    throw InputError(std::string(options.certificate ? "a certificate" : "a work directory") +
                     " is for a level, not a frame: name the level and use --after");
  }
  if (!initial_plan.empty())
    validate_plan(reading.get_assumed_position(), initial_plan, "initial_plan");
  const SearchTask task = {.algorithm = algorithm, .initial_plan = {std::from_range, initial_plan}};
  Effort effort(options.limits);
  const bool solves_assumed_only =
      !reading.complete ||
      (!reading.numbers_open && remove_dominated_positions(reading.positions).size() == 1);
  Effort assumed_effort(effort, {.time_fraction = solves_assumed_only ? 1 : 0.6});
  Solution solution =
      make_solution(run_task(reading.get_assumed_position(), task, options, assumed_effort));
  const SolveStatus assumed_status = solution.status;
  const bool unwinnable = bound_all_candidates(reading, solution, options, algorithm, effort);

  if (assumed_status == SolveStatus::kUnwinnable && !unwinnable) {
    solution.status = SolveStatus::kUnknown;
    solution.reason = "unwinnable as assumed, but that is not shown for every reading of the frame";
    solution.highlights = {};
  } else if (assumed_status == SolveStatus::kOptimal &&
             !is_plan_valid_for_all_candidates(reading, solution.actions)) {
    solution.status = SolveStatus::kBounded;
    solution.reason = "shortest as assumed, but it may not win in every reading of the frame";
  } else if (assumed_status == SolveStatus::kOptimal &&
             solution.lower_bound < std::ssize(solution.actions)) {
    solution.status = SolveStatus::kBounded;
    solution.reason =
        "it wins in every reading of the frame, but some reading may have a shorter win";
  }
  if (solution.status != assumed_status) {
    solution.is_gap_closed = false;
    solution.stopped_by = effort.poll_limits().or_else([&] { return solution.stopped_by; });
  }
  solution.stats.seconds = effort.get_elapsed_seconds();
  return {std::move(reading), std::move(solution), assumed_status};
}

nlohmann::ordered_json to_json(const FrameSolution& solved) {
  const FrameReading& reading = solved.reading;
  nlohmann::ordered_json json = to_json(solved.get_position(), solved.solution);
  json["frame"] = {
      {"official", reading.official},
      {"readings", reading.complete ? nlohmann::ordered_json(reading.positions.size()) : nullptr},
      {"assumed_status", to_string(solved.assumed_status)},
      {"assumptions", nlohmann::ordered_json::array()},
      {"used", solved.get_position().used()},
      {"state", solved.get_position().to_state_json()}};
  for (const auto& [description, assumed] : reading.assumptions) {
    json["frame"]["assumptions"].push_back({{"open", description}, {"assumed", assumed}});
  }
  if (!reading.official) json["frame"]["toml"] = solved.get_position().to_level_toml();
  return json;
}

}  // namespace arcsolve
