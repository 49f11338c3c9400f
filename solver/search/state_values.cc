#include "solver/search/state_values.h"

#include <algorithm>
#include <bit>

namespace arcsolve {

StateValues::Entry StateValues::find(const Word* key) const {
  const std::optional<StateTable::Location> location = table_.find(key);
  if (!location) return {};
  const auto [shard, position] = *location;
  return {get_states(key) & get_states(table_.get_key(shard, position)),
          &values_[table_.get_slot_index(shard, position) * count_values_per_key()]};
}

void StateValues::reserve(std::size_t extra_key_count) {
  table_.reserve(extra_key_count);
  values_.grow(table_.count_slots() * count_values_per_key());
}

void StateValues::assign(int shard, const Word* key, std::uint8_t value) {
  const std::uint32_t position = table_.insert_key(shard, key);
  std::uint8_t* const values =
      &values_[table_.get_slot_index(shard, position) * count_values_per_key()];
  for (Word states = get_states(key); states != 0; states &= states - 1) {
    values[std::countr_zero(states)] = value;
  }
}

}  // namespace arcsolve
