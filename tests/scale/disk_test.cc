#include <doctest/doctest.h>

#include <map>
#include <set>

#include "app/api/check.h"
#include "games/generate.h"
#include "games/levels.h"
#include "portfolio/search_task.h"
#include "solver/core/files.h"
#include "solver/core/random.h"
#include "solver/disk/duplicate_filter.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

// Every layer but the first is built outside the hash table: on disk, or compressed in memory.
void compare_with_reference_bfs(const Position& start, const ReferenceGraph& graph,
                                bool use_heuristic) {
  for (const bool on_disk : {true, false}) {
    const TemporaryDirectory directory;
    SearchOptions options = {.limits = {.threads = 2, .seconds = 0}};
    options.heuristic = use_heuristic ? get_heuristic_names(start.game()).back() : "none";
    const Solution in_table =
        make_solution(run_task(start, {.algorithm = Algorithm::kBfs}, options));
    options.certificate = directory / "proof";
    if (on_disk) options.work_dir = directory / "work";
    const Solution actual = make_solution(
        run_task(start, {.algorithm = Algorithm::kBfs, .max_table_keys = 0}, options));
    CHECK(actual.lower_bound == graph.goal_distances[0]);
    CHECK(std::ssize(actual.actions) == graph.get_optimal_cost().value_or(0));
    CHECK(actual.certified_bound == graph.goal_distances[0]);
    CHECK(check_certificate(start, directory / "proof").status == Validity::kValid);
    CHECK(actual.layers == in_table.layers);
  }
}

TEST_CASE("an iteration that detects duplicates only in its latest layers finds the same lengths") {
  int compared_count = 0;
  for (std::uint64_t seed = 0; compared_count < 12; ++seed) {
    const Position level =
        generate_level("wa30", seed, LevelSize::kTiny).with_rules(kRuleSets[seed % 2]);
    const std::optional<int> optimal_cost = run_reference_bfs(level, 5000).complete
                                                ? run_reference_bfs(level).get_optimal_cost()
                                                : std::nullopt;
    if (optimal_cost < 7) continue;
    const Position start = level.with_budget(*optimal_cost + (++compared_count % 2 == 0 ? 6 : -1));
    const TemporaryDirectory directory;
    SearchOptions options = {.heuristic = "prices", .certificate = directory / "proof"};
    CHECK(
        make_solution(run_task(start, {.algorithm = Algorithm::kBfs, .max_table_keys = 0}, options))
            .lower_bound == optimal_cost);
    CHECK(check_certificate(start, directory / "proof").status == Validity::kValid);
  }
}

TEST_CASE("only the files that the manifest lists are removed from a work directory") {
  const TemporaryDirectory directory;
  const Position start = load_level("m0r0-1");
  SearchOptions options = {.work_dir = directory / "work"};
  const auto prove_within = [&](int cost_bound) {
    return make_solution(run_task(
        start, {.cost_bound = cost_bound, .any_plan = true, .max_table_keys = 0}, options));
  };
  prove_within(3);
  std::vector<std::string> user_files;
  for (const char* name :
       {"round-1/notes.txt", "round-2/000.states", "round-9/notes.txt", "notes"}) {
    std::filesystem::create_directories(
        std::filesystem::path(directory / "work/" + name).parent_path());
    user_files.push_back(directory.write(std::string("work/") + name, "mine"));
  }
  CHECK(prove_within(12).status == SolveStatus::kUnwinnable);
  for (const std::string& path : user_files) CHECK(read_file(path, 100) == "mine");
  CHECK(!std::filesystem::exists(directory / "work/round-1/000.states"));
}

TEST_CASE("searches on disk agree with the reference BFS") {
  for (const std::string_view game : kGames) {
    std::map<bool, int> counts_by_solvability;
    for (std::uint64_t seed = 0;
         counts_by_solvability[true] < 4 || counts_by_solvability[false] < 4; ++seed) {
      const Position start = generate_level(game, seed, LevelSize::kTiny)
                                 .with_rules(kRuleSets[seed % 2])
                                 .with_budget(std::nullopt);
      const ReferenceGraph graph = run_reference_bfs(start, 2000);
      if (!graph.complete || graph.positions.size() < 20) continue;
      const int count = counts_by_solvability[graph.get_optimal_cost().has_value()]++;
      INFO(game, " ", seed);
      if (count < 4) compare_with_reference_bfs(start, graph, count % 2 == 1);
    }
  }
}

TEST_CASE("a filter that is too small for its keys finds the new ones by hash partition") {
  for (const int key_word_count : {1, 2, 5}) {
    Random random(key_word_count);
    const auto draw_keys = [&](std::size_t count, std::set<Word>& states) {
      std::vector<Word> keys(count * key_word_count);
      for (Word* key : KeySpan(keys, key_word_count)) {
        states.insert(key[0] = random.draw_int(0, 40'000));
        key[key_word_count - 1] |= random.draw_bits() << kParentShardShift;
      }
      return keys;
    };
    std::set<Word> expected;
    std::set<Word> earlier_states;
    const std::vector<Word> successors = draw_keys(30'000, expected);
    const std::vector<Word> earlier = draw_keys(20'000, earlier_states);
    std::erase_if(expected, [&](Word state) { return earlier_states.contains(state); });

    Effort effort;
    DuplicateFilter filter({key_word_count}, 0, effort);
    REQUIRE(filter.count_hash_partitions(30'000) > 1);
    std::multiset<Word> actual;
    for (std::uint64_t partition_index = 0; partition_index < filter.count_hash_partitions(30'000);
         ++partition_index) {
      filter.begin_partition(30'000, partition_index);
      filter.add(successors);
      filter.erase_duplicates(earlier);
      for (const Word* key : filter.finish()) actual.insert(key[0] & kStateMask);
    }
    CHECK(std::ranges::equal(actual, expected));
  }
}

}  // namespace
}  // namespace arcsolve::testing
