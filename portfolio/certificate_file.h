// The destination of a search's certificate, which may already hold a proof for the same position.
// That proof is replaced only by one that implies it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "checker/core/certificate.h"
#include "portfolio/search_options.h"

namespace arcsolve {

class CertificateWriter;

// Either "no plan has at most `cost_bound` actions", or "`expression` holds for `cost_bound`
// actions".
struct CertificateClaim {
  std::optional<std::string> expression;
  int cost_bound = 0;     // kForever for any number of actions
  bool has_plan = false;  // whether the file also has a plan of cost_bound + 1 actions

  [[nodiscard]] int get_lower_bound() const {
    return cost_bound == kForever ? kForever : cost_bound + 1;
  }
};

// Throws InputError if `path` cannot take a certificate for `position` about `expression`, or about
// wins if that is empty: it is not a regular file, or it holds a proof of an unrelated claim.
void validate_certificate_path(const std::filesystem::path& path, const Position& position,
                               std::optional<std::string_view> expression = std::nullopt);

// Commits `writer`, unless `path` holds a stronger claim that `known_plan` does not refute, and
// sets the certified_bound and kept_certificate of `outcome`. `writer` is null if the search has no
// proof; otherwise it has the same `path` and `expression`. Throws InputError if `path` is not
// writable.
void commit_certificate(const std::filesystem::path& path, const Position& position,
                        std::optional<std::string> expression, CertificateWriter* writer,
                        std::span<const Action> known_plan, CertificateOutcome& outcome);

// The path for the certificate of `position` in a directory of many. That is `preferred_path`,
// unless it holds a certificate for another position or other constraints; then the name also has a
// hash of both.
std::filesystem::path choose_certificate_path(const std::filesystem::path& preferred_path,
                                              const Position& position);

}  // namespace arcsolve
