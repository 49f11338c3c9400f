#include "app/api/always.h"

#include <array>
#include <utility>

#include "portfolio/search_task.h"
#include "solver/core/json.h"

namespace arcsolve {

std::string_view to_string(AlwaysStatus status) {
  constexpr std::array<std::string_view, 3> kNames = {"holds", "broken", "unknown"};
  return kNames[static_cast<int>(status)];
}

AlwaysProof prove_always(const Position& position, std::string_view expression,
                         const SearchOptions& options, std::optional<int> within) {
  const SearchTask task = {.safety_property = std::string(expression), .cost_bound = within};
  const SearchOptions task_options = {.limits = options.limits, .certificate = options.certificate};
  AlwaysProof proof = {run_task(position, task, task_options), {}, std::string(expression)};
  proof.scope = proof.get_refuted_cost();
  const bool is_violated = proof.scope < 0 || !proof.actions.empty();
  proof.status = !proof.is_gap_closed ? AlwaysStatus::kUnknown
                 : is_violated        ? AlwaysStatus::kBroken
                                      : AlwaysStatus::kHolds;
  return throw_on_certificate_error(std::move(proof));
}

nlohmann::ordered_json to_json(const Position& position, const AlwaysProof& proof) {
  OrderedJson scope = proof.scope == kForever ? OrderedJson("ever") : OrderedJson(proof.scope);
  OrderedJson json = make_query_json(position);
  json.update({{"always", proof.expression},
               {"status", to_string(proof.status)},
               {"scope", proof.scope < 0 ? OrderedJson() : scope},
               {"reason", proof.reason}});
  if (proof.status == AlwaysStatus::kBroken) add_plan_json(position, proof.actions, json);
  json["stats"] = to_json(proof.stats);
  return json;
}

}  // namespace arcsolve
