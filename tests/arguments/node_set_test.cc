// The ids, may-set merging and memory accounting of NodeSet.
#include "checker/core/node_set.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

namespace arcsolve::testing {
namespace {

// Nodes have two key words and one may-set word, and no successors.
class ThreeWordAbstraction final : public Abstraction {
 public:
  [[nodiscard]] int get_key_word_count() const override { return 2; }
  [[nodiscard]] int get_may_set_word_count() const override { return 1; }
  [[nodiscard]] std::vector<Word> make_start_node() const override { return {0, 0, 0}; }
  [[nodiscard]] bool is_valid_node(Node /*node*/) const override { return true; }
  void for_each_successor(Node /*node*/, Visit /*visit*/) const override {}
  bool concretize(Node /*node*/, invariant::CartesianAbstraction& /*state*/) const override {
    return false;
  }
};

std::array<Word, 3> make_three_word_node(Word key, Word may_set) { return {7, key, may_set}; }

TEST_CASE("a node set keeps ids in insertion order across growth and moves") {
  constexpr NodeSet::NodeId kNodeCount = 1000;
  Effort effort;
  NodeSet source(ThreeWordAbstraction{}, effort);
  for (NodeSet::NodeId node_id = 0; node_id < kNodeCount; ++node_id)
    CHECK(source.insert(make_three_word_node(node_id, 0b01)) == std::pair(node_id, true));
  NodeSet nodes = std::move(source);
  for (NodeSet::NodeId node_id = 0; node_id < kNodeCount; ++node_id) {
    CHECK(nodes.find_cover(make_three_word_node(node_id, 0b01)) == node_id);
    CHECK_FALSE(nodes.find_cover(make_three_word_node(node_id, 0b10)).has_value());
    CHECK(nodes.insert(make_three_word_node(node_id, 0b10)) == std::pair(node_id, true));
    CHECK(nodes.insert(make_three_word_node(node_id, 0b11)) == std::pair(node_id, false));
    CHECK(std::ranges::equal(nodes[node_id], make_three_word_node(node_id, 0b11)));
  }
  CHECK(nodes.size() == kNodeCount);
  CHECK_FALSE(nodes.find_cover(make_three_word_node(kNodeCount, 0)).has_value());
}

TEST_CASE("a node set counts against the memory limit until its destruction") {
  Effort effort(Limits{.memory = 1 << 16});
  {
    NodeSet nodes(ThreeWordAbstraction{}, effort);
    const auto insert_nodes = [&] {
      for (Word key = 0; key < effort.get_memory_limit(); ++key)
        nodes.insert(make_three_word_node(key, 0));
    };
    CHECK_THROWS_AS(insert_nodes(), LimitReached);
    CHECK(effort.memory() > nodes.get_words().size_bytes());
    CHECK(nodes.find_cover(nodes[nodes.size() - 1]) == nodes.size() - 1);
  }
  CHECK(effort.memory() == 0);
}

}  // namespace
}  // namespace arcsolve::testing
