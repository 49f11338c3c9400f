// A byte for each state, stored by key: a set key has one for each bit of its bitset.
#pragma once

#include <cstdint>
#include <span>

#include "solver/search/state_table.h"

namespace arcsolve {

class StateValues {
 public:
  struct Entry {
    Word states = 0;                       // of the key's states, those that have a value
    const std::uint8_t* values = nullptr;  // by bit of `states`
  };

  // `sibling` is as for StateTable.
  StateValues(KeyLayout layout, Effort& effort, const StateTable* sibling = nullptr)
      : table_(layout, effort, sibling), values_(effort) {}

  [[nodiscard]] const StateTable& get_table() const { return table_; }
  // The bitset of a set key, and 1 for any other key.
  [[nodiscard]] Word get_states(const Word* key) const {
    return table_.get_layout().has_set ? key[0] : 1;
  }

  // Thread-safe, and valid until the next reserve().
  [[nodiscard]] Entry find(const Word* key) const;

  // As StateTable::reserve().
  void reserve(std::size_t extra_key_count);
  // Sets the value of each state of `key`, which belongs to `shard` and fits the reserved capacity.
  void assign(int shard, const Word* key, std::uint8_t value);

 private:
  [[nodiscard]] std::size_t count_values_per_key() const {
    return table_.get_layout().has_set ? kWordBits : 1;
  }

  StateTable table_;
  MappedArray<std::uint8_t> values_;  // by StateTable::get_slot_index(), then by bit
};

}  // namespace arcsolve
