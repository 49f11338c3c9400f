#include "portfolio/certificate_file.h"

#include <format>
#include <memory>
#include <tuple>
#include <utility>

#include "checker/core/closed_set.h"
#include "portfolio/certificate_writer.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

namespace fs = std::filesystem;

struct StoredCertificate {
  explicit StoredCertificate(const fs::path& path) : certificate(path, effort) {
    if (header.witness_kind == kAlways) {
      AlwaysData data = certificate.read_always_data();
      claim = {std::move(data.expression), data.cost_bound};
    }
  }

  Effort effort{{.threads = 1, .seconds = 0}};
  Certificate certificate;
  const CertificateHeader& header = certificate.get_header();
  CertificateClaim claim = {std::nullopt, header.cost_bound, !header.plan.empty()};
};

// Null if `path` is missing, or its header is damaged.
std::unique_ptr<StoredCertificate> open_stored_certificate(const fs::path& path) {
  try {
    return std::make_unique<StoredCertificate>(path);
  } catch (const InputError&) {
    return nullptr;
  }
}

bool has_valid_checksums(const Certificate& certificate) {
  try {
    certificate.verify_checksums();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string describe_claim_topic(const StoredCertificate& stored, const Position& position) {
  const std::optional<std::string>& expression = stored.claim.expression;
  const std::string topic = expression
                                ? std::format("that {} always holds", quote_truncated(*expression))
                                : "about this position's wins";
  const ConstraintOptions& constraints = stored.header.subject.constraints;
  if (!constraints.empty()) return std::format("{} {}", topic, format_constraints(constraints));
  return position.get_constraints().empty() ? topic : topic + " with no constraints";
}

bool is_same_topic(std::optional<std::string_view> first, std::optional<std::string_view> second) {
  return first.transform(normalize_expression) == second.transform(normalize_expression);
}

// The certificate at `path` if it is for `position` and `expression`. Throws if it is for
// `position` and an unrelated claim, such as one under other constraints.
std::unique_ptr<StoredCertificate> open_related_certificate(
    const fs::path& path, const Position& position, std::optional<std::string_view> expression) {
  if (std::error_code error; fs::is_other(path, error)) {
    throw InputError(format_path(path) + ": a certificate must be written to a regular file");
  }
  std::unique_ptr<StoredCertificate> stored = open_stored_certificate(path);
  if (!stored || find_position_mismatch(stored->header.subject, position)) return nullptr;
  const CertificateClaim& claim = stored->claim;
  if (!find_subject_mismatch(stored->header.subject, position) &&
      is_same_topic(claim.expression, expression))
    return stored;
  if ((claim.cost_bound == 0 && !claim.has_plan) || !has_valid_checksums(stored->certificate))
    return nullptr;
  throw InputError(std::format("{}: it holds a proof {}, which would be lost; name another file",
                               format_path(path), describe_claim_topic(*stored, position)));
}

// If `path` holds a claim for `position` that is stronger than `new_claim`, returns it, and makes
// the file valid for the position's budget.
std::optional<CertificateClaim> keep_stronger_certificate(const fs::path& path,
                                                          const Position& position,
                                                          const CertificateClaim& new_claim,
                                                          std::span<const Action> known_plan) {
  const auto stored = open_related_certificate(path, position, new_claim.expression);
  if (!stored) return std::nullopt;
  const CertificateClaim& claim = stored->claim;
  const bool is_stronger = std::tie(claim.cost_bound, claim.has_plan) >
                           std::tie(new_claim.cost_bound, new_claim.has_plan);
  const bool is_refuted = !known_plan.empty() && std::ssize(known_plan) <= claim.cost_bound;
  if (!is_stronger || is_refuted || !has_valid_checksums(stored->certificate)) return std::nullopt;
  if (stored->header.covers_budget && claim.cost_bound < position.remaining()) {
    CertificateHeader header = stored->header;
    header.covers_budget = false;
    CertificateWriter::replace_header(path, stored->certificate, header);
  }
  return claim;
}

}  // namespace

void validate_certificate_path(const fs::path& path, const Position& position,
                               std::optional<std::string_view> expression) {
  open_related_certificate(path, position, expression);
}

void commit_certificate(const fs::path& path, const Position& position,
                        std::optional<std::string> expression, CertificateWriter* writer,
                        std::span<const Action> known_plan, CertificateOutcome& outcome) {
  // cost_bound 0 needs no proof for wins, but for an expression it covers the initial state.
  const int trivial_bound = expression ? -1 : 0;
  const CertificateClaim claim = writer != nullptr
                                     ? writer->get_claim(known_plan)
                                     : CertificateClaim{std::move(expression), trivial_bound};
  if (const auto stored_claim = keep_stronger_certificate(path, position, claim, known_plan)) {
    outcome.certified_bound = stored_claim->get_lower_bound();
    outcome.kept_certificate = true;
  } else if (writer != nullptr) {
    writer->commit(position, known_plan);
    outcome.certified_bound = claim.get_lower_bound();
  }
}

fs::path choose_certificate_path(const fs::path& preferred_path, const Position& position) {
  CertificateHeader::Subject subject = make_subject(position);
  subject.constraints = normalize_constraints(subject.constraints);
  const std::string position_hash = format_short_hash(encode_header({subject}));
  fs::path hashed_path = preferred_path;
  hashed_path.replace_filename(std::format("{}-{}{}", preferred_path.stem().string(), position_hash,
                                           preferred_path.extension().string()));
  const auto stored = open_stored_certificate(preferred_path);
  return stored && find_subject_mismatch(stored->header.subject, position) ? hashed_path
                                                                           : preferred_path;
}

}  // namespace arcsolve
