// A hash set of nodes with distinct keys. Ids follow insertion order. Lookups compare full keys.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "checker/core/abstraction.h"
#include "solver/core/mapped_buffer.h"

namespace arcsolve {

class NodeSet {
 public:
  using NodeId = std::uint32_t;

  NodeSet(const Abstraction& abstraction, Effort& effort);

  [[nodiscard]] std::size_t size() const { return index_.size(); }
  // Valid until the next insert().
  Node operator[](std::size_t node_id) const {
    return {&words_[node_id * node_word_count_], node_word_count_};
  }
  [[nodiscard]] std::span<const Word> get_words() const { return words_; }

  // Returns the id of the node with the key of `node`, if its may-set is a superset of `node`'s.
  [[nodiscard]] std::optional<NodeId> find_cover(Node node) const;
  // Inserts `node`, or merges its may-set into the node with the same key. Returns the id and
  // whether the set changed.
  std::pair<NodeId, bool> insert(Node node);

 private:
  // Reads the key of a node, or of the stored node with an id. `words` points into the buffer of
  // words_, which survives a move of the set and is reallocated only by grow_capacity().
  struct KeyReader {
    const Word* words;
    std::size_t key_word_count;
    std::size_t node_word_count;

    [[nodiscard]] Node get_key(Node node) const { return node.first(key_word_count); }
    [[nodiscard]] Node get_key(NodeId node_id) const {
      return {words + node_id * node_word_count, key_word_count};
    }
  };

  struct KeyHash : KeyReader {
    using is_transparent = void;
    using is_avalanching = std::true_type;
    std::size_t operator()(const auto& node) const;
  };

  struct KeyEqual : KeyReader {
    using is_transparent = void;
    bool operator()(const auto& left, const auto& right) const;
  };

  using Index = boost::unordered_flat_set<NodeId, KeyHash, KeyEqual>;

  void grow_capacity();

  std::size_t key_word_count_;
  std::size_t node_word_count_;
  std::size_t capacity_ = 0;  // in nodes
  std::vector<Word> words_;
  Index index_;
  MemoryReservation reservation_;
};

}  // namespace arcsolve
