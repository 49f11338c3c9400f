#include "heuristics/dead_end_search.h"

#include <algorithm>
#include <format>

#include "checker/core/fields.h"
#include "heuristics/game_witnesses.h"
#include "solver/core/text.h"

namespace arcsolve {

DeadEndSearch::DeadEndSearch(const Position& position, std::size_t max_states,
                             int max_analysed_states, Effort& effort)
    : position_(position),
      max_states_(max_states),
      max_analysed_states_(max_analysed_states),
      effort_(effort),
      graph_(position, StateGraph::Edges::kDiscard, effort) {}

DeadEndSearch::Status DeadEndSearch::step() {
  if (status_ == kRunning) status_ = expand_batch();
  return status_;
}

DeadEndSearch::Status DeadEndSearch::expand_batch() {
  // A step is short, so that other searches can alternate with this one.
  constexpr std::size_t kAnalysedStatesPerStep = 32;
  constexpr std::size_t kOtherStatesPerStep = 1024;
  if (graph_.is_complete()) return kClosed;
  if (graph_.size() > max_states_) return kStateLimitReached;
  const StateId first_id = graph_.get_expanded_count();
  const bool is_analysed_batch = std::cmp_less_equal(first_id, max_analysed_states_);
  const std::size_t count =
      std::min(graph_.count_frontier_states(),
               is_analysed_batch ? kAnalysedStatesPerStep : kOtherStatesPerStep);
  for (StateId id = first_id; id < first_id + count; ++id) {
    const bool should_analyse = id > 0 && std::cmp_less_equal(id, max_analysed_states_);
    data_.choices.push_back(should_analyse ? find_witness_id(id) : 0);
  }
  const auto is_dead_end = [&](StateId id) { return data_.choices[id] != 0; };
  return graph_.expand_batch(count, is_dead_end).empty() ? kRunning : kWon;
}

std::optional<VerifiedWitness> DeadEndSearch::make_witness(const Refiner* refiner) {
  const std::vector<Word> keys = graph_.copy_keys(0, graph_.size());
  data_.nodes = to_field<Word>(keys);
  return verify_witness(position_, {std::string(kClosedStates), data_.write()}, effort_,
                        make_explanation(refiner));
}

std::uint32_t DeadEndSearch::find_witness_id(StateId id) {
  constexpr Work kStaticAnalysisWorkPerCell = 2;
  effort_.add_work(kStaticAnalysisWorkPerCell * position_.level().rows * position_.level().cols);
  auto verified = find_quick_argument(graph_.get_position(id), effort_);
  if (!verified) return 0;
  const auto [entry, is_new] = witness_ids_.try_emplace(
      {verified->witness.kind, verified->witness.data}, witness_ids_.size() + 1);
  if (is_new) data_.witnesses.push_back(verified->witness);
  if (!example_) example_ = {id, *std::move(verified)};
  return entry->second;
}

Explanation DeadEndSearch::make_explanation(const Refiner* refiner) const {
  if (example_) {
    const auto& [id, verified] = *example_;
    return {std::format("every play goes round in circles or comes to a dead end: after `{}`, for "
                        "one, {}",
                        to_words(graph_.extract_actions(id)), verified.reason),
            verified.highlights};
  }
  if (refiner != nullptr) return refiner->explain_states(graph_);
  if (graph_.size() == 1) return {"no action changes anything"};
  return {std::format("play never leaves {}, and no action wins from one of them",
                      format_count(static_cast<long long>(graph_.size()), "state"))};
}

}  // namespace arcsolve
