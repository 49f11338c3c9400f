#include "solver/core/space.h"

// Programs link with this symbol undefined, which loads this object first: see cmake/library.cmake.
extern "C" const char arcsolve_hot_group_anchor = 0;

namespace arcsolve {

std::optional<Successors::Parent> find_parent(const Space& space, ConstKeySpan keys,
                                              const AnyKey& child) {
  const KeyLayout layout = space.get_layout();
  Successors successors;
  const auto is_parent = [&](const Word* key) {
    space.expand({key, key + layout.word_count}, {}, successors);
    return find_state(successors.get_keys(layout.word_count), layout.has_set, child) != nullptr;
  };
  for (std::size_t index = 0; index < keys.get_key_count(); ++index) {
    const ConstKeySpan key = keys.subspan(index, 1);
    if (!space.may_be_parent(key.data(), child) || !is_parent(key.data())) continue;
    for (std::uint64_t state_index = 0; state_index < count_states(key, layout); ++state_index) {
      const AnyKey state = select_state(key.data(), layout, state_index);
      if (is_parent(state.data())) return Successors::Parent{index, state};
    }
  }
  return std::nullopt;
}

}  // namespace arcsolve
