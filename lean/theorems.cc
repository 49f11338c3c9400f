#include "lean/theorems.h"

#include <algorithm>
#include <format>

#include "lean/core/expression_term.h"
#include "lean/position_terms.h"
#include "solver/core/text.h"

namespace arcsolve::lean {
namespace {

// The kernel retains all intermediate terms until a lemma ends, so lemmas are kept small.
constexpr std::size_t kActionsPerLemma = 5;
constexpr std::size_t kCasesPerLemma = 16;

constexpr const char* kInvariantHolds =
    "∀ s, game.Reachable start s → invariant.holds s.things = true";

std::string format_action_list_term(std::span<const Action> segment) {
  std::vector<std::string> terms;
  for (const Action action : segment) terms.push_back(format_action_term(action));
  return std::format("[{}]", join_items(terms, ", "));
}

// Proves `check` of each index below `count`. Returns the name of the last lemma.
std::string add_checks(Document& document, std::string_view name, std::string_view check,
                       std::size_t count, std::size_t chunk_size) {
  std::string previous_lemma = "Checked.nil";
  document.add("\n");
  for (std::size_t first = 0; first < count; first += chunk_size) {
    const std::size_t end = std::min(first + chunk_size, count);
    document.add(
        std::format("theorem {0}{1} : Checked ({2}) {1} := {3}.more {4} (by decide +kernel)\n",
                    name, end, check, previous_lemma, end - first));
    previous_lemma = std::format("{}{}", name, end);
  }
  return previous_lemma;
}

// Defines `table`, and proves `check` of each row. Returns the name of the last lemma.
std::string add_table(Document& document, const TransitionTable& table, std::string_view check) {
  document.import_module(document.get_game_module() + "Table");
  document.add(std::format("\ndef table : Table game := {}\n",
                           format_table_term(document.get_position(), table)));
  return add_checks(document, "rows", std::format("table.{}", check), table.rows.size(),
                    get_states_per_lemma(document.get_position()));
}

void define_invariant(Document& document, const invariant::Expression& invariant) {
  document.import_module(document.get_game_module() + "Things");
  document.add(
      std::format("\nset_option maxRecDepth 100000  -- for long terms and lists of cells\n\ndef "
                  "invariant : Expr := {}\n",
                  format_expression_term(document.get_position().level(), invariant)));
}

// Returns a proof that no plan has at most `cost_bound` actions.
std::string add_layers(Document& document, int cost_bound, const TransitionTable& table) {
  if (cost_bound == 0) return "Game.not_within_zero";
  return std::format("Table.not_within {} (by decide +kernel) (by decide +kernel)",
                     add_table(document, table, std::format("layeredAt {}", cost_bound)));
}

}  // namespace

void add_plan(Document& document, std::span<const Action> plan) {
  document.import_module("Plan");
  document.add("\ntheorem leads0 : game.Leads start 0 start := .refl\n");
  Position position = document.get_position();
  std::size_t offset = 0;
  for (; plan.size() - offset > kActionsPerLemma; offset += kActionsPerLemma) {
    const std::span<const Action> segment = plan.subspan(offset, kActionsPerLemma);
    position = position.after(segment);
    document.add(std::format(
        "\ndef after{0} : State :=\n  {1}\ntheorem leads{0} : game.Leads start {0} after{0} :=\n"
        "  leads{2}.on {3} (by decide +kernel)\n",
        offset + kActionsPerLemma, state_term(position), offset, format_action_list_term(segment)));
  }
  document.add_theorem("plan_wins", std::format("game.WinnableWithin start {}", plan.size()),
                       std::format("leads{}.win {} (by decide +kernel)", offset,
                                   format_action_list_term(plan.subspan(offset))));
  if (document.get_position().budget()) {
    document.add_theorem(
        "winnable",
        std::format("game.WinnableWithin start {}", document.get_position().remaining()),
        "plan_wins.mono (by decide +kernel)");
  } else {
    document.add_theorem("winnable", "game.Winnable start", "plan_wins.winnable");
  }
  document.add_theorem("not_unsolvable", "¬ game.Unsolvable start", "plan_wins.not_unsolvable");
}

void add_optimality(Document& document, int length, const TransitionTable& table) {
  document.add_theorem("optimal", std::format("game.Shortest start {}", length),
                       std::format("⟨plan_wins, {}⟩", add_layers(document, length - 1, table)));
}

void add_no_win_within(Document& document, int cost_bound, const TransitionTable& table) {
  document.add_unwinnable_theorem(cost_bound, add_layers(document, cost_bound, table));
}

void add_closed_set(Document& document, const TransitionTable& table,
                    const invariant::Expression* invariant) {
  if (invariant != nullptr) define_invariant(document, *invariant);
  const std::string rows_lemma = add_table(
      document, table,
      invariant == nullptr ? "closedAt fun _ => true" : "closedAt (invariant.holds ·.things)");
  if (invariant != nullptr) {
    document.add_theorem("invariant_holds", kInvariantHolds,
                         std::format("Table.always {} (by decide +kernel)", rows_lemma));
  }
  document.add_unsolvable_theorem(
      std::format("Table.unsolvable {} (by decide +kernel)", rows_lemma));
}

void add_cases(Document& document, const Cases& cases, const invariant::Expression* invariant) {
  if (invariant != nullptr) define_invariant(document, *invariant);
  document.import_module(document.get_game_module() + "Cases");
  document.add(std::format("\ndef work := casework .{} board {}\n\n",
                           to_string(document.get_position().rules()), cases.setting));
  std::vector<std::string> names;
  for (const Cases::Case& proof_case : cases.cases) {
    names.push_back(std::format("case{}", names.size()));
    document.add(std::format("def {} : Case := {}\n", names.back(), proof_case.term));
  }
  document.add(
      std::format("\ndef cases : List Case := [{}]\n"
                  "theorem counted : cases.length = {} := by decide +kernel\n"
                  "theorem covered : cases.any (work.covers · start) = true := by decide +kernel\n",
                  join_items(names, ", "), names.size()));
  const std::string closure_lemma =
      add_checks(document, "closed", "work.closedAt cases", names.size(), kCasesPerLemma);
  if (invariant != nullptr) {
    const std::string invariant_lemma =
        add_checks(document, "sure", "work.sureAt cases invariant", names.size(), kCasesPerLemma);
    document.add_theorem(
        "invariant_holds", kInvariantHolds,
        std::format("Casework.always counted covered {} {}", closure_lemma, invariant_lemma));
  }
  document.add_unsolvable_theorem(
      std::format("Casework.unsolvable counted covered {}", closure_lemma));
}

}  // namespace arcsolve::lean
