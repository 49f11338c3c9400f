// Compares found and forged witnesses on generated levels with the reference BFS.
#include <doctest/doctest.h>

#include <map>
#include <string>
#include <vector>

#include "app/api/check.h"
#include "checker/core/fields.h"
#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "checker/m0r0/abstraction.h"
#include "checker/m0r0/arguments.h"
#include "checker/wa30/abstraction.h"
#include "checker/wa30/arguments.h"
#include "checker/wa30/cargo_abstraction.h"
#include "checker/witness.h"
#include "heuristics/core/level_graph.h"
#include "heuristics/core/refinement.h"
#include "heuristics/game_witnesses.h"
#include "heuristics/witness_search.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "tests/arguments/random_precision.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

using m0r0::kClosedPairs, m0r0::kMirrorKey, m0r0::kOddColumns, m0r0::kOddRows, m0r0::kSquaresApart;
using wa30::kClosedCargo, wa30::kTooFewContainers;

Effort& get_unlimited_effort() {
  static Effort unlimited({.threads = 1, .seconds = 0});
  return unlimited;
}

bool is_accepted(const Position& position, const Witness& witness) {
  try {
    return check_witness(position, witness, get_unlimited_effort()).status == Validity::kValid;
  } catch (const InputError&) {
    return false;
  }
}

// Searches for witnesses at the start and in three random states. Adds them to `counts_by_kind`.
void compare_with_bfs(const Position& level, Random& random,
                      std::map<std::string, int>& counts_by_kind) {
  const ReferenceGraph graph = run_reference_bfs(level, 5000);
  for (int trial = 0; trial < 4 && graph.complete; ++trial) {
    const std::size_t state_id = trial == 0 ? 0 : random.draw_bits() % graph.positions.size();
    const Position& position = graph.positions[state_id];
    INFO(level.to_level_toml(), "under ", to_string(level.rules()), ", state ", state_id);
    const auto verified = find_witness(position, get_unlimited_effort());
    REQUIRE(verified.has_value() == (graph.goal_distances[state_id] == kForever));
    if (!verified) {
      // find_witness() solves levels this small without abstraction, so run Refinement directly.
      REQUIRE((trial > 0 || !Refinement(position, *make_refiner(position), nullptr, 300'000,
                                        get_unlimited_effort())
                                 .run_to_completion()));
      continue;
    }
    ++counts_by_kind[verified->witness.kind];
    REQUIRE(is_accepted(position, verified->witness));
    if (trial > 1) continue;
    if (verified->invariant.empty()) continue;
    INFO(verified->invariant);
    const invariant::Expression expression = invariant::parse(position, verified->invariant);
    REQUIRE(invariant::check(position, expression, get_unlimited_effort(), 0).status ==
            Validity::kValid);
  }
}

TEST_CASE("no witness is found for a state that the reference BFS solves") {
  Random random(1);
  std::map<std::string, int> counts_by_kind;
  for_each_generated_level(scale_sample_count(600), [&](const Position& level) {
    compare_with_bfs(level, random, counts_by_kind);
  });
  for (const auto kind : {kMirrorKey, kSquaresApart, kTooFewContainers, kClosedSet}) {
    CHECK_COVERAGE(counts_by_kind[std::string(kind)] > 0);
  }
}

TEST_CASE("the dead-end search gives a proof exactly when the reference BFS finds no plan") {
  int dead_end_proof_count = 0;
  for_each_generated_level(scale_sample_count(600), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 2000);
    if (!graph.complete) return;
    INFO(level.to_level_toml(), "under ", to_string(level.rules()));
    DeadEndSearch search(level, 2000, 2000, get_unlimited_effort());
    DeadEndSearch::Status status = DeadEndSearch::kRunning;
    while (status == DeadEndSearch::kRunning) status = search.step();
    const auto verified =
        status == DeadEndSearch::kClosed ? search.make_witness(nullptr) : std::nullopt;
    REQUIRE(verified.has_value() == !graph.get_optimal_cost());
    dead_end_proof_count += verified && contains(verified->reason, "dead end");
  });
  CHECK_COVERAGE(dead_end_proof_count > 20);
}

// Parity witnesses need squares that are rarely blocked, which generated levels do not have.
TEST_CASE("witnesses agree with the reference BFS on boards with a border of hazards") {
  Random random(5);
  std::map<std::string, int> counts_by_kind;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string rows = "xxxxxx x....x x....x x....x xxxxxx";
    for (const char glyph : std::string("ABx#gGM", random.draw_int(2, 7))) {
      if (glyph > 'B' && random.draw_bool(50)) continue;
      char& cell = rows[7 * random.draw_int(1, 3) + random.draw_int(1, 4)];
      if (cell == '.') cell = glyph;
    }
    if (!contains(rows, "B")) continue;
    compare_with_bfs(make_level_from_map("m0r0", rows, "", kRuleSets[trial % 2]), random,
                     counts_by_kind);
  }
  CHECK(counts_by_kind[std::string(kOddRows)] > 100);
  CHECK(counts_by_kind[std::string(kOddColumns)] > 20);
}

std::string serialize_short_keys(std::span<const ShortKey> keys) {
  return std::string(to_field(keys));
}

ShortKey pack_short_key(const Position& position) {
  if (const auto* level_state = position.get_level_state<wa30::Level>()) {
    return wa30::CargoAbstraction::pack_key(level_state->state.player,
                                            level_state->state.doughnut_board);
  }
  const m0r0::State& state = position.get_level_state<m0r0::Level>()->state;
  return state.direct << 16 | state.mirror << 3 | state.open_doors;
}

// Returns a set of reachable abstract nodes, omitting the transitions that report a win.
Witness forge_closed_set(const Position& position, const std::string& precision) {
  const auto abstraction = make_abstraction(position, precision);
  NodeSet nodes(*abstraction, get_unlimited_effort());
  nodes.insert(abstraction->make_start_node());
  for (int pass = 0; pass < 3; ++pass) {
    for (std::size_t node_id = 0; node_id < std::min<std::size_t>(nodes.size(), 300); ++node_id) {
      const std::vector<Word> node(nodes[node_id].begin(), nodes[node_id].end());
      abstraction->for_each_successor(node, [&](Node next, MoveOutcome move_outcome) {
        if (move_outcome == MoveOutcome::kNone) nodes.insert(next);
      });
    }
  }
  return {std::string(kClosedSet), join_fields({precision, to_field(nodes.get_words())})};
}

// Returns forged witnesses of every kind for a solvable position. The closed sets hold either all
// reachable states or only those beyond some goal distance.
std::vector<Witness> forge_witnesses(const ReferenceGraph& graph, Random& random) {
  std::vector<Witness> forged;
  for (const auto kind : {kMirrorKey, kOddRows, kOddColumns, kSquaresApart}) {
    forged.push_back({std::string(kind), ""});
  }
  const Position& start = graph.positions[0];
  const auto* wa30_state = start.get_level_state<wa30::Level>();
  if (wa30_state != nullptr) {
    std::string cell_indices;
    for (const std::uint8_t cell_index : wa30_state->state.get_doughnuts()) {
      cell_indices += static_cast<char>(cell_index);
      forged.push_back({std::string(kTooFewContainers), cell_indices});
      forged.push_back({std::string(kTooFewContainers), std::string(32, cell_indices.back())});
      forged.push_back(
          {std::string(kTooFewContainers), cell_indices + static_cast<char>(random.draw_bits())});
    }
  }
  const std::vector<Witness> simple = forged;
  const auto states = ConcreteStateSpace::create(start);
  for (const int max_omitted_distance : {0, 1, 2, 4}) {
    std::vector<ShortKey> keys;
    NodeSet nodes(*states, get_unlimited_effort());
    for (std::size_t state_id = 0; state_id < graph.positions.size(); ++state_id) {
      if (state_id > 0 && graph.goal_distances[state_id] <= max_omitted_distance) continue;
      keys.push_back(pack_short_key(graph.positions[state_id]));
      nodes.insert(states->to_node(graph.positions[state_id]));
    }
    const std::string kind(wa30_state != nullptr ? kClosedCargo : kClosedPairs);
    forged.push_back({kind, serialize_short_keys(keys)});
    keys.insert(keys.begin() + 1, static_cast<ShortKey>(random.draw_bits()));
    forged.push_back({kind, serialize_short_keys(keys)});

    const Witness& dead_end_witness = simple[random.draw_bits() % simple.size()];
    for (const std::uint32_t choice : {0, 1}) {
      const std::vector<std::uint32_t> choices(nodes.size(), choice);
      forged.push_back({std::string(kClosedStates),
                        join_fields({to_field(nodes.get_words()), to_field<std::uint32_t>(choices),
                                     dead_end_witness.kind, dead_end_witness.data})});
    }
    forged.push_back(forge_closed_set(start, make_random_precision(start, random)));
    Witness corrupted = forged.back();
    corrupted.data[random.draw_bits() % corrupted.data.size()] =
        static_cast<char>(random.draw_bits());
    forged.push_back(corrupted);
  }
  return forged;
}

TEST_CASE("no forged or reused witness is accepted for a solvable position") {
  Random random(2);
  std::vector<Witness> genuine;
  for_each_generated_level(scale_sample_count(200), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 3000);
    if (!graph.complete) return;
    INFO(level.name(), " under ", to_string(level.rules()));
    if (auto verified = find_witness(level, get_unlimited_effort())) {
      genuine.push_back(verified->witness);
    }
    if (!graph.get_optimal_cost()) return;
    std::vector<Witness> forged = forge_witnesses(graph, random);
    // The last 20 include this level's witness under the other rule set.
    forged.insert(forged.end(), genuine.end() - std::min<int>(genuine.size(), 20), genuine.end());
    for (const Witness& witness : forged) REQUIRE(!is_accepted(level, witness));
  });
}

TEST_CASE("a closed set that lacks any one state is rejected") {
  for (const Position& level :
       {load_example("wrong-side"), make_level_from_map("m0r0", "g.A.GGGGG.B")}) {
    const Witness original = find_witness(level, get_unlimited_effort()).value().witness;
    REQUIRE(original.kind == kClosedSet);
    FieldReader fields(original.data);
    const std::string_view precision = fields.read_field();
    const std::string nodes(fields.read_field());
    const auto abstraction = make_abstraction(level, precision);
    const std::size_t node_bytes =
        8 * (abstraction->get_key_word_count() + abstraction->get_may_set_word_count());
    REQUIRE(nodes.size() > node_bytes);
    for (std::size_t offset = 0; offset < nodes.size(); offset += node_bytes) {
      CHECK(!is_accepted(
          level,
          {original.kind, join_fields({precision, std::string(nodes).erase(offset, node_bytes)})}));
    }
  }
}

TEST_CASE("a dead end replaces its descendants only if its witness is valid") {
  const Position level = make_level_from_map("wa30", "PD.+H");
  LevelGraph graph(level, StateGraph::Edges::kDiscard, get_unlimited_effort());
  graph.expand_batch();
  const std::vector<Word> keys = graph.copy_keys(0, graph.size());
  const auto accepts_dead_end_successors = [&](const Position& position, char doughnut) {
    std::vector<std::uint32_t> choices(graph.size(), 1);
    choices[0] = 0;
    return is_accepted(position,
                       {std::string(kClosedStates), join_fields({to_field<Word>(keys),
                                                                 to_field<std::uint32_t>(choices),
                                                                 kTooFewContainers,
                                                                 {&doughnut, 1}})});
  };
  CHECK(accepts_dead_end_successors(level, 1));
  CHECK(!accepts_dead_end_successors(level, 2));
  CHECK(!accepts_dead_end_successors(level.with_rules(RuleSet::kModel), 1));
}

TEST_CASE("a stored certificate of the kind closed-pairs is still valid") {
  const std::string stored = ARCSOLVE_SOURCE_DIR "/tests/arguments/closed-pairs";
  CHECK(check_certificate(load_level(stored + ".toml"), stored + ".cert").status ==
        Validity::kValid);
}

TEST_CASE(
    "a closed set of the official rules is rejected where the model's player crosses a fence") {
  const Position official = make_level_from_map("wa30", "PD+..H ###.DH");
  const wa30::Board far_doughnut = wa30::Board::from_cell(wa30::to_cell_index({1, 4}));
  const std::array keys = {wa30::CargoAbstraction::pack_key(0, far_doughnut),
                           wa30::CargoAbstraction::pack_key(1, far_doughnut)};
  const Witness witness = {std::string(kClosedCargo), serialize_short_keys(keys)};
  CHECK(is_accepted(official, witness));
  CHECK(!is_accepted(official.with_rules(RuleSet::kModel), witness));
}

TEST_CASE("malformed witnesses are rejected with InputError") {
  const auto check_malformed = [](const Position& level, std::string_view kind, std::string data) {
    CHECK_THROWS_AS(
        check_witness(level, {std::string(kind), std::move(data)}, get_unlimited_effort()),
        InputError);
  };
  check_malformed(load_example("stuck"), "by-decree", "");
  check_malformed(load_example("stuck"), kMirrorKey, "x");
  check_malformed(load_example("stuck"), kClosedPairs, "");
  check_malformed(load_example("stuck"), kClosedPairs, "12345");
  for (const auto kind : {kClosedSet, kClosedStates, kAlways}) {
    check_malformed(load_example("fence"), kind, "");
    check_malformed(load_example("stuck"), kind, join_fields({"abc", "12345"}));
  }
  check_malformed(load_example("fence"), kTooFewContainers, "");
  check_malformed(load_example("fence"), kTooFewContainers, std::string(33, '\1'));
  check_malformed(load_example("fence"), kClosedCargo, std::string(4 * kMaxShortKeys + 4, '\0'));
}

}  // namespace
}  // namespace arcsolve::testing
