// The result of a search for a shortest win, and the JSON fields that all results share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"
#include "heuristics/heuristic_names.h"
#include "portfolio/search_result.h"

namespace arcsolve {

enum class Algorithm : std::uint8_t { kAuto, kBfs, kAstar, kBeam };

// Throws InputError for an unknown name.
Algorithm parse_algorithm(std::string_view name);
std::string_view to_string(Algorithm algorithm);

enum class SolveStatus : std::uint8_t {
  kOptimal,     // a plan, and no shorter one exists
  kBounded,     // a plan, but a shorter one may exist
  kUnwinnable,  // no win within the budget
  kUnknown,     // neither a plan nor a proof
};

std::string_view to_string(SolveStatus status);

struct Solution : SearchResult {
  SolveStatus status = SolveStatus::kUnknown;
};

Solution make_solution(SearchResult result);

// Returns the first fields of every result: `level` and `rules`, and if `position` has constraints,
// `forbid` and `constraint`.
nlohmann::ordered_json make_query_json(const Position& position);

// With the fields that docs/commands.md lists.
nlohmann::ordered_json to_json(const Position& position, const Solution& solution);

std::string format_stop_reason(Limit limit);

nlohmann::ordered_json to_json(const SearchStats& stats);

// Adds `actions` and `arc_actions`.
void add_plan_json(const Position& position, std::span<const Action> plan,
                   nlohmann::ordered_json& json);

}  // namespace arcsolve
