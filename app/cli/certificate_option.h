// --certificate, for the commands that write a certificate.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "app/cli/output_options.h"
#include "games/position.h"
#include "portfolio/search_options.h"

namespace arcsolve::cli {

class CertificateOption : public OutputOption {
 public:
  CertificateOption();

  // As get_path(), but in a directory it skips a path that holds another position's certificate.
  [[nodiscard]] std::optional<std::filesystem::path> choose_path(const Position& position,
                                                                 std::size_t input_index) const;

  // If options.certificate is set, prints whether that file was written. Returns false if its
  // certified bound is below `lower_bound`. Throws InputError if the write failed.
  [[nodiscard]] bool report_outcome(const SearchOptions& options, const CertificateOutcome& outcome,
                                    int lower_bound, std::size_t input_index) const;
};

// Returns the result of `search`, even if it failed to write the certificate.
template <class Search>
auto run_despite_write_error(const Search& search) {
  try {
    return search();
  } catch (const CertificateWriteError<decltype(search())>& error) {
    return error.get_result();
  }
}

}  // namespace arcsolve::cli
