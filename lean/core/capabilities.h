// Concepts that detect a game's optional functions in the lean module. Satisfaction is cached per
// translation unit, so evaluate them only where generated/lean.h is included.
#pragma once

#include "games/common/rule_set.h"
#include "games/common/traits.h"

namespace arcsolve {

namespace invariant {
struct Expression;
}  // namespace invariant

namespace lean {
class Document;
class EvidenceWriter;
}  // namespace lean

template <class Level>
concept HasLeanModule = requires(const Level& level) { lean_module(level); };

template <class Level>
concept HasListPrecisionCandidates =
    requires(const Level& level, RuleSet rules, const typename Level::State& state) {
      list_precision_candidates(level, rules, state);
    };

template <class Level>
concept HasWriteStart =
    requires(const Level& level, const typename Level::State& state, bool relaxed,
             lean::EvidenceWriter& out) { write_start(level, state, relaxed, out); };

template <class Level>
concept HasAddGeneralTheorem = requires(GameTag<Level> game, lean::Document& document) {
  add_general_theorem(game, document);
};

template <class Level>
concept HasAddGeneralTheoremForClaim =
    requires(GameTag<Level> game, lean::Document& document, const invariant::Expression& claim) {
      add_general_theorem(game, document, claim);
    };

}  // namespace arcsolve
