// The two rule sets, and the observers that step() notifies of each rule that fires and each
// event that occurs.
#pragma once

#include <cstdint>
#include <string_view>

#include "games/common/constraints.h"

namespace arcsolve {

enum class RuleSet : std::uint8_t { kOfficial, kModel };

constexpr std::string_view to_string(RuleSet rules) {
  return rules == RuleSet::kOfficial ? "official" : "model";
}

// Parses `name` case-insensitively. Throws InputError, prefixed by `source`, if it is unknown.
RuleSet parse_rules(std::string_view name, std::string_view source);

struct NoObserver {
  template <class Rule>
  void operator()(Rule /*rule*/) const {}
};

template <class Rule>
constexpr std::uint32_t get_rule_bit(Rule rule) {
  return 1U << static_cast<int>(rule);
}

// The rules that fired and the events that occurred in one action.
struct StepRecord {
  std::uint32_t fired_rules = 0;  // bit i is the rule with index i
  EventMask events = 0;
};

struct StepObserver {
  StepRecord* record;

  template <class Rule>
  void operator()(Rule rule) const {
    record->fired_rules |= get_rule_bit(rule);
  }
  void operator()(Event event) const { record->events |= get_event_bit(event); }
};

}  // namespace arcsolve
