// The Space of any Game, with one state per key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/space.h"
#include "solver/core/vectorized.h"

namespace arcsolve {

struct NoEstimate {
  template <class State>
  static int score(const State& /*state*/) {
    return 0;
  }
  template <class State>
  static std::uint32_t niche(const State& /*state*/) {
    return 0;
  }
};

// Keeps the pointers `bound` and `estimate`, whose targets may change between expansions.
template <Game G, AdmissibleHeuristic<G> B = BlindHeuristic, Estimate<G> E = NoEstimate,
          class Base = Space>
class GameSpace : public Base {
 public:
  using State = typename G::State;

  GameSpace(const G& game, const State& start, const B* bound = nullptr,
            const E* estimate = nullptr)
      : start_(start), game_(game), bound_(bound), estimate_(estimate) {}

  [[nodiscard]] const G& game() const { return game_; }
  [[nodiscard]] KeyLayout get_layout() const override {
    return {count_key_words(game_.key_bits())};
  }

  [[nodiscard]] AnyKey start() const override { return arcsolve::pack_key(game_, start_); }

  [[nodiscard]] int compute_start_bound(int cost_bound) const override {
    return cost_bound < 1 || rules_out(start_, cost_bound) ? kForever : compute_h_value(start_, 1);
  }

  void expand(std::span<const Word> parents, const ExpandRequest& request,
              Successors& successors) const override {
    run_vectorized<MaxIsa::kAvx2>([&] { expand_batch(parents, request, successors); });
  }

 private:
  [[nodiscard]] bool rules_out(const State& state, int remaining_cost) const {
    return bound_ != nullptr && bound_->rules_out(state, remaining_cost);
  }

  // Searches upward from `h_value`. Requires a finite cost for which rules_out(state) is false.
  [[nodiscard]] int compute_h_value(const State& state, int h_value) const {
    while (rules_out(state, h_value)) ++h_value;
    return h_value;
  }

  void expand_batch(std::span<const Word> parents, const ExpandRequest request,
                    Successors& successors) const {
    const G game = game_;  // a local copy, which writing keys can't alias
    const int word_count = get_layout().word_count;
    std::size_t key_count = 0;
    std::size_t capacity =
        std::min(successors.keys.size() / word_count, successors.priorities.size());
    const bool is_tracing = request.tracing != ExpandRequest::Tracing::kNone;
    successors.clear();
    for (std::size_t index = 0; index * word_count < parents.size() && !successors.goal_parent;
         ++index) {
      const Word* const parent = &parents[index * word_count];
      game.for_each_successor(game.unpack(parent), [&](const State& successor, bool is_goal) {
        if (is_goal && is_tracing) {
          successors.add_traced_goal_parent(index);
        } else if (is_goal) {
          successors.goal_parent = {index, select_state(parent, {word_count}, 0)};
        } else if (request.remaining_cost == 0 || rules_out(successor, request.remaining_cost)) {
          successors.cutoff_occurred =
              successors.cutoff_occurred || !rules_out(successor, kForever);
        } else {
          if (key_count == capacity) [[unlikely]] {
            capacity = successors.grow_capacity(key_count, word_count);
          }
          Word* const key = &successors.keys[key_count * word_count];
          game.pack(successor, key);
          if (request.priority_kind != ExpandRequest::PriorityKind::kNone)
            successors.priorities[key_count] = compute_priority(successor, request);
          if (is_tracing) successors.priorities[key_count] = static_cast<Priority>(index);
          const bool is_changed = !is_same_state(key, parent, word_count);
          key[word_count - 1] |= parent[word_count - 1] & ~kStateMask;
          key_count += is_changed;
        }
      });
    }
    successors.count = key_count;
  }

  [[nodiscard]] Priority compute_priority(const State& state, const ExpandRequest& request) const {
    if (request.priority_kind == ExpandRequest::PriorityKind::kBound)
      return compute_h_value(state, request.min_bound);
    if (estimate_ == nullptr) return 0;
    return Priority{estimate_->score(state)} << kDiversityClassBits | estimate_->niche(state);
  }

  State start_;
  G game_;
  const B* bound_;
  const E* estimate_;
};

}  // namespace arcsolve
