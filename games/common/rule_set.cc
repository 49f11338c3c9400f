#include "games/common/rule_set.h"

#include <format>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

RuleSet parse_rules(std::string_view name, std::string_view source) {
  for (const RuleSet rules : {RuleSet::kOfficial, RuleSet::kModel}) {
    if (to_lower_case(name) == to_string(rules)) return rules;
  }
  throw InputError(
      std::format("{}: {} is neither official nor model", source, quote_truncated(name)));
}

}  // namespace arcsolve
