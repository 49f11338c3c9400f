#include "lean/proof_hints.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "checker/core/fields.h"
#include "checker/invariant/parser.h"
#include "checker/witness.h"
#include "generated/lean.h"
#include "heuristics/core/level_graph.h"
#include "heuristics/core/refinement.h"
#include "heuristics/game_witnesses.h"
#include "heuristics/witness_search.h"
#include "lean/core/capabilities.h"

namespace arcsolve::lean {
namespace {

// Each limit is a few seconds of work: of Lean's checker, and of a Refinement.
constexpr std::size_t kMaxListedStates = 200'000;
constexpr std::int64_t kHintWorkLimit = 150'000'000;

// Lists the states within `cost_bound` actions. Returns nullopt if there are more than
// `max_states`.
std::optional<ProofHints> list_reachable_states(const Position& position, int cost_bound,
                                                std::size_t max_states, Effort& effort) {
  LevelGraph graph(position, StateGraph::Edges::kDiscard, effort);
  if (!graph.expand_to_depth(cost_bound, max_states) || graph.size() > max_states)
    return std::nullopt;
  ProofHints hints;
  for (StateId id = 0; id < graph.size(); ++id) {
    hints.expanded_states.push_back({graph.copy_keys(id, 1), graph.get_depth(id)});
  }
  return hints;
}

Witness make_closed_set_witness(std::string_view precision) {
  return {std::string(kClosedSet), join_fields({precision})};
}

}  // namespace

// As in the checker, a dead end whose own witness is invalid is expanded.
ProofHints make_proof_hints(const Position& position, const Witness& witness, Effort& effort) {
  if (witness.kind != kClosedStates) return {.dead_ends = {{position, {witness}}}};
  const auto closed_states = ClosedStatesData::read(witness.data);
  const auto states = ConcreteStateSpace::create(position);
  const NodeSet nodes = read_nodes(*states, closed_states.nodes, effort);
  ProofHints hints;
  for (NodeSet::NodeId node_id = 0; node_id < nodes.size(); ++node_id) {
    Position state = states->to_position(nodes[node_id]);
    const Witness* const state_witness = closed_states.get_state_witness(node_id);
    if (state_witness != nullptr &&
        check_witness(state, *state_witness, effort).status == Validity::kValid) {
      hints.dead_ends.push_back({std::move(state), {*state_witness}});
    } else {
      hints.expanded_states.push_back({{nodes[node_id].begin(), nodes[node_id].end()}});
    }
  }
  return hints;
}

ProofHints make_proof_hints(const Position& position, const AlwaysData& always, Effort& effort) {
  if (always.witness.kind == kInvariant) {
    const invariant::Expression expression = invariant::parse(position, always.expression);
    return find_proof_hints(position, &expression, effort);
  }
  if (always.witness.kind != kClosedStates)
    return make_proof_hints(position, always.witness, effort);
  // The certificate's states have no depths, so the search is repeated.
  return list_reachable_states(position, always.cost_bound, always.witness.data.size(), effort)
      .value();
}

ProofHints find_proof_hints(const Position& position, const invariant::Expression* invariant,
                            Effort& effort) {
  if (auto hints = list_reachable_states(position, kForever, kMaxListedStates, effort))
    return *hints;
  const auto verified_witness =
      invariant == nullptr ? find_witness(position, effort) : find_quick_argument(position, effort);
  if (verified_witness && invariant == nullptr)
    return make_proof_hints(position, verified_witness->witness, effort);

  // Cheapest first: a refined abstraction may track far more than Lean's needs.
  std::vector<Witness> witnesses;
  if (verified_witness) witnesses.push_back(verified_witness->witness);
  position.visit([&]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasListPrecisionCandidates<Level>) {
      for (const auto& precision : list_precision_candidates(level, position.rules(), state)) {
        witnesses.push_back(make_closed_set_witness(precision.write()));
      }
    }
  });
  if (const auto refiner = make_refiner(position); refiner != nullptr && invariant != nullptr) {
    const invariant::Property property(position, *invariant, effort);
    if (const auto closed_set =
            Refinement(position, *refiner, &property, kHintWorkLimit, effort).run_to_completion()) {
      witnesses.push_back(make_closed_set_witness(closed_set->precision));
    }
  }
  return {.dead_ends = {{position, std::move(witnesses)}}};
}

}  // namespace arcsolve::lean
