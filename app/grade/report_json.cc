
#include "app/grade/report.h"
#include "solver/core/json.h"

namespace arcsolve {
namespace {

OrderedJson make_graded_step_json(const GradedStep& step, bool searched) {
  OrderedJson json = {{"line", step.line},
                      {"action", step.format_action()},
                      {"inferred", step.inferred},
                      {"alternatives", OrderedJson::array()},
                      {"mismatch", step.mismatch},
                      {"certain", step.certain},
                      {"fired", OrderedJson::array()}};
  for (const Action action : step.alternatives) json["alternatives"].push_back(to_word(action));
  const std::span<const std::string_view> rules = step.before.get_rule_names();
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    if (((step.fired >> rule) & 1) != 0) json["fired"].push_back(rules[rule]);
  }
  if (searched) {
    json["before"] = to_json(step.distance_before);
    json["after"] = to_json(step.distance_after);
    json["cost"] = step.cost ? to_json(*step.cost) : OrderedJson();
    json["best"] = step.best ? OrderedJson(to_word(*step.best)) : OrderedJson();
  }
  return json;
}

OrderedJson make_graded_level_json(const GradedLevel& level, bool searched) {
  const bool has_shortest_length =
      searched && level.shortest.is_exact() && level.shortest.is_winnable();
  OrderedJson json = {
      {"level", level.number},
      {"name", level.start.name()},
      {"recognised", level.recognised},
      {"won", level.won},
      {"actions", level.actions},
      {"resets", level.resets},
      {"baseline", level.baseline},
      {"score", level.score},
      {"shortest", has_shortest_length ? OrderedJson(level.shortest.upper) : OrderedJson()},
      {"shortest_bounds", searched ? to_json(level.shortest) : OrderedJson()},
      {"unwinnable", OrderedJson::array()},
      {"steps", OrderedJson::array()}};
  for (const auto [earliest, latest] : level.unwinnable) {
    json["unwinnable"].push_back({{"earliest", earliest}, {"latest", latest}});
  }
  for (const GradedStep& step : level.steps)
    json["steps"].push_back(make_graded_step_json(step, searched));
  return json;
}

}  // namespace

OrderedJson to_json(const Report& report) {
  const RankingKey ranking_key = compute_ranking_key(report);
  OrderedJson json = {
      {"file", report.file},
      {"game", report.game},
      {"rules", to_string(report.rules)},
      {"score", report.score},
      {"competition_score",
       report.competition_score ? OrderedJson(*report.competition_score) : OrderedJson()},
      {"doubts", report.warnings},
      {"game_id", report.game_id.empty() ? OrderedJson() : OrderedJson(report.game_id)},
      {"baselines", report.baselines},
      {"levels_won", ranking_key.levels_won},
      {"nearest", to_json(ranking_key.nearest)},
      {"best_actions", ranking_key.best_actions},
      {"judged_actions", ranking_key.judged_actions},
      {"runs", report.runs},
      {"best_run", report.best_run},
      {"frames", report.frames},
      {"inferred", report.inferred},
      {"mismatches", report.mismatches},
      {"first_mismatch", nullptr},
      {"rule_counts", OrderedJson::object()},
      {"error", report.error.empty() ? OrderedJson() : OrderedJson(report.error)},
      {"levels", OrderedJson::array()}};
  if (const auto& first = report.first_mismatch) {
    json["first_mismatch"] = {
        {"line", first->line}, {"level", first->level}, {"what", first->what}};
  }
  for (const auto& [rule, count] : report.rule_counts)
    json["rule_counts"][std::string(rule)] = count;
  for (const GradedLevel& level : report.levels)
    json["levels"].push_back(make_graded_level_json(level, report.searched));
  return json;
}

}  // namespace arcsolve
