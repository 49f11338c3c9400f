// The best plan and lower bound so far, shared by the searches of one position.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "games/common/action.h"
#include "solver/search/search.h"

namespace arcsolve {

struct Incumbent {
  int cost_bound = kForever;  // longer plans are ignored
  std::vector<Action> plan;   // the shortest plan found
  int lower_bound = 1;
  std::uint64_t expanded = 0;
  std::uint64_t stored = 0;  // the maximum state count of any one search
  std::function<void()> on_change = [] {};

  // Returns plan.size() - 1, or cost_bound if plan is empty.
  [[nodiscard]] int get_max_improving_cost() const {
    return plan.empty() ? cost_bound : static_cast<int>(plan.size()) - 1;
  }
  [[nodiscard]] bool is_gap_closed() const {
    return lower_bound == kForever || lower_bound > get_max_improving_cost();
  }

  void update_upper_bound(const std::vector<Action>& actions) {
    if (std::ssize(actions) > get_max_improving_cost()) return;
    plan = actions;
    on_change();
  }

  void update_lower_bound(int bound) {
    if (bound <= lower_bound) return;
    lower_bound = bound;
    on_change();
  }

  SearchMonitor make_monitor() {
    return [this](std::uint64_t expanded_count, std::uint64_t stored_count) {
      expanded += expanded_count;
      stored = std::max(stored, stored_count);
      on_change();
    };
  }
};

}  // namespace arcsolve
