// A third game, to show that the engine knows neither of the other two.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "games/common/grid.h"
#include "solver/search/astar.h"
#include "solver/search/beam.h"
#include "solver/search/bfs.h"

namespace arcsolve {
namespace {

// The 8-puzzle. `padding` widens the key, to try the table with every width.
struct SlidingTiles {
  using State = std::array<int, 9>;  // the tile in each place; 0 is the gap

  State goal;
  int padding = 0;

  [[nodiscard]] int key_bits() const { return 9 * (4 + padding); }

  void pack(const State& state, Word* key) const {
    BitWriter writer(key);
    for (const int tile : state) {
      writer.put(0, padding);
      writer.put(tile, 4);
    }
    writer.finish();
  }

  [[nodiscard]] State unpack(const Word* key) const {
    BitReader reader(key);
    State state;
    for (int& tile : state) {
      reader.take(padding);
      tile = static_cast<int>(reader.take(4));
    }
    return state;
  }

  template <class Visit>
  void for_each_successor(const State& state, const Visit& visit) const {
    const auto gap = static_cast<int>(std::ranges::find(state, 0) - state.begin());
    for (const Direction direction : kDirections) {
      const auto [row, col] = Cell{gap / 3, gap % 3} + direction;
      if (row < 0 || row > 2 || col < 0 || col > 2) continue;
      State next = state;
      std::swap(next[gap], next[row * 3 + col]);
      visit(next, next == goal);
    }
  }
};

constexpr SlidingTiles::State kOrdered = {1, 2, 3, 4, 5, 6, 7, 8, 0};
constexpr SlidingTiles::State kOtherParity = {2, 1, 3, 4, 5, 6, 7, 8, 0};
constexpr SlidingTiles::State kFarthest = {8, 6, 7, 2, 5, 4, 3, 0, 1};  // 31 moves

struct Manhattan {
  static int score(const SlidingTiles::State& state) {
    int sum = 0;
    for (int place = 0; place < 9; ++place) {
      const int home = state[place] - 1;
      if (home >= 0) sum += std::abs(place / 3 - home / 3) + std::abs(place % 3 - home % 3);
    }
    return sum;
  }
  static std::uint32_t niche(const SlidingTiles::State& state) { return state[0]; }
  static bool rules_out(const SlidingTiles::State& state, int actions) {
    return score(state) > actions;
  }
};

constexpr Manhattan kManhattan;

}  // namespace

TEST_CASE("the 8-puzzle has its published number of states at each depth") {
  // OEIS A089473
  const std::vector<std::uint64_t> published = {
      1,     2,     4,     8,     16,    20,   39,   62,   116,   152,   286,
      396,   748,   1024,  1893,  2512,  4485, 5638, 9529, 10878, 16993, 17110,
      23952, 20224, 24047, 15578, 14560, 6274, 3910, 760,  221,   2};
  REQUIRE(std::accumulate(published.begin(), published.end(), std::uint64_t{0}) == 181'440);
  for (const int padding : {0, 3, 10, 17, 24, 32}) {
    Effort effort(
        {.threads = 1 + padding % 4, .memory = std::size_t{padding < 24 ? 1U : 64U} << 30});
    const GameSpace space(SlidingTiles{kOtherParity, padding}, kOrdered);
    Bfs search(space, kForever, effort);
    REQUIRE(search.run() == Search::Status::kExhausted);
    CHECK(search.lower_bound() == kForever);
    std::vector<std::uint64_t> sizes;
    for (const Layer& layer : search.layers()) sizes.push_back(layer.size());
    CHECK(sizes == published);
    CHECK(search.table().find(space.start().data()).has_value());
    CHECK(!search.table().find(GameSpace(space.game(), kOtherParity).start().data()));
  }
}

TEST_CASE("each search finds the same path on any number of threads") {
  const GameSpace space(SlidingTiles{kOrdered}, kFarthest, &kManhattan, &kManhattan);
  const auto paths = [&](int threads) {
    Effort effort({.threads = threads});
    Bfs bfs(space, 40, effort);
    Astar astar(space, kForever, effort);
    Beam beam(space, kForever, {.width = 500, .crowding = 1}, effort);
    std::vector<std::vector<AnyKey>> found;
    for (Search* search : std::initializer_list<Search*>{&bfs, &astar, &beam}) {
      REQUIRE(search->run() == Search::Status::kWon);
      found.push_back(search->winning_path());
    }
    CHECK(bfs.lower_bound() == 31);
    CHECK(astar.lower_bound() == 31);
    CHECK(astar.table().size() < bfs.table().size() / 4);
    return found;
  };
  const auto alone = paths(1);
  CHECK(alone[0].size() == 31);
  CHECK(alone[1].size() == 31);
  CHECK(alone[2].size() >= 31);
  const auto together = paths(5);
  CHECK(together[0] == alone[0]);
  CHECK(together[1] == alone[1]);
}

TEST_CASE("a search that runs out of actions does not say never") {
  const GameSpace space(SlidingTiles{kOrdered}, kFarthest, &kManhattan);
  Effort effort;
  for (const int cost_bound : {0, 5, 30}) {
    Bfs bfs(space, cost_bound, effort);
    Astar astar(space, cost_bound, effort);
    for (Search* search : std::initializer_list<Search*>{&bfs, &astar}) {
      CHECK(search->run() == Search::Status::kExhausted);
      CHECK(search->lower_bound() == cost_bound + 1);
    }
  }
}

TEST_CASE("a full table is a limit, not an answer") {
  const GameSpace space(SlidingTiles{kOtherParity}, kOrdered);
  Effort effort({.memory = 1 << 20});
  CHECK_THROWS_AS(Bfs(space, kForever, effort).run(), LimitReached);
  CHECK_THROWS_AS(Astar(space, kForever, effort).run(), LimitReached);
  CHECK(effort.peak_memory() <= 1 << 20);
  CHECK(effort.memory() == 0);
}

}  // namespace arcsolve
