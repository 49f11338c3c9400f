// The pages of `prove --always` and `analyse`.
#pragma once

#include <string>

#include "app/api/always.h"
#include "app/api/analyse.h"

namespace arcsolve {

std::string render_always_page(const Position& start, const AlwaysProof& proof);
std::string render_analysis_page(const Position& start, const Analysis& analysis);

}  // namespace arcsolve
