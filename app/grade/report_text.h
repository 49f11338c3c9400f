// Text formatting of reports for the command line.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/grade/report.h"

namespace arcsolve {

// "4.76", "4.76, or 1.37 in competition mode" or "4.76 (doubtful)"
std::string format_score(const Report& report);

// Lists the steps that are known to have a positive cost, or every step if `all_steps`.
std::string format_report(const Report& report, bool all_steps);

// Totals and a ranking of many reports, for each game.
class GradeSummary {
 public:
  void add(const Report& report);
  [[nodiscard]] std::string format_text() const;

 private:
  struct LevelTotals {
    int played_count = 0;
    std::vector<int> winning_actions;
  };

  struct Run {
    std::string file;
    RankingKey ranking_key;
  };

  struct GameTotals {
    std::vector<Run> runs;  // in ranking order
    int warned_count = 0;
    int mismatches = 0;
    std::map<int, LevelTotals> levels;
    std::vector<RuleCount> rule_counts;
  };

  std::map<std::string, GameTotals> games_;
};

}  // namespace arcsolve
