#include "app/compare/divergence.h"

#include "app/compare/product_game.h"
#include "games/common/capabilities.h"
#include "generated/heuristics.h"
#include "heuristics/core/capabilities.h"
#include "solver/search/astar.h"
#include "solver/search/bfs.h"

namespace arcsolve::compare {
namespace {

template <class Bound>
struct OfficialStateBound {
  const Bound& bound;

  [[nodiscard]] bool rules_out(const auto& state, int actions) const {
    return bound.rules_out(state.official, actions);
  }
};

// Returns the actions along `path`, followed by one on which the rule sets diverge. Returns an
// empty vector if the search only found a state that overflows the key.
template <class Level>
std::vector<Action> find_path_actions(const ProductGame<Level>& game,
                                      typename ProductGame<Level>::State state,
                                      const std::vector<AnyKey>& path) {
  using Step = typename ProductGame<Level>::Step;
  std::vector<Action> actions;
  for (std::size_t depth = 1; depth <= path.size(); ++depth) {
    const auto before = state;
    for_each_action(before.official, [&](Action action) {
      if (actions.size() == depth) return;
      state = before;
      const Step result = game.play(state, action);
      if (result != (depth == path.size() ? Step::kDiverged : Step::kEqual)) return;
      if (result == Step::kEqual) {
        const AnyKey key = pack_key(game, state);
        if (!is_same_state(key.data(), path[depth].data(), count_key_words(game.key_bits())))
          return;
      }
      actions.push_back(action);
    });
    if (actions.size() < depth) return {};
  }
  return actions;
}

}  // namespace

std::vector<std::string_view> find_differences(const Position& official, const Position& model) {
  std::vector<std::string_view> differences;
  official.visit([&]<class Level>(const Level& /*level*/, const auto& state) {
    if constexpr (Level::kTraits.has_model) {
      if (!same_positions(state, model.get_level_state<Level>()->state))
        differences.emplace_back("positions");
      if (!same_holds(state, model.get_level_state<Level>()->state))
        differences.emplace_back("holds");
    }
  });
  if (official.outcome() != model.outcome()) differences.emplace_back("outcome");
  return differences;
}

std::optional<std::string_view> find_equivalence_reason(const Position& position) {
  return position.visit(
      []<class Level>(const Level& level, const auto&) -> std::optional<std::string_view> {
        if constexpr (HasFindEquivalenceReason<Level>) return find_equivalence_reason(level);
        return std::nullopt;
      });
}

DivergenceResult find_divergence(const Position& official, const Position& model, Effort& effort,
                                 bool use_bound,
                                 const std::function<void(const DivergenceResult&)>& on_progress) {
  DivergenceResult result;
  const SearchMonitor monitor = [&](std::uint64_t batch_size, std::uint64_t stored) {
    result.expanded += batch_size;
    result.stored = stored;
    if (on_progress) on_progress(result);
  };
  const auto search_level = [&]<class Level>(const Level& level, const auto& state) {
    const typename ProductGame<Level>::State start = {state, model.get_level_state<Level>()->state};
    const ProductGame<Level> game(level, start);
    const auto run_to_completion = [&](Search&& search) {
      Search::Status status = Search::Status::kRunning;
      while (status == Search::Status::kRunning) {
        status = search.advance();
        const int bound = search.lower_bound();
        result.agree_within = bound == kForever ? kForever : bound - 1;
      }
      if (status != Search::Status::kWon) return;
      result.actions = find_path_actions(game, start, search.winning_path());
      result.key_overflow = result.actions.empty();
    };
    if constexpr (HasMakeDivergenceBound<Level>) {
      if (const auto official_bound = use_bound ? make_divergence_bound(level, effort) : nullptr) {
        const OfficialStateBound<decltype(*official_bound)> bound = {*official_bound};
        return run_to_completion(
            Astar(GameSpace(game, start, &bound), official.remaining(), effort, monitor));
      }
    }
    const GameSpace<ProductGame<Level>> space(game, start);
    run_to_completion(Bfs(space, official.remaining(), effort, monitor));
  };
  try {
    official.visit([&]<class Level>(const Level& level, const auto& state) {
      if constexpr (Level::kTraits.has_model) search_level(level, state);
    });
  } catch (const LimitReached& limit_error) {
    result.stopped_by = limit_error.get_limit();
  }
  return result;
}

}  // namespace arcsolve::compare
