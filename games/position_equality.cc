#include "games/position_equality.h"

#include "games/constraint_text.h"

namespace arcsolve {

bool is_same_level(const Position& first, const Position& second) {
  const bool has_same_constraints = first.get_constraints() == second.get_constraints() ||
                                    normalize_constraints(get_constraint_options(first)) ==
                                        normalize_constraints(get_constraint_options(second));
  return first.rules() == second.rules() && has_same_constraints &&
         first.visit([&]<class Level>(const Level& level, const auto& /*state*/) {
           const LevelState<Level>* other = second.get_level_state<Level>();
           return other != nullptr &&
                  (other->level.get() == &level ||
                   (other->level->map == level.map && other->level->start == level.start));
         });
}

bool is_same_state(const Position& first, const Position& second) {
  return first.visit([&]<class Level>(const Level& /*level*/, const auto& state) {
    return second.get_level_state<Level>()->state == state;
  });
}

}  // namespace arcsolve
