// The state space of a level under a rule set, with conversions between keys and positions.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "checker/core/capabilities.h"
#include "checker/core/certificate.h"
#include "games/position.h"
#include "solver/core/game_space.h"

namespace arcsolve {

class LevelSpace : public Space {
 public:
  [[nodiscard]] virtual AnyKey pack_key(const Position& position) const = 0;
  // `key` must encode a single state. The position has no budget.
  [[nodiscard]] virtual Position to_position(const AnyKey& key) const = 0;

  // Whether the space has transitions that the game lacks. It preserves every concrete win, but a
  // path may be spurious.
  [[nodiscard]] virtual bool is_relaxed() const = 0;

  // Returns why a state in `keys` is ill-formed, or nullopt. `keys` may contain arbitrary bits.
  [[nodiscard]] virtual std::optional<std::string> find_flaw(std::span<const Word> keys) const = 0;

  // Like prune(), but applies the full heuristic, for keys that did not come from expand().
  virtual std::span<Word> apply_bound(std::span<Word> keys, int remaining_cost,
                                      std::vector<Word>* pruned_keys) const = 0;

  // Restricts the heuristic to the tables in `choice`. Returns false if one does not exist.
  virtual bool use_tables(const TableChoice& choice) = 0;

  // Whether the heuristic is consistent on a concrete transition with `remaining_cost` after it.
  [[nodiscard]] virtual bool is_consistent_on_transition(const Position& before,
                                                         const Position& after,
                                                         int remaining_cost) const = 0;
};

// Returns the actions along Search::winning_path(), found by replay in the concrete game. Returns
// nullopt for a spurious path, which only a relaxed space can produce.
std::optional<std::vector<Action>> find_path_actions(const LevelSpace& space, const Position& from,
                                                     std::span<const AnyKey> path);

// Calls the game's find_flaw(), if it has one.
template <class Level>
std::optional<std::string> find_state_violation(const Level& level, RuleSet rules,
                                                const typename Level::State& state) {
  if constexpr (HasFindFlaw<Level>) return find_flaw(level, rules, state);
  return std::nullopt;
}

// Each key encodes one state. Members beyond the Game and AdmissibleHeuristic concepts are optional
// in G and B.
template <Game G, AdmissibleHeuristic<G> B = BlindHeuristic, Estimate<G> E = NoEstimate>
class SingleStateSpace : public GameSpace<G, B, E, LevelSpace> {
 protected:
  using Base = GameSpace<G, B, E, LevelSpace>;
  using Level = std::remove_cvref_t<decltype(std::declval<G>().level())>;
  using State = typename G::State;

 public:
  SingleStateSpace(const G& game, const Position& from, std::shared_ptr<B> bound = nullptr,
                   const E* estimate = nullptr)
      : Base(game, get_state(from), bound.get(), estimate),
        from_(from.with_budget(std::nullopt)),
        bound_(std::move(bound)) {}

  [[nodiscard]] AnyKey pack_key(const Position& position) const override {
    return arcsolve::pack_key(this->game(), get_state(position));
  }

  [[nodiscard]] Position to_position(const AnyKey& key) const override {
    return make_position(this->game().unpack(key.data()));
  }

  [[nodiscard]] bool is_relaxed() const override {
    if constexpr (HasIsRelaxed<G>) return this->game().is_relaxed();
    return false;
  }

  [[nodiscard]] std::optional<std::string> find_flaw(std::span<const Word> keys) const override {
    const G& game = this->game();
    for (const Word* key : ConstKeySpan(keys, Base::get_layout().word_count)) {
      if (auto violation = find_state_violation(game.level(), game.rules(), game.unpack(key)))
        return violation;
    }
    return std::nullopt;
  }

  bool use_tables(const TableChoice& choice) override {
    if constexpr (HasSetRemainingCost<B>) {
      if (bound_) return bound_->use_tables(choice);
    }
    return choice.empty();
  }

  [[nodiscard]] bool is_consistent_on_transition(const Position& before, const Position& after,
                                                 int remaining_cost) const override {
    if constexpr (HasIsConsistentOnTransition<B, State>) {
      if (bound_)
        return bound_->is_consistent_on_transition(get_state(before), get_state(after),
                                                   remaining_cost);
    }
    return true;
  }

  [[nodiscard]] int compute_start_bound(int max_cost) const override {
    if constexpr (HasSetRemainingCost<B>) {
      if (bound_) return bound_->compute_min_actions(get_state(from_), max_cost);
    }
    return Base::compute_start_bound(max_cost);
  }

  void set_remaining_cost([[maybe_unused]] int remaining_cost) const override {
    if constexpr (HasSetRemainingCost<B>) {
      if (bound_) bound_->set_remaining_cost(remaining_cost);
    }
  }

  // expand() applies the full heuristic unless the heuristic needs set_remaining_cost().
  std::span<Word> prune(std::span<Word> keys, int remaining_cost,
                        std::vector<Word>* pruned_keys) const override {
    return HasSetRemainingCost<B> ? apply_bound(keys, remaining_cost, pruned_keys) : keys;
  }

  std::span<Word> apply_bound(std::span<Word> keys, int remaining_cost,
                              std::vector<Word>* pruned_keys) const override {
    if (!bound_) return keys;
    const int word_count = Base::get_layout().word_count;
    std::size_t write_offset = 0;
    run_vectorized<MaxIsa::kAvx2>([&] {
      for (const Word* key : KeySpan(keys, word_count)) {
        if (!bound_->rules_out(this->game().unpack(key), remaining_cost)) {
          for (int word = 0; word < word_count; ++word) keys[write_offset++] = key[word];
        } else if (pruned_keys != nullptr) {
          pruned_keys->insert(pruned_keys->end(), key, key + word_count);
        }
      }
    });
    return keys.first(write_offset);
  }

 protected:
  static const State& get_state(const Position& position) {
    return position.get_level_state<Level>()->state;
  }
  [[nodiscard]] Position make_position(const State& state) const {
    return from_.with_state<Level>(state, 0);
  }

  Position from_;
  std::shared_ptr<B> bound_;
};

// The space for a game without tables. Uses `make_bound(level, rules)` if the game defines it.
template <class Level>
std::unique_ptr<LevelSpace> make_default_space(const Level& level, const Position& from,
                                               bool bounded) {
  using G = typename Level::Game;
  if constexpr (HasMakeBound<Level>) {
    using B = decltype(make_bound(level, from.rules()));
    return std::make_unique<SingleStateSpace<G, B>>(
        G(level, from.rules()), from,
        bounded ? std::make_shared<B>(make_bound(level, from.rules())) : nullptr);
  } else {
    return std::make_unique<SingleStateSpace<G>>(G(level, from.rules()), from);
  }
}

}  // namespace arcsolve
