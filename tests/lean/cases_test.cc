// Proofs by cases. find_cases() predicts what Lean accepts, so the two must agree.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "app/api/lean.h"
#include "checker/invariant/parser.h"
#include "games/generate.h"
#include "games/levels.h"
#include "lean/position_terms.h"
#include "lean/theorems.h"
#include "tests/lean/run_lean.h"

namespace arcsolve::testing {
namespace {

// Lean takes longer to check the theory than a level, so one run checks many proofs.
class ProofBatch {
 public:
  void add(const std::string& file, bool is_true) {
    const std::size_t first = file.find("namespace Level\n");
    const std::string name = std::format("Proof{}", sections_.size());
    const char* const theorem =
        contains(file, "invariant_holds") ? "invariant_holds" : "unsolvable";
    sections_.push_back(
        {std::format("namespace {0}\n{1}end {0}\n#print axioms {0}.Level.{2}\n", name,
                     file.substr(first, file.find("#print axioms") - first), theorem),
         std::format("'{}.Level.{}' depends on axioms: [", name, theorem), is_true});
  }

  [[nodiscard]] std::size_t size() const { return sections_.size(); }

  void check() const {
    std::string text =
        "set_option Elab.async false\n" + lean::format_theory({"M0r0Cases", "Wa30Cases"});
    for (const Section& section : sections_) text += section.text;
    const std::string out = run_lean(text).out;
    std::size_t previous_end = 0;
    for (const Section& section : sections_) {
      INFO(section.text.substr(0, 2000));
      const std::size_t offset = out.find(section.axioms_prefix, previous_end);
      REQUIRE(offset != std::string::npos);
      const std::size_t end = out.find(']', offset);
      const std::string messages = out.substr(previous_end, end - previous_end);
      INFO(messages.substr(0, 2000));
      CHECK(contains(messages, "sorryAx") == !section.is_true);
      CHECK(contains(messages, "error") == !section.is_true);
      if (!section.is_true) CHECK(contains(messages, "decide"));
      previous_end = end;
    }
  }

 private:
  struct Section {
    std::string text;
    std::string axioms_prefix;
    bool is_true;
  };

  std::vector<Section> sections_;
};

// Returns the Lean source for the first case split on which must_hold(), taken over all cases,
// equals `expect_must_hold`.
std::optional<std::string> prove_by_cases(const Position& position,
                                          const std::string& expression_text = "",
                                          bool expect_must_hold = true) {
  std::optional<invariant::Expression> claim;
  if (!expression_text.empty()) claim = invariant::parse(position, expression_text);
  lean::Document document = lean::make_document(position);
  const bool found = lean::find_cases(position, [&](const lean::Cases& cases) {
    long long work_limit = 20'000;
    const bool all_hold =
        std::ranges::all_of(cases.cases, [&](const lean::Cases::Case& proof_case) {
          return !claim || lean::must_hold(*claim, proof_case.abstract_state, work_limit);
        });
    if (all_hold != expect_must_hold || work_limit < 0) return false;
    add_cases(document, cases, claim ? &*claim : nullptr);
    return true;
  });
  return found ? std::optional(document.format_source()) : std::nullopt;
}

Position load_hard_level(std::string_view name) {
  return load_level(
      std::format("{}/benchmarks/hard/unwinnable/{}.toml", ARCSOLVE_SOURCE_DIR, name));
}

// Includes positions after up to six actions.
void add_generated_proofs(ProofBatch& proofs, int level_count) {
  for (int seed = 0; seed < level_count; ++seed) {
    Position position = generate_level(kGames[seed % 2], seed, static_cast<LevelSize>(seed / 4 % 2))
                            .with_rules(kRuleSets[seed / 2 % 2])
                            .with_budget(std::nullopt);
    for (int step = 0; step < seed % 7 && position.outcome() == Outcome::kPlaying; ++step) {
      const std::vector<Action> actions = position.actions();
      position.apply(actions[(seed + step * step) % actions.size()]);
    }
    if (position.outcome() != Outcome::kPlaying) continue;
    if (const auto file = prove_by_cases(position)) proofs.add(*file, true);
  }
}

TEST_CASE("Lean accepts the cases that are found, and rejects corrupted ones" *
          doctest::skip(!has_lean())) {
  ProofBatch proofs;
  for (const auto& [name, invariant] :
       {std::pair{"wa30-only-a-thief-inside",
                  "player.col < 8 && all(t in thieves: t.col > 8) && "
                  "all(d in doughnuts: !container(d) || d.held)"},
        {"wa30-hall-two-rooms", "count(d in doughnuts: d in {[0..15,0..6]}) >= 5"},
        {"m0r0-mark-trapped-in-corridor",
         "any(m in marks: m in {[5,7..9]} && direct.col < m.col && m.col < mirror.col)"}}) {
    const LeanFile file = make_lean_file_from_invariant(load_hard_level(name), invariant);
    REQUIRE(contains(file.text, "Casework.always"));
    proofs.add(file.text, true);
  }
  for (const char* name : {"m0r0-island", "wa30-plug-in-door"}) {
    proofs.add(prove_by_cases(load_hard_level(name)).value(), true);
  }

  const Position apart = make_level_from_map("m0r0", "A.M#.B .g.xG.");
  const Position fenced = make_level_from_map("wa30", "PD+.H t.+#N");
  proofs.add(replace_last(prove_by_cases(apart).value(), ".g.xG.", ".g.GG."), false);
  proofs.add(replace_last(prove_by_cases(fenced).value(), "..+.H", "....H"), false);
  proofs.add(prove_by_cases(apart, "abs(direct.col - direct.col) % 2 == 0 && !open(O)").value(),
             true);
  proofs.add(prove_by_cases(apart, "!open(G)", false).value(), false);
  proofs.add(prove_by_cases(fenced, "!player.holding || !wall(player.row, player.col)").value(),
             true);
  proofs.add(prove_by_cases(fenced, "count(t in thieves: true) == 1", false).value(), false);

  const std::size_t initial_count = proofs.size();
  const char* const count_override = std::getenv("ARCSOLVE_GENERATED_LEVELS");
  add_generated_proofs(proofs, count_override != nullptr ? std::stoi(count_override) : 100);
  CHECK(proofs.size() >= initial_count + 8);
  proofs.check();
}

TEST_CASE("must_hold narrows a remainder only for a point, as Lean does") {
  const Position position = make_level_from_map("wa30", "PD+.H t.+#N");
  const auto is_proved = [&](std::string_view expression_text, int min_thief_count) {
    const lean::Box box = {.cells = lean::make_singleton(lean::to_grid_index({1, 0}))};
    const lean::CartesianState state = {
        .parts = {{invariant::Kind::kThief, min_thief_count, 1, {box}}}};
    long long work_budget = 1000;
    return lean::must_hold(invariant::parse(position, expression_text), state, work_budget);
  };
  CHECK(is_proved("count(t in thieves: true) < 2", 0));
  CHECK(is_proved("count(t in thieves: true) % 3 < 2", 1));
  CHECK_FALSE(is_proved("count(t in thieves: true) % 3 < 2", 0));
}

TEST_CASE("if the cases are too coarse, the report says so and names scripts/verify") {
  CHECK_THROWS_WITH(make_lean_file_from_search(load_hard_level("wa30-thief-first")),
                    doctest::Contains("too rough for this level. scripts/verify"));
  std::string long_invariant = "any(d in doughnuts: d in {[4,11]})";
  for (int term = 0; term < 1000; ++term) long_invariant += " && true";
  const LeanFile file =
      make_lean_file_from_invariant(load_hard_level("wa30-buried-in-fence"), long_invariant);
  CHECK(contains(file.reason, "scripts/verify LEVEL --invariant"));
  CHECK(file.theorems.front().name == "unsolvable");
}

}  // namespace
}  // namespace arcsolve::testing
