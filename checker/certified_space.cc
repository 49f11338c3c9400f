#include "checker/certified_space.h"

#include "checker/core/capabilities.h"
#include "generated/checker.h"
#include "generated/games.h"

namespace arcsolve {

std::unique_ptr<LevelSpace> make_certified_space(const Position& position,
                                                 const Certificate& certificate, Effort& effort) {
  const ChunkReader& file = certificate.get_file();
  const CertificateHeader& header = certificate.get_header();
  return position.visit([&]<class Level>(const Level& level, const auto& /*state*/) {
    if constexpr (HasCertifiedSpace<Level>) {
      return certified_space(level, position, file, header, effort);
    } else {
      return make_default_space(level, position, true);
    }
  });
}

}  // namespace arcsolve
