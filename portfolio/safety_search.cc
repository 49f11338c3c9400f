// A breadth-first search of the concrete states finds the shortest violation, and abstraction
// refinement proves that there is none. The scheduler interleaves them. An inductive
// invariant needs neither.
#include "portfolio/safety_search.h"

#include <algorithm>
#include <format>
#include <limits>
#include <utility>

#include "checker/core/certificate.h"
#include "checker/core/fields.h"
#include "checker/core/witness_data.h"
#include "checker/invariant/entities.h"
#include "checker/invariant/parser.h"
#include "heuristics/core/level_graph.h"
#include "heuristics/core/refinement.h"
#include "heuristics/game_witnesses.h"
#include "portfolio/certificate_writer.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

// The concrete search precedes the short refinement up to the first state count, and the long one
// up to the second.
constexpr std::size_t kStatesBeforeShortRefinement = 2'000;
constexpr std::size_t kStatesBeforeLongRefinement = 500'000;
constexpr std::int64_t kShortRefinementWork = 6'000'000;
constexpr std::int64_t kLongRefinementWork = 150'000'000;

class ViolationSearch {
 public:
  ViolationSearch(const Position& position, const SearchTask& task,
                  invariant::Expression expression, const SearchOptions& options,
                  SearchResult& result, Effort& effort)
      : position_(position),
        text_(task.safety_property.value()),
        expression_(std::move(expression)),
        cost_bound_(std::min(task.cost_bound.value_or(kForever), position.remaining())),
        needs_evidence_(options.certificate),
        result_(result),
        effort_(effort),
        graph_(position, StateGraph::Edges::kDiscard, effort),
        condition_(make_safety_condition(expression_, graph_.get_state_space())) {}

  // Sets `evidence`, unless there is no proof or it is too large for a certificate.
  Steps run(std::optional<AlwaysData>& evidence) {
    co_yield delegate_to(search_states(kStatesBeforeShortRefinement, evidence));
    co_yield delegate_to(search_abstractions(kShortRefinementWork, evidence));
    if (result_.is_gap_closed) co_return;
    evidence =
        verify_witness({std::string(kInvariant)},
                       "it is an invariant: it holds at the start, and every action keeps it");
    co_yield delegate_to(search_states(kStatesBeforeLongRefinement, evidence));

    // The refinement continues if the concrete search runs out of memory.
    std::optional<Limit> stopped_by;
    const auto get_weight = [this] { return result_.is_gap_closed ? 0.0 : 1.0; };
    std::vector<Strategy> strategies;
    strategies.push_back({search_abstractions(kLongRefinementWork, evidence), get_weight});
    strategies.push_back(
        {catch_limit(search_states(std::numeric_limits<std::size_t>::max(), evidence), stopped_by),
         get_weight});
    co_yield delegate_to(interleave_strategies(std::move(strategies), effort_));
    if (!result_.is_gap_closed) throw LimitReached(stopped_by.value());
  }

 private:
  Steps search_states(std::size_t max_states, std::optional<AlwaysData>& evidence) {
    while (!result_.is_gap_closed && expand_batch(max_states)) {
      if (result_.is_gap_closed) evidence = make_concrete_evidence();
      co_yield {};
    }
  }

  // Returns false instead if the property is undecided and there are more than `max_states` states.
  bool expand_batch(std::size_t max_states) {
    result_.lower_bound = std::min(graph_.get_complete_depth() + 1, kForever);
    if (graph_.get_complete_depth() >= cost_bound_) {
      result_.is_gap_closed = true;
      result_.reason = graph_.size() == 1
                           ? "it holds at the start, and play gets no further"
                           : std::format("it holds in each of the {} that play can reach",
                                         format_count(graph_.size(), "state"));
      return true;
    }
    if (graph_.size() > max_states) return false;
    const StateId first_new_id = graph_.size();
    const auto goals =
        graph_.expand_batch(std::clamp(max_states / 4, 1UZ, StateGraph::kMaxBatchStates));
    result_.stats.stored = graph_.size();
    result_.stats.expanded = graph_.get_expanded_count();
    result_.actions = find_violation(first_new_id, goals);
    if (!result_.actions.empty()) {
      result_.is_gap_closed = true;
      result_.reason = std::format("it is false after {}, and after no shorter play",
                                   format_count(std::ssize(result_.actions), "action"));
    }
    return true;
  }

  // The actions to the first of a batch's new states and goal states that violates the property.
  // Empty if there is none.
  [[nodiscard]] std::vector<Action> find_violation(
      StateId first_id, std::span<const StateGraph::GoalTransition> goals) const {
    constexpr StateId kStatesPerJob = 512;
    std::vector<std::optional<StateId>> violations((graph_.size() - first_id) / kStatesPerJob + 1);
    effort_.parallel_for(violations.size(), [&](std::size_t job, int /*worker*/) {
      const auto begin = static_cast<StateId>(first_id + job * kStatesPerJob);
      const StateId end = std::min(begin + kStatesPerJob, graph_.size());
      for (StateId id = begin; id < end && !violations[job]; ++id) {
        if (condition_.is_violated_at(graph_.get_key(id))) violations[job] = id;
      }
    });
    for (const std::optional<StateId> id : violations) {
      if (id) return graph_.extract_actions(*id);
    }
    for (const auto& [parent, action_index, key] : goals) {
      if (condition_.is_violated_at(key)) return graph_.extract_actions(parent, action_index);
    }
    return {};
  }

  [[nodiscard]] std::optional<AlwaysData> make_concrete_evidence() const {
    const std::size_t byte_count = graph_.size() * graph_.get_key(0).size_bytes();
    if (!needs_evidence_ || !result_.actions.empty() || byte_count > kMaxClosedSetBytes) return {};
    const std::string nodes(to_field<Word>(graph_.copy_keys(0, graph_.size())));
    return AlwaysData{text_, result_.get_refuted_cost(), {std::string(kClosedStates), nodes}};
  }

  Steps search_abstractions(std::int64_t work_limit, std::optional<AlwaysData>& evidence) {
    if (result_.is_gap_closed) co_return;
    const std::unique_ptr<Refiner> refiner = make_refiner(position_);
    if (refiner == nullptr) co_return;
    const invariant::Property property(position_, expression_, effort_);
    for (Refinement refinement(position_, *refiner, &property, work_limit, effort_);
         !refinement.is_finished();) {
      if (const std::optional<ClosedSet> closed_set = refinement.step()) {
        const auto case_count = static_cast<long long>(closed_set->nodes.size());
        evidence = verify_witness(
            closed_set->to_witness(),
            case_count == 1 ? "it holds wherever each thing can get to"
                            : std::format("it holds in each of {} that together cover every play",
                                          format_count(case_count, "case")));
      }
      co_yield {};
    }
  }

  // Records that the property holds at every depth, if the checker accepts `witness`.
  std::optional<AlwaysData> verify_witness(Witness witness, std::string reason) {
    AlwaysData evidence = {text_, kForever, std::move(witness)};
    if (check_witness(position_, {std::string(kAlways), evidence.write()}, effort_).status !=
        Validity::kValid)
      return std::nullopt;
    result_.is_gap_closed = true;
    result_.lower_bound = kForever;
    result_.reason = std::move(reason);
    return evidence;
  }

  const Position& position_;
  const std::string& text_;
  invariant::Expression expression_;
  int cost_bound_;
  bool needs_evidence_;
  SearchResult& result_;
  Effort& effort_;
  LevelGraph graph_;
  SafetyCondition condition_;
};

}  // namespace

Steps search_violation(const Position& position, const SearchTask& task,
                       const SearchOptions& options, Effort& effort, SearchResult& result) {
  invariant::Expression expression = invariant::parse(position, task.safety_property.value());
  if (!is_satisfied(expression, position)) {
    result = {.lower_bound = 0, .is_gap_closed = true, .reason = "it is false at the start"};
    co_return;
  }
  std::optional<AlwaysData> evidence;
  const auto search = [&] -> Steps {
    ViolationSearch violation_search(position, task, std::move(expression), options, result,
                                     effort);
    co_yield delegate_to(violation_search.run(evidence));
  };
  co_yield delegate_to(catch_limit(search(), result.stopped_by));
  if (!result.is_gap_closed) {
    result.reason = std::format("{}; it holds after every play of {} or fewer",
                                format_stop_reason(result.stopped_by.value()),
                                format_count(result.get_refuted_cost(), "action"));
  }
  if (!options.certificate || !result.actions.empty()) co_return;
  try {
    std::optional<CertificateWriter> writer;
    if (evidence) writer.emplace(*options.certificate, *evidence);
    commit_certificate(*options.certificate, position, task.safety_property,
                       writer ? &*writer : nullptr, {}, result);
  } catch (const InputError& error) {
    result.certificate_error = error.what();
  }
}

}  // namespace arcsolve
