#include "checker/check_certificate.h"

#include "app/api/check.h"

namespace arcsolve {

Verdict check_certificate(const Position& position, const std::filesystem::path& certificate,
                          const Limits& limits) {
  Effort effort(limits);
  return check_certificate(position, certificate, effort);
}

}  // namespace arcsolve
