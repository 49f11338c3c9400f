#include "app/cli/certificate_option.h"

#include <print>

#include "portfolio/certificate_file.h"
#include "solver/core/text.h"

namespace arcsolve::cli {

CertificateOption::CertificateOption()
    : OutputOption("--certificate", ".cert", "Write a proof that `check` can verify") {}

std::optional<std::filesystem::path> CertificateOption::choose_path(const Position& position,
                                                                    std::size_t input_index) const {
  const std::optional<std::filesystem::path> path = get_path(input_index);
  return path && is_directory() ? choose_certificate_path(*path, position) : path;
}

bool CertificateOption::report_outcome(const SearchOptions& options,
                                       const CertificateOutcome& outcome, int lower_bound,
                                       std::size_t input_index) const {
  if (!options.certificate) return true;
  if (!outcome.certificate_error.empty()) throw InputError(outcome.certificate_error);
  const std::string path = format_path(*options.certificate);
  if (!outcome.certified_bound) {
    std::println(stderr, "{}: not written, as no proof was finished", path);
    return false;
  }
  if (outcome.kept_certificate) {
    std::println(stderr, "{}: left as it is, since it already holds a stronger proof", path);
  } else {
    report_written(*options.certificate, input_index);
  }
  if (outcome.certified_bound >= lower_bound) return true;
  std::println(stderr, "{}: it covers only plays of fewer than {}", path,
               format_count(*outcome.certified_bound, "action"));
  return false;
}

}  // namespace arcsolve::cli
