// Enumerates the ways in which one observation may extend one hypothesis.
#pragma once

#include <optional>
#include <vector>

#include "app/grade/tracker.h"

namespace arcsolve {

class Tracker::Explainer {
 public:
  Explainer(const Tracker& tracker, const Hypothesis& hypothesis, const Observation& observation)
      : tracker_(tracker), hypothesis_(hypothesis), observation_(observation) {}

  // The most likely explanation comes first. The result is never empty.
  std::vector<Explanation> run() &&;

 private:
  [[nodiscard]] bool repeats_previous_observation() const;
  [[nodiscard]] bool reports_full_reset() const { return observation_.full_reset.value_or(false); }
  [[nodiscard]] std::optional<Explanation> find_continuation() const;
  void add_events();
  Explanation& add_explanation(History::Kind kind);
  void add_inferred_actions();
  void add_reset();
  void add_level_reset_at_start();
  void add_action(std::optional<Action> action, bool inferred);
  static void set_reset_scope(Explanation& explanation, ResetScope reset_scope);

  const Tracker& tracker_;
  const Hypothesis& hypothesis_;
  const Observation& observation_;
  std::vector<Explanation> explanations_;
};

}  // namespace arcsolve
