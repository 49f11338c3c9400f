#include "checker/core/node_set.h"

#include <algorithm>

#include "solver/core/key.h"

namespace arcsolve {

NodeSet::NodeSet(const Abstraction& abstraction, Effort& effort)
    : key_word_count_(abstraction.get_key_word_count()),
      node_word_count_(key_word_count_ + abstraction.get_may_set_word_count()),
      reservation_(effort) {
  grow_capacity();
}

// Without `flatten`, the compiler does not inline the hash function.
[[gnu::flatten]] std::size_t NodeSet::KeyHash::operator()(const auto& node) const {
  const Node key = get_key(node);
  return XXH3_64bits(key.data(), key.size_bytes());
}

bool NodeSet::KeyEqual::operator()(const auto& left, const auto& right) const {
  return std::ranges::equal(get_key(left), get_key(right));
}

std::optional<NodeSet::NodeId> NodeSet::find_cover(Node node) const {
  const auto entry = index_.find(node);
  if (entry == index_.end()) return std::nullopt;
  const Node cover = (*this)[*entry];
  Word extra_bits = 0;
  for (std::size_t word = key_word_count_; word < node_word_count_; ++word)
    extra_bits |= node[word] & ~cover[word];
  return extra_bits == 0 ? std::optional(*entry) : std::nullopt;
}

std::pair<NodeSet::NodeId, bool> NodeSet::insert(Node node) {
  if (size() == capacity_) grow_capacity();
  const auto entry = index_.find(node);
  if (entry == index_.end()) {
    const auto node_id = static_cast<NodeId>(size());
    words_.insert(words_.end(), node.begin(), node.end());
    index_.insert(node_id);
    return {node_id, true};
  }
  Word* cover = &words_[*entry * node_word_count_];
  Word extra_bits = 0;
  for (std::size_t word = key_word_count_; word < node_word_count_; ++word) {
    extra_bits |= node[word] & ~cover[word];
    cover[word] |= node[word];
  }
  return {*entry, extra_bits != 0};
}

void NodeSet::grow_capacity() {
  constexpr std::size_t kMaxNodeCount = std::size_t{1} << 31;
  // For a power-of-two capacity, Index allocates 76 bytes (15 ids and their metadata) per 8 nodes.
  constexpr std::size_t kIndexBytesPerNode = 10;
  const auto node_count = static_cast<NodeId>(size());
  const std::size_t capacity = std::max<std::size_t>(2 * capacity_, 64);
  if (capacity > kMaxNodeCount) throw LimitReached(Limit::kMemory);
  const std::size_t bytes = capacity * (node_word_count_ * sizeof(Word) + kIndexBytesPerNode);
  reservation_.set_bytes(reservation_.get_bytes() + bytes);  // while the old arrays are copied
  words_.reserve(capacity * node_word_count_);
  const KeyReader key_reader = {words_.data(), key_word_count_, node_word_count_};
  index_ = Index(0, KeyHash{key_reader}, KeyEqual{key_reader});
  index_.reserve(capacity);
  capacity_ = capacity;
  reservation_.set_bytes(bytes);
  for (NodeId node_id = 0; node_id < node_count; ++node_id) index_.insert(node_id);
}

}  // namespace arcsolve
