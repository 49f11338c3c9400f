#include "heuristics/core/level_graph.h"

#include "games/common/transitions.h"
#include "generated/games.h"
#include "solver/core/vectorized.h"

namespace arcsolve {
namespace {

template <class Level>
class LevelTransitionSystem final : public TransitionSystem {
 public:
  LevelTransitionSystem(const Level& level, const Position& start)
      : start_(start), game_(level, start.rules()) {}

  [[nodiscard]] int get_key_word_count() const override {
    return count_key_words(game_.key_bits());
  }

  [[nodiscard]] AnyKey get_initial_key() const override {
    return pack_key(game_, start_.get_level_state<Level>()->state);
  }

  void expand(std::span<const Word> parents, Transitions& transitions) const override {
    const std::size_t word_count = get_key_word_count();
    transitions.parent_ends.resize(parents.size() / word_count);
    std::uint32_t transition_count = 0;
    run_vectorized<MaxIsa::kAvx2>([&] {
      const typename Level::Game game = game_;  // a local copy, which writing keys cannot alias
      std::size_t capacity = transitions.kinds.size();
      for (std::size_t index = 0; index < transitions.parent_ends.size(); ++index) {
        const Word* const parent_key = &parents[index * word_count];
        const auto parent = game.unpack(parent_key);
        for_each_transition(game.level(), game.rules(), parent,
                            [&](Action /*action*/, const auto& successor, bool won) {
                              if (transition_count == capacity) [[unlikely]] {
                                capacity = grow_buffers(transitions, word_count);
                              }
                              Word* const key = &transitions.keys[transition_count * word_count];
                              game.pack(successor, key);
                              transitions.kinds[transition_count++] =
                                  won ? TransitionKind::kGoal
                                  : is_same_state(key, parent_key, word_count)
                                      ? TransitionKind::kSelfLoop
                                      : TransitionKind::kState;
                            });
        transitions.parent_ends[index] = transition_count;
      }
    });
    transitions.kinds.resize(transition_count);
  }

 private:
  // Returns the new number of transitions that fit.
  [[gnu::noinline]] static std::size_t grow_buffers(Transitions& transitions,
                                                    std::size_t word_count) {
    transitions.kinds.resize(transitions.kinds.size() + transitions.parent_ends.size() + 16);
    transitions.keys.resize(transitions.kinds.size() * word_count);
    return transitions.kinds.size();
  }

  Position start_;  // owns the level that game_ references
  typename Level::Game game_;
};

template <class Level>
std::unique_ptr<TransitionSystem> make_transition_system(const Level& level,
                                                         const Position& start) {
  return std::make_unique<LevelTransitionSystem<Level>>(level, start);
}

}  // namespace

LevelGraph::LevelGraph(const Position& start, Edges edges, Effort& effort)
    : StateGraph(start.visit([&](const auto& level, const auto& /*state*/) {
        return make_transition_system(level, start);
      }),
                 edges, effort),
      start_(start.with_budget(std::nullopt)),
      state_space_(ConcreteStateSpace::create(start)) {}

std::vector<Action> LevelGraph::extract_actions(StateId id,
                                                std::optional<int> last_action_index) const {
  std::vector<int> action_indices = extract_plan(id);
  if (last_action_index) action_indices.push_back(*last_action_index);
  std::vector<Action> actions;
  for (Position position = start_; const int index : action_indices) {
    position.apply(actions.emplace_back(position.actions().at(index)));
  }
  return actions;
}

}  // namespace arcsolve
