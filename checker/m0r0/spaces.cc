#include "checker/m0r0/spaces.h"

#include <string>

#include "checker/core/check_layers.h"

namespace arcsolve::m0r0 {

std::unique_ptr<LevelSpace> certified_space(const Level& level, const Position& position,
                                            const ChunkReader& file,
                                            const CertificateHeader& /*header*/, Effort& effort) {
  const auto read_table = [&](std::string_view tag) {
    const std::string bytes = file.read_single(tag);
    return DistanceTable(bytes.begin(), bytes.end());
  };
  const auto bound = std::make_shared<MeetingBound>(level, position.rules());
  if (!bound->set_tables(read_table(kSquarePdbTag), read_table(kPushPdbTag)))
    throw Refutation{"", "the size of one of its tables does not match the map"};
  if (!bound->is_sound(effort)) throw Refutation{"", "an entry of its tables is too high"};
  return std::make_unique<SingleStateSpace<Game, MeetingBound>>(Game(level, position.rules()),
                                                                position, bound);
}

}  // namespace arcsolve::m0r0
