#include <nlohmann/json.hpp>

#include "app/api/check.h"
#include "portfolio/solution.h"

namespace arcsolve {
namespace {

nlohmann::ordered_json make_counterexample_json(const Counterexample& counterexample) {
  const auto& [obligation, before, action] = counterexample;
  nlohmann::ordered_json json = {{"obligation", obligation},
                                 {"state", before.to_state_json()},
                                 {"board", before.rows()},
                                 {"action", nullptr}};
  if (action) {
    Position after = before.with_budget(std::nullopt);
    after.apply(*action);
    json["action"] = to_word(*action);
    json["wins"] = after.outcome() == Outcome::kWon;
    json["next_state"] = after.to_state_json();
    json["next_board"] = after.rows();
  }
  return json;
}

}  // namespace

nlohmann::ordered_json to_json(const Position& position, const Verdict& verdict) {
  nlohmann::ordered_json json = make_query_json(position);
  json.update(
      {{"status", to_string(verdict.status)},
       {"claim", verdict.claim},
       {"reason", verdict.reason},
       {"counterexample", verdict.counterexample ? make_counterexample_json(*verdict.counterexample)
                                                 : nlohmann::ordered_json()}});
  return json;
}

}  // namespace arcsolve
