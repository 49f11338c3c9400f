// Every abstraction simulates every concrete action, at any precision.
#include <doctest/doctest.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "checker/witness.h"
#include "tests/arguments/random_precision.h"
#include "tests/invariants/random_expressions.h"
#include "tests/invariants/samples.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

bool represents_state(const wa30::DoughnutAbstraction& abstraction, Node node,
                      const wa30::State& state) {
  std::uint32_t tracked = 0;
  const wa30::AbstractState::Key key = abstraction.unpack_key(node);
  for (const wa30::AbstractDoughnut& doughnut : abstraction.get_doughnuts(key)) {
    if (doughnut.tracking != wa30::AbstractDoughnut::kTracked) continue;
    if (!state.doughnut_board.contains(doughnut.cell_index)) return false;
    tracked |= 1U << state.find_doughnut_id(doughnut.cell_index);
  }
  const std::vector<Word> minimal_node = abstraction.to_node(state, tracked);
  for (int word_index = 0; word_index < std::ssize(minimal_node); ++word_index) {
    if (minimal_node[word_index] != (word_index < abstraction.get_key_word_count()
                                         ? node[word_index]
                                         : node[word_index] & minimal_node[word_index]))
      return false;
  }
  return true;
}

bool represents_state(const m0r0::SquareAbstraction& abstraction, Node node,
                      const m0r0::State& state) {
  const m0r0::State key = m0r0::SquareAbstraction::unpack_key(node);
  unsigned tracked = 0;
  for (int mark = 0; mark < state.mark_count; ++mark) {
    if (key.has_mark(state.mark_cells[mark])) {
      tracked |= 1U << mark;
    } else if (!abstraction.get_untracked_mark_cells(node)[state.mark_cells[mark]]) {
      return false;
    }
  }
  return abstraction.make_abstract_key(state, tracked) == key;
}

bool represents_state(const Abstraction& abstraction, Node node, const Position& position) {
  if (const auto* level_state = position.get_level_state<wa30::Level>()) {
    return represents_state(dynamic_cast<const wa30::DoughnutAbstraction&>(abstraction), node,
                            level_state->state);
  }
  return represents_state(dynamic_cast<const m0r0::SquareAbstraction&>(abstraction), node,
                          position.get_level_state<m0r0::Level>()->state);
}

bool concretization_contains(const Abstraction& abstraction, Node node, const Position& position) {
  invariant::CartesianAbstraction cartesian;
  if (!abstraction.concretize(node, cartesian)) return false;
  const invariant::Entities entities = invariant::things_of(position);
  for (const invariant::Kind kind : invariant::kAllKinds) {
    std::vector<const invariant::CartesianAbstraction::Part*> parts;
    for (const auto& part : cartesian.parts)
      parts.insert(parts.end(), part.kind == kind ? part.count : 0, &part);
    if (parts.size() != entities[kind].size()) return false;
    const auto contains_pose = [](const invariant::CartesianAbstraction::Part* part,
                                  const invariant::Pose& concrete_pose) {
      return std::ranges::any_of(part->poses, [&](const invariant::Pose& pose) {
        return pose.cell == concrete_pose.cell && pose.detail == concrete_pose.detail;
      });
    };
    while (!std::ranges::equal(parts, entities[kind], contains_pose)) {
      if (!std::ranges::next_permutation(parts).found) return false;
    }
  }
  return true;
}

// Returns the last node of an abstract path from `from` that simulates the action that led to
// `after`.
std::optional<std::vector<Word>> find_matching_node(const Abstraction& abstraction,
                                                    const std::vector<Word>& from,
                                                    const Position& after) {
  const bool won = after.outcome() == Outcome::kWon;
  if (!won && represents_state(abstraction, from, after)) return from;
  const auto* level_state = after.get_level_state<wa30::Level>();
  std::optional<std::vector<Word>> match;
  std::vector<std::vector<Word>> layer = {from};
  for (int agent = 0;
       agent <= (level_state != nullptr ? level_state->state.mole_count : 0) && !match; ++agent) {
    std::vector<std::vector<Word>> next_layer;
    for (std::size_t index = 0; index < layer.size() && !match; ++index) {
      abstraction.for_each_successor(layer[index], [&](Node next, MoveOutcome move_outcome) {
        REQUIRE(abstraction.is_valid_node(next));
        next_layer.emplace_back(next.begin(), next.end());
        if (move_outcome != (won ? MoveOutcome::kNone : MoveOutcome::kWin) &&
            represents_state(abstraction, next, after)) {
          match = next_layer.back();
        }
      });
    }
    std::ranges::sort(next_layer);
    layer.assign(next_layer.begin(), std::ranges::unique(next_layer).begin());
  }
  return match;
}

// Applies random actions. Each segment has a new abstraction, because the may-sets soon contain
// every cell.
void check_random_walk(Position position, Random& random) {
  for (int segment = 0; segment < 12; ++segment) {
    const auto abstraction = make_abstraction(position, make_random_precision(position, random));
    std::vector<Word> node = abstraction->make_start_node();
    REQUIRE(represents_state(*abstraction, node, position));
    std::vector<Action> path;
    const Position start = position;
    for (int remaining_actions = random.draw_int(1, 8); remaining_actions > 0;
         --remaining_actions) {
      const std::vector<Action> actions = position.actions();
      if (actions.empty()) return;
      path.push_back(actions[random.draw_bits() % actions.size()]);
      const Position after = position.after({&path.back(), 1});
      const auto match = find_matching_node(*abstraction, node, after);
      if (!match || !concretization_contains(*abstraction, *match, after)) {
        FAIL(start.to_level_toml(), format_rules_and_constraints(start), ", segment ", segment,
             ": ", to_words(path));
      }
      if (after.outcome() == Outcome::kWon) break;
      node = *match;
      position = after;
    }
  }
}

TEST_CASE(
    "abstractions simulate random walks and their concretizations contain the concrete states") {
  Random random(7);
  for_each_generated_level(scale_sample_count(400), [&](const Position& level) {
    check_random_walk(level, random);
    check_random_walk(
        make_dense_level(level.game(), random).with_rules(level.rules()).with_budget(std::nullopt),
        random);
  });
}

TEST_CASE("abstractions simulate the permitted actions under forbidden events") {
  Random random(8);
  for (int trial = 0; trial < scale_sample_count(800); ++trial) {
    Position level = make_dense_level(kGames[trial % 2], random)
                         .with_rules(kRuleSets[trial / 2 % 2])
                         .with_budget(std::nullopt);
    // So that a mark may be selected, or a mole may hold a doughnut, before that is forbidden.
    const std::vector<Action> actions = level.actions();
    if (trial % 3 == 0) level.apply(actions.back());
    if (level.outcome() != Outcome::kPlaying) continue;
    check_random_walk(constrain(level, {.forbid = draw_event_names(level, random)}), random);
  }
}

}  // namespace
}  // namespace arcsolve::testing
