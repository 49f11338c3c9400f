#include "app/api/prove.h"

#include <array>
#include <format>
#include <utility>

#include "portfolio/search_task.h"
#include "solver/core/json.h"
#include "solver/core/text.h"

namespace arcsolve {

std::string_view to_string(ProofStatus status) {
  constexpr std::array<std::string_view, 3> kNames = {"unwinnable", "winnable", "unknown"};
  return kNames[static_cast<int>(status)];
}

Proof prove(const Position& position, const SearchOptions& options, std::optional<int> within) {
  Proof proof = {run_task(position, {.cost_bound = within, .any_plan = true}, options)};
  const int cost_bound = std::min(within.value_or(kForever), position.remaining());
  proof.scope =
      proof.lower_bound == kForever ? kForever : std::min(proof.get_refuted_cost(), cost_bound);
  if (!proof.actions.empty()) {
    proof.status = ProofStatus::kWinnable;
    proof.reason =
        std::format("it can be won in {}", format_count(std::ssize(proof.actions), "action"));
    proof.layers.clear();
    return proof;
  }
  if (proof.is_gap_closed) {
    proof.status = ProofStatus::kUnwinnable;
  } else {
    proof.reason += std::format("; no win takes {} or fewer", format_count(proof.scope, "action"));
  }
  return throw_on_certificate_error(std::move(proof));
}

nlohmann::ordered_json to_json(const Position& position, const Proof& proof) {
  OrderedJson json = make_query_json(position);
  json.update({{"status", to_string(proof.status)},
               {"scope", proof.scope == kForever ? OrderedJson("ever") : OrderedJson(proof.scope)},
               {"reason", proof.reason},
               {"layers", proof.layers}});
  if (!proof.invariant.empty()) json["invariant"] = proof.invariant;
  if (!proof.actions.empty()) add_plan_json(position, proof.actions, json);
  json["stats"] = to_json(proof.stats);
  return json;
}

}  // namespace arcsolve
