// Writes a certificate in two steps: first its states or witness, then its claim.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/core/certificate.h"
#include "checker/core/verdict.h"
#include "heuristics/core/domain.h"
#include "portfolio/certificate_file.h"

namespace arcsolve {

// The claim of a finished iteration, and the search parameters that the checker needs.
struct IterationProof {
  int cost_bound = 0;
  int pruned_at = 0;
  SpaceOptions space;
  std::vector<TableChoice> choices;  // by parent depth; an empty choice means all tables
};

class CertificateWriter {
 public:
  // As Search::export_states().
  using StateExporter = absl::FunctionRef<void(int depth, ChunkSink write)>;

  // Writes the states to a temporary file next to `path`, so that their search can be freed while a
  // deeper one runs.
  CertificateWriter(const std::filesystem::path& path, IterationProof proof,
                    StateExporter export_states, const Domain& domain);
  CertificateWriter(const std::filesystem::path& path, const Witness& witness);
  // Claims that always.expression holds for always.cost_bound actions, and nothing about wins.
  CertificateWriter(const std::filesystem::path& path, const AlwaysData& always);

  // Replaces the file at `path` with a copy of `certificate` that has `header`.
  static void replace_header(const std::filesystem::path& path, const Certificate& certificate,
                             const CertificateHeader& header);

  // What commit() would claim with `plan`.
  [[nodiscard]] CertificateClaim get_claim(std::span<const Action> plan) const;

  // Writes the claim and renames the file into place. If cost_bound implies it, the claim includes
  // that `plan` is optimal or that the budget is too small.
  void commit(const Position& position, std::span<const Action> plan);

 private:
  void write_tables();

  std::filesystem::path path_;
  std::optional<ChunkWriter> file_;  // for a witness, only commit() opens it
  CertificateHeader header_;
  std::string witness_chunk_;
  std::optional<CertificateClaim> always_claim_;
  std::vector<TableChoice> choices_;
  const Domain* table_source_ = nullptr;
};

}  // namespace arcsolve
