#pragma once

#include <memory>
#include <string_view>

#include "checker/core/level_space.h"
#include "checker/m0r0/meeting_bound.h"
#include "checker/m0r0/well_formed.h"
#include "games/m0r0/game.h"

namespace arcsolve::m0r0 {

inline constexpr std::string_view kSquarePdbTag = "ARRO";
inline constexpr std::string_view kPushPdbTag = "SHOV";

// Returns the space and heuristic in which a certificate's states are checked. Throws Refutation if
// its tables are not sound.
std::unique_ptr<LevelSpace> certified_space(const Level& level, const Position& position,
                                            const ChunkReader& file,
                                            const CertificateHeader& header, Effort& effort);

}  // namespace arcsolve::m0r0
