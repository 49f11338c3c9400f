#include "app/oracle/bounds_cache.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "games/common/transitions.h"
#include "generated/games.h"

namespace arcsolve {
namespace {

constexpr Bounds kInitialDistanceBounds = {1, kForever};
constexpr Bounds kGoalStateBounds = {0, 0};

int add_to_bound(int bound, int actions) { return bound >= kForever ? kForever : bound + actions; }

}  // namespace

Answer BoundsCache::look_up_bounds(const Position& position) {
  return position.visit([&]<class Level>(const Level& level, const auto& state) {
    const typename Level::Game game(level, position.rules());
    std::vector<std::pair<int, Bounds>> successors;
    Bounds min_bounds = {kForever, kForever};
    for_each_transition(
        level, position.rules(), state, [&](Action action, const auto& next, bool won) {
          Bounds bounds = kGoalStateBounds;
          if (!won) {
            if (next == state) return;  // a self-loop is never part of an optimal plan
            const auto entry = bounds_.find(pack_key(game, next));
            bounds = entry == bounds_.end() ? kInitialDistanceBounds : entry->second;
          }
          successors.emplace_back(encode_action(state, action), bounds);
          min_bounds = {std::min(min_bounds.lower, bounds.lower),
                        std::min(min_bounds.upper, bounds.upper)};
        });
    Bounds& cached =
        bounds_.try_emplace(pack_key(game, state), kInitialDistanceBounds).first->second;
    cached = {std::max(cached.lower, add_to_bound(min_bounds.lower, 1)),
              std::min(cached.upper, add_to_bound(min_bounds.upper, 1))};

    Answer answer = {.distance = cached, .all_best = cached.is_exact()};
    for (const auto& [code, bounds] : successors) {
      if (!cached.is_winnable()) break;
      if (bounds.upper < cached.upper) {
        answer.best |= 1U << code;
      } else if (bounds.lower < cached.upper) {
        answer.undecided |= 1U << code;
      }
    }
    answer.all_best &= answer.undecided == 0;
    return answer;
  });
}

std::vector<Action> BoundsCache::find_plan(const Position& from) {
  std::vector<Action> actions;
  for (Position next = from.with_budget(std::nullopt); next.outcome() == Outcome::kPlaying;) {
    const std::vector<Action> best = decode_action_mask(next, look_up_bounds(next).best);
    if (best.empty()) return {};
    next.apply(actions.emplace_back(best[0]));
  }
  return actions;
}

void BoundsCache::update_lower_bound(const Position& position, int lower) {
  position.visit([&]<class Level>(const Level& level, const auto& state) {
    const AnyKey key = pack_key(typename Level::Game(level, position.rules()), state);
    Bounds& cached = bounds_.try_emplace(key, kInitialDistanceBounds).first->second;
    cached.lower = std::max(cached.lower, lower);
  });
}

void BoundsCache::insert_route(const Position& from, std::span<const Action> actions) {
  from.visit([&]<class Level>(const Level& level, auto state) {
    const typename Level::Game game(level, from.rules());
    std::vector<AnyKey> keys = {pack_key(game, state)};
    bool won = false;
    for (const Action action : actions) {
      won = step(level, from.rules(), state, action);
      if (!won) keys.push_back(pack_key(game, state));
    }
    int lower = 1;
    for (const AnyKey& key : keys) {
      Bounds& cached = bounds_.try_emplace(key, kInitialDistanceBounds).first->second;
      cached.lower = std::max(cached.lower, lower);
      lower = add_to_bound(cached.lower, -1);
    }
    int upper = won ? 1 : kForever;
    for (const AnyKey& key : std::views::reverse(keys)) {
      Bounds& cached = bounds_.at(key);
      cached.upper = std::min(cached.upper, upper);
      upper = add_to_bound(cached.upper, 1);
    }
  });
}

}  // namespace arcsolve
