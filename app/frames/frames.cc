#include "app/frames/frames.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "app/frames/frame_states.h"
#include "app/frames/observation.h"
#include "app/frames/unknown_level.h"
#include "checker/constraints.h"
#include "games/action_list.h"
#include "games/common/capabilities.h"
#include "games/game_list.h"
#include "games/position_equality.h"
#include "generated/games.h"
#include "heuristics/core/level_graph.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::uint64_t kMaxFrameSearchStates = 2'000'000;
constexpr std::size_t kMaxFrameFileBytes = std::size_t{16} << 20;

template <class State>
bool are_states_indistinguishable(const State& first, const State& second) {
  if constexpr (HasIsSameUpToIds<State>) return is_same_up_to_ids(first, second);
  return first == second;
}

// Returns the `candidates` that are reachable within their step counts, with their actual entity
// ids. Returns nullopt if the search exceeds kMaxFrameSearchStates or `limits`.
std::optional<std::vector<Position>> filter_reachable_positions(
    const std::vector<Position>& candidates, const Limits& limits) {
  try {
    Effort effort(limits);
    LevelGraph graph(candidates[0].restarted(), StateGraph::Edges::kDiscard, effort);
    const int max_depth = std::ranges::max(candidates, {}, &Position::used).used();
    if (!graph.expand_to_depth(max_depth, kMaxFrameSearchStates)) return std::nullopt;
    std::vector<Position> reachable;
    candidates[0].visit([&]<class Level>(const Level& level, const auto& /*state*/) {
      const typename Level::Game game(level, candidates[0].rules());
      for (StateId id = 0; id < graph.size(); ++id) {
        const auto state = game.unpack(graph.get_key(id).data());
        for (const Position& position : candidates) {
          if (are_states_indistinguishable(state, position.get_level_state<Level>()->state) &&
              graph.get_depth(id) <= position.used()) {
            reachable.push_back(position.with_state<Level>(state, position.used()));
          }
        }
      }
    });
    return reachable;
  } catch (const LimitReached&) {
    return std::nullopt;
  }
}

// Returns an assumption for each field that differs among the positions of an official level.
std::vector<Assumption> collect_frame_assumptions(const FrameReading& reading) {
  std::vector<Assumption> assumptions;
  const auto assumed = reading.get_assumed_position().to_state_json();
  for (const HiddenField& field : get_hidden_fields(reading.get_assumed_position())) {
    const std::string key(field.key);
    const auto has_other_value = [&](const Position& other) {
      return other.to_state_json()[key] != assumed[key];
    };
    if ((field.holds_entity_ids && reading.numbers_open) ||
        std::ranges::any_of(reading.positions, has_other_value)) {
      assumptions.push_back(
          {std::string(field.description), std::format("{} = {}", key, assumed[key].dump())});
    }
  }
  const auto [earliest, latest] = std::ranges::minmax(reading.positions, {}, &Position::used);
  if (earliest.used() != latest.used()) {
    assumptions.push_back(
        {std::format("the step count, which is {} to {}", earliest.used(), latest.used()),
         std::to_string(reading.get_assumed_position().used())});
  }
  return assumptions;
}

std::string format_frame_size_limits() {
  std::string limits;
  Games::for_each([&]<class Level>(GameTag<Level> game) {
    if constexpr (HasGetMaxReadableSide<Level>) {
      limits += std::format(" ({} maps can be read up to {} cells a side)", Level::kTraits.name,
                            get_max_readable_side(game));
    }
  });
  return limits;
}

}  // namespace

std::vector<std::string> FrameReading::format_notes() const {
  std::vector<std::string> notes;
  notes.reserve(assumptions.size());
  for (const auto& [description, assumed_value] : assumptions) {
    notes.push_back(
        std::format("The frame does not show {}. Assumed: {}.", description, assumed_value));
  }
  return notes;
}

void FrameReading::set_budget(std::optional<int> budget) {
  for (Position& position : positions) position = position.with_budget(budget);
  std::erase_if(assumptions, [](const Assumption& assumption) {
    return assumption.open == kBudgetAssumptionName;
  });
}

void FrameReading::set_constraints(const ConstraintOptions& options) {
  for (Position& position : positions) position = constrain(position, options);
}

void FrameReading::play(std::string_view actions) {
  const std::vector<ArcAction> parsed =
      parse_arc_actions(get_assumed_position(), actions, "--after");
  if (parsed.empty()) return;
  std::vector<Position> results;
  for (const Position& position : positions) {
    const ReplayResult replay = replay_arc_actions(position, parsed);
    // `complete` becomes false if the game ends in a candidate, or if unknown ids determine a step.
    if (results.empty() || replay.end.outcome() == Outcome::kPlaying) results.push_back(replay.end);
    complete &=
        replay.end.outcome() == Outcome::kPlaying && !(numbers_open && replay.used_entity_ids);
  }
  positions = std::move(results);
}

FrameReading read_frame(const Frame& frame, RuleSet rules, const Limits& limits,
                        const std::string& source) {
  FrameReading reading = {.positions = find_official_positions(frame, rules), .official = true};
  if (reading.positions.empty()) {
    if (auto unknown_level = read_unknown_level(frame, rules, source))
      return std::move(*unknown_level);
    throw InputError(
        std::format("{}: the frame shows neither an official level in play nor the initial state "
                    "of another level{}",
                    source, format_frame_size_limits()));
  }
  reading.numbers_open = depends_on_entity_ids(reading.get_assumed_position());
  const bool may_be_initial = reading.get_assumed_position().used() == 0;
  const bool has_single_state = is_same_state(reading.positions.front(), reading.positions.back());
  if (may_be_initial || reading.numbers_open || !has_single_state) {
    auto reachable = filter_reachable_positions(reading.positions, limits);
    if (reachable && !reachable->empty()) {
      reading.positions = std::move(*reachable);
      reading.numbers_open = false;
    } else if (reachable && may_be_initial) {
      // An official map with an unreachable placement of entities is a different level.
      if (auto unknown_level = read_unknown_level(frame, rules, source))
        return std::move(*unknown_level);
    }
  }
  std::erase_if(reading.positions,
                [](const Position& position) { return position.last_action_won(); });
  if (reading.positions.empty())
    throw InputError(source + ": the frame shows a level that is already won");
  reading.assumptions = collect_frame_assumptions(reading);
  return reading;
}

bool is_frame_file(const std::string& name) { return to_lower_case(name).ends_with(".json"); }

FrameReading read_frame_file(const std::filesystem::path& path, RuleSet rules,
                             const Limits& limits) {
  return read_frame_json(read_file(path, kMaxFrameFileBytes), rules, limits,
                         escape_control_characters(path.string()));
}

FrameReading read_frame_json(std::string json, RuleSet rules, const Limits& limits,
                             const std::string& source) {
  Observation observation;
  try {
    observation = parse_observation(json);
    if (!observation.game_id.empty()) parse_game_name(observation.game_id);
    if (!observation.frame) throw InputError("it contains no frame");
    if (observation.outcome.value_or(Outcome::kPlaying) != Outcome::kPlaying) {
      throw InputError(std::format("the game is already {}", to_string(*observation.outcome)));
    }
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", source, error.what()));
  }
  return read_frame(*observation.frame, rules, limits, source);
}

}  // namespace arcsolve
