#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "games/wa30/level.h"
#include "heuristics/core/domain.h"

namespace arcsolve::wa30 {

constexpr std::array<std::string_view, 2> get_bound_names(GameTag<Level> /*game*/) {
  return {"distances", "prices"};
}

std::unique_ptr<Domain> make_domain(const Level& level, const Position& position,
                                    BoundStrength strength, Effort& effort);

}  // namespace arcsolve::wa30
