#include "lean/position_terms.h"

#include <format>

#include "generated/lean.h"
#include "lean/core/capabilities.h"
#include "solver/core/error.h"

namespace arcsolve::lean {
namespace {

template <class Result, class Visit>
Result visit_lean_level(const Position& position, const Visit& visit) {
  return position.visit([&]<class Level>(const Level& level, const auto& state) -> Result {
    if constexpr (HasLeanModule<Level>) {
      return visit(level, state);
    } else {
      throw InputError(std::format("{} has no rules in Lean", position.game()));
    }
  });
}

}  // namespace

std::string get_game_module(const Position& position) {
  return visit_lean_level<std::string>(
      position, [](const auto& level, const auto&) { return lean_module(level); });
}

std::string format_position_definitions(const Position& position) {
  return std::format(
      "def board : Board := {}\n\n"
      "def game := {}.game .{} board\n\n"
      "def start : State :=\n  {}\n",
      visit_lean_level<std::string>(
          position, [](const auto& level, const auto&) { return board_term(level); }),
      get_game_module(position), to_string(position.rules()), state_term(position));
}

Document make_document(const Position& position) {
  return {position, get_game_module(position), format_position_definitions(position)};
}

std::string state_term(const Position& position) {
  return visit_lean_level<std::string>(
      position, [](const auto& level, const auto& state) { return state_term(level, state); });
}

Coding get_coding(const Position& position) {
  return visit_lean_level<Coding>(
      position, [](const auto& level, const auto& state) { return lean_coding(level, state); });
}

std::string format_coding_term(const Position& position) {
  return std::format("coding .{} board {}", to_string(position.rules()),
                     get_coding(position).entity_count);
}

Numeral state_key(const Position& position) {
  return visit_lean_level<Numeral>(
      position, [](const auto& level, const auto& state) { return state_key(level, state); });
}

bool find_cases(const Position& position, AcceptCases accept) {
  return position.visit([&]<class Level>(const Level& level, const auto& state) {
    const RuleSet rules = position.rules();
    if constexpr (HasListPrecisionCandidates<Level>) {
      for (const auto& precision : list_precision_candidates(level, rules, state)) {
        if (find_cases(level, rules, state, precision, accept)) return true;
      }
    }
    return false;
  });
}

std::optional<std::string> add_general_theorem(Document& document,
                                               const invariant::Expression* claim) {
  return document.get_position().visit(
      [&]<class Level>(const Level&, const auto&) -> std::optional<std::string> {
        [[maybe_unused]] const GameTag<Level> game;
        if constexpr (HasAddGeneralTheorem<Level>) {
          if (claim == nullptr) return add_general_theorem(game, document);
        }
        if constexpr (HasAddGeneralTheoremForClaim<Level>) {
          if (claim != nullptr) return add_general_theorem(game, document, *claim);
        }
        return std::nullopt;
      });
}

}  // namespace arcsolve::lean
