#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "app/api/compare_rules.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

SearchOptions make_single_thread_options(std::size_t memory = 0) {
  SearchOptions options;
  options.limits.threads = 1;
  options.limits.memory = memory;
  return options;
}

// Returns the observable state: held doughnuts by cell, without doughnut IDs or door states.
nlohmann::ordered_json get_observable_state(const Position& position) {
  auto state = position.to_state_json();
  state["outcome"] = to_string(position.outcome());
  state.erase("open_doors");
  if (!state.contains("doughnuts")) return state;
  auto doughnuts = state["doughnuts"];
  const auto replace_id_with_cell = [&](auto& holder) {
    if (holder.is_null() || holder["holds"].is_null()) return;
    holder["holds"] = doughnuts[holder["holds"].template get<std::size_t>()];
  };
  replace_id_with_cell(state);
  for (const char* team : {"helpers", "thieves"})
    std::ranges::for_each(state[team], replace_id_with_cell);
  std::sort(doughnuts.begin(), doughnuts.end());
  state["doughnuts"] = doughnuts;
  return state;
}

// Returns the depth of the first divergence, by BFS over pairs of full states. Returns kForever if
// there is none within the budget, and nullopt after 400 states.
std::optional<int> compute_divergence_depth(const Position& level) {
  using Pair = std::pair<Position, Position>;
  std::vector<Pair> layer = {{level, level.with_rules(RuleSet::kModel)}};
  std::set<std::string> visited;
  for (int depth = 1; depth <= level.remaining() && !layer.empty(); ++depth) {
    std::vector<Pair> next;
    for (const Pair& before : layer) {
      for (const Action action : before.first.actions()) {
        auto [official, model] = before;
        official.apply(action);
        model.apply(action);
        if (get_observable_state(official) != get_observable_state(model)) return depth;
        if (official.outcome() == Outcome::kPlaying &&
            visited.insert(official.to_state_json().dump() + model.to_state_json().dump()).second) {
          next.emplace_back(official, model);
        }
      }
      if (visited.size() > 400) return std::nullopt;
    }
    layer = std::move(next);
  }
  return kForever;
}

// Returns whether the rule sets diverge, or nullopt if the reference BFS reached its state limit.
std::optional<bool> check_against_reference(const Position& level) {
  const std::optional<int> expected = compute_divergence_depth(level);
  if (!expected) return std::nullopt;
  INFO(level.to_level_toml());
  const Comparison actual = compare_rules(level, make_single_thread_options());
  if (*expected == kForever) {
    CHECK(actual.status == Agreement::kSame);
    CHECK(actual.agree_within >= level.remaining());
    return false;
  }
  CHECK(actual.status == Agreement::kDifferent);
  CHECK(std::ssize(actual.actions) == *expected);
  CHECK(actual.agree_within == *expected - 1);
  CHECK(get_observable_state(level.after(actual.actions)) !=
        get_observable_state(level.with_rules(RuleSet::kModel).after(actual.actions)));
  return true;
}

std::string format_divergence(std::string_view game, const std::string& rows) {
  const Comparison actual =
      compare_rules(make_level_from_map(game, rows), make_single_thread_options());
  std::string text = to_words(actual.actions) + ":";
  for (const std::string_view kind : actual.differences) text += " " + std::string(kind);
  return text;
}

TEST_CASE("each known difference is found by its shortest action sequence") {
  CHECK(format_divergence("m0r0", "A..B") == "right right: outcome");
  CHECK(format_divergence("m0r0", "A#B#Mg") == "click:0,4 right: positions");
  CHECK(format_divergence("wa30", "PD+.H") == "right act right right: positions");
  CHECK(format_divergence("wa30", "DhD PH.") == "up: holds");
}

TEST_CASE("a delayed door update is a divergence only once it moves a square") {
  const Position level = make_level_from_map("m0r0", ".AGBgx");
  CHECK(check_against_reference(level) == true);
  CHECK(compare_rules(level, make_single_thread_options()).actions.size() > 2);
}

TEST_CASE("the comparison agrees with the reference BFS on generated levels") {
  for (const std::string_view game : kGames) {
    std::array<int, 2> outcome_counts{};
    for (int seed = 0; seed < scale_sample_count(120); ++seed) {
      const auto differ = check_against_reference(generate_level(game, seed, LevelSize::kTiny));
      if (differ) ++outcome_counts[*differ];
    }
    CHECK_COVERAGE(outcome_counts[0] >= 10);
    CHECK_COVERAGE(outcome_counts[1] >= 10);
  }
}

TEST_CASE("the swap heuristic changes no result") {
  SearchOptions uninformed = make_single_thread_options();
  uninformed.heuristic = "none";
  int pruned_count = 0;
  for (int seed = 0; seed < scale_sample_count(200); ++seed) {
    const Position level =
        generate_level("m0r0", seed, LevelSize::kTiny).with_budget(4 + seed % 20);
    INFO(level.to_level_toml());
    const Comparison expected = compare_rules(level, uninformed);
    const Comparison actual = compare_rules(level, make_single_thread_options());
    CHECK(actual.status == expected.status);
    CHECK(actual.actions.size() == expected.actions.size());
    CHECK(std::min(actual.agree_within, level.remaining()) ==
          std::min(expected.agree_within, level.remaining()));
    if (actual.agree_within == kForever) {
      CHECK(compare_rules(level.with_budget(std::nullopt), uninformed).agree_within == kForever);
    }
    pruned_count += actual.stats.expanded < expected.stats.expanded;
  }
  CHECK_COVERAGE(pruned_count >= 20);
}

TEST_CASE("the order in which moles release doughnuts is part of the state") {
  // The player is enclosed or nearly so, which lets the reference BFS reach a large depth.
  int divergent_count = 0;
  for (int seed = 0; seed < scale_sample_count(150); ++seed) {
    std::string glyphs = "DDDhtHHHNNN.........";
    Random random(seed);
    for (int index = 1; index < std::ssize(glyphs); ++index)
      std::swap(glyphs[index], glyphs[random.draw_int(0, index)]);
    for (const int offset : {15, 10, 5}) glyphs.insert(offset, " ");
    const Position level = make_level_from_map("wa30", "P#### ##### " + glyphs, "budget = 60");
    const auto differ = check_against_reference(level);
    divergent_count +=
        differ == true && compare_rules(level, make_single_thread_options()).actions.size() > 5;
  }
  CHECK_COVERAGE(divergent_count >= 5);
}

TEST_CASE("a state too large for a key ends the search undecided, never as an agreement") {
  // With 32 doughnuts and 8 moles, a key has capacity for three released doughnuts. Here six are
  // released.
  std::string rows = "P#h#h#.......... ";
  for (int corridor = 0; corridor < 6; ++corridor) rows += "########........ hDH#DDD#........ ";
  rows += "#########....... DDDDDDDD#....... #########....... ";
  const Position level = make_level_from_map("wa30", rows);
  const Comparison actual = compare_rules(level, make_single_thread_options());
  CHECK(actual.status == Agreement::kUnknown);
  CHECK(contains(actual.reason, "reordered"));
  CHECK(compute_divergence_depth(level).value() > actual.agree_within);
}

TEST_CASE("the budget, earlier actions and limits") {
  const Position level = make_level_from_map("m0r0", "A..B");
  const Comparison short_budget = compare_rules(level.with_budget(1), make_single_thread_options());
  CHECK(short_budget.status == Agreement::kSame);
  CHECK(short_budget.agree_within == 1);

  CHECK(to_words(compare_rules(level, make_single_thread_options(), parse_actions(level, "right"))
                     .actions) == "right");
  const Comparison diverged =
      compare_rules(level, make_single_thread_options(), parse_actions(level, "right right"));
  CHECK(diverged.status == Agreement::kDifferent);
  CHECK(diverged.actions.empty());

  const Position meeting = make_level_from_map("m0r0", "A.B");
  CHECK_THROWS_AS(
      compare_rules(meeting, make_single_thread_options(), parse_actions(meeting, "right")),
      InputError);

  const Comparison stopped =
      compare_rules(load_level("wa30-6"), make_single_thread_options(4 << 20));
  CHECK(stopped.status == Agreement::kUnknown);
  CHECK(stopped.stopped_by == Limit::kMemory);
  CHECK(stopped.agree_within > 0);
}

TEST_CASE("compare-rules prints the actions and both outcomes") {
  const TemporaryDirectory directory;
  const std::string swap_level =
      directory.write("swap.toml", make_level_from_map("m0r0", "A..B").to_level_toml());
  const CommandResult text = run_arcsolve({"compare-rules", swap_level});
  CHECK(text.status == 1);
  for (const char* substring : {"right right\n", "official: won", "model: playing"}) {
    CHECK(contains(text.out, substring));
  }
  const auto json =
      nlohmann::json::parse(run_arcsolve({"compare-rules", swap_level, "--json"}).out);
  CHECK(json["status"] == "different");
  CHECK(json["length"] == 2);
  CHECK(json["model"]["board"][0] == ".BA.");

  CHECK(run_arcsolve({"compare-rules", "wa30-1"}).status == 0);
  CHECK(run_arcsolve({"compare-rules", "wa30-6", "--memory-limit", "4M"}).status == 3);
  CHECK(run_arcsolve({"compare-rules", swap_level, "--heuristic", "luck"}).status == 2);
  CHECK(run_arcsolve({"compare-rules", swap_level, "--after", "sideways"}).status == 2);
}

}  // namespace
}  // namespace arcsolve::testing
