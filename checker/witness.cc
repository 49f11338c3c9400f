#include "checker/witness.h"

#include <format>

#include "checker/core/capabilities.h"
#include "checker/core/fields.h"
#include "checker/core/make_verdict.h"
#include "checker/core/well_formed.h"
#include "checker/core/witness_data.h"
#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "games/constraint_text.h"
#include "generated/checker.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

Verdict make_closure_verdict(const std::optional<std::string>& violation, const NodeSet& nodes,
                             std::string_view noun) {
  if (violation) return make_invalid_verdict(*violation);
  return make_valid_verdict(std::format("checked every move from its {}",
                                        format_count(static_cast<long long>(nodes.size()), noun)),
                            {});
}

// If `property` is not null, the safety condition is that it holds, instead of that no move wins.
Verdict check_closed_set(const Position& position, std::string_view data,
                         const invariant::Property* property, Effort& effort) {
  FieldReader fields(data);
  const auto abstraction = make_abstraction(position, fields.read_field());
  const NodeSet nodes = read_nodes(*abstraction, fields.read_last_field(), effort);
  const SafetyCondition condition =
      property != nullptr ? make_safety_condition(*property, *abstraction) : SafetyCondition{};
  return make_closure_verdict(find_closure_violation(*abstraction, nodes, condition, effort), nodes,
                              "abstract state");
}

Verdict check_violated_constraint(const Position& position, std::string_view data) {
  if (!data.empty()) {
    throw InputError(std::format("the witness `{}` has {} bytes of data, expected none",
                                 kViolatedConstraint, data.size()));
  }
  return position.satisfies_constraints()
             ? make_invalid_verdict("the start violates no constraint")
             : make_valid_verdict("the constraint is false at the start, so no play counts", {});
}

// Checks a witness of a kind that contains no nested witness.
Verdict check_leaf_witness(const Position& position, const Witness& witness, Effort& effort) {
  if (witness.kind == kClosedSet) return check_closed_set(position, witness.data, nullptr, effort);
  if (witness.kind == kViolatedConstraint) return check_violated_constraint(position, witness.data);
  return position.visit([&]<class Level>(const Level&, const auto&) -> Verdict {
    const LevelState<Level>& level_state = *position.get_level_state<Level>();
    if constexpr (HasJudge<Level>) {
      if (auto verdict = judge(level_state, position.rules(), witness, effort)) return *verdict;
    }
    throw InputError(
        std::format("{} has no witness kind {}", position.game(), quote_truncated(witness.kind)));
  });
}

// A state whose dead-end witness is invalid is expanded like any other state.
Verdict check_closed_states(const Position& position, std::string_view data, Effort& effort) {
  const auto closed_states = ClosedStatesData::read(data);
  const auto states = ConcreteStateSpace::create(position);
  const NodeSet nodes = read_nodes(*states, closed_states.nodes, effort);
  if (closed_states.choices.size() != nodes.size()) {
    throw InputError(std::format("the witness index count ({}) differs from the state count ({})",
                                 closed_states.choices.size(), nodes.size()));
  }
  const auto is_dead_end = [&](NodeSet::NodeId node_id) {
    const Witness* const witness = closed_states.get_state_witness(node_id);
    return witness != nullptr &&
           check_leaf_witness(states->to_position(nodes[node_id]), *witness, effort).status ==
               Validity::kValid;
  };
  return make_closure_verdict(
      find_closure_violation(*states, nodes, {}, effort, {.is_dead_end = is_dead_end}), nodes,
      "state");
}

Verdict check_always(const Position& position, std::string_view data, Effort& effort) {
  const auto [text, cost_bound, witness] = AlwaysData::read(data);
  const invariant::Expression expression = invariant::parse(position, text);
  Verdict verdict;
  if (witness.kind == kClosedSet) {
    const invariant::Property property(position, expression, effort);
    verdict = check_closed_set(position, witness.data, &property, effort);
  } else if (witness.kind == kClosedStates) {
    const auto states = ConcreteStateSpace::create(position);
    const NodeSet nodes = read_nodes(*states, witness.data, effort);
    const SafetyCondition condition = make_safety_condition(expression, *states);
    verdict = make_closure_verdict(
        find_closure_violation(*states, nodes, condition, effort, {.cost_bound = cost_bound}),
        nodes, "state");
  } else if (witness.kind == kInvariant) {
    const Verdict induction_verdict = invariant::check(position, expression, effort, 0);
    verdict = induction_verdict.status == Validity::kValid
                  ? induction_verdict
                  : make_invalid_verdict(induction_verdict.reason);
  } else {
    throw InputError(std::format("`always` does not support the witness kind {}",
                                 quote_truncated(witness.kind)));
  }
  verdict.claim = std::format(
      "`{}` holds in every state that can be reached{}", escape_control_characters(text),
      cost_bound == kForever ? "" : " within " + format_count(cost_bound, "action"));
  return verdict;
}

Verdict dispatch_witness_check(const Position& position, const Witness& witness, Effort& effort) {
  if (position.outcome() == Outcome::kWon) return make_invalid_verdict("the level is already won");
  if (const auto violation = find_flaw(position)) return make_invalid_verdict(*violation);
  if (witness.kind == kAlways) return check_always(position, witness.data, effort);
  if (witness.kind == kClosedStates) return check_closed_states(position, witness.data, effort);
  return check_leaf_witness(position, witness, effort);
}

}  // namespace

Verdict check_witness(const Position& position, const Witness& witness, Effort& effort) {
  Verdict verdict = dispatch_witness_check(position, witness, effort);
  if (verdict.claim.empty()) {
    verdict.claim = witness.kind == kAlways ? "an expression always holds" : "it can never be won";
  }
  verdict.claim = std::format("{}, {}", format_rules_and_constraints(position), verdict.claim);
  return verdict;
}

std::unique_ptr<Abstraction> make_abstraction(const Position& position,
                                              std::string_view precision) {
  return position.visit([&]<class Level>(const Level& level,
                                         const auto& state) -> std::unique_ptr<Abstraction> {
    if constexpr (HasMakeGameAbstraction<Level>) {
      return make_game_abstraction(level, position.rules(), state, precision);
    } else {
      throw InputError(std::format("the game {} does not support abstractions", position.game()));
    }
  });
}

SafetyCondition make_safety_condition(const invariant::Expression& expression,
                                      const ConcreteStateSpace& states) {
  return {
      [&](Node node) { return invariant::evaluate(expression, states.get_entities(node)) == 0; }};
}

SafetyCondition make_safety_condition(const invariant::Property& property,
                                      const Abstraction& abstraction) {
  return {[&](Node node) {
    invariant::CartesianAbstraction cartesian_state = property.make_empty_abstraction();
    return abstraction.concretize(node, cartesian_state) && property.may_fail(cartesian_state);
  }};
}

}  // namespace arcsolve
