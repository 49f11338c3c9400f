// wa30's state spaces: explicit, with a key for each state, or symbolic, with a set of player poses
// for each environment state.
#pragma once

#include <memory>

#include "checker/core/level_space.h"
#include "checker/wa30/price_bound.h"
#include "checker/wa30/well_formed.h"
#include "games/wa30/game.h"

namespace arcsolve::wa30 {

// With `symbolic`, its keys have sets, unless that would make them too wide. `bound` may be null.
std::unique_ptr<LevelSpace> make_space(const Game& game, const Position& from,
                                       std::shared_ptr<PriceBound> bound, bool symbolic);

// Returns the price tables of the certificate `file`.
std::shared_ptr<PriceTables> read_price_tables(const ChunkReader& file, Effort& effort);

// The space and the bound that a certificate's states are checked in.
std::unique_ptr<LevelSpace> certified_space(const Level& level, const Position& position,
                                            const ChunkReader& file,
                                            const CertificateHeader& header, Effort& effort);

}  // namespace arcsolve::wa30
