#include "portfolio/certificate_writer.h"

#include <algorithm>
#include <map>
#include <utility>

#include "checker/core/closed_set.h"

namespace arcsolve {

CertificateWriter::CertificateWriter(const std::filesystem::path& path, IterationProof proof,
                                     StateExporter export_states, const Domain& domain)
    : file_(std::in_place, path, kCertificateFormat),
      header_{.cost_bound = proof.cost_bound,
              .pruned_at = proof.pruned_at,
              .has_relaxed_keys = proof.space.relaxed,
              .sets = proof.space.sets},
      choices_(std::move(proof.choices)),
      table_source_(proof.space.bounded ? &domain : nullptr) {
  export_states(std::max(header_.cost_bound, 1),
                [&](std::string_view chunk) { file_->write(chunk); });
}

CertificateWriter::CertificateWriter(const std::filesystem::path& path, const Witness& witness)
    : path_(path),
      header_{.cost_bound = kForever, .witness_kind = witness.kind},
      witness_chunk_(encode_chunk(kWitnessTag, 0, witness.data)) {}

CertificateWriter::CertificateWriter(const std::filesystem::path& path, const AlwaysData& always)
    : path_(path),
      header_{.witness_kind = std::string(kAlways)},
      witness_chunk_(encode_chunk(kWitnessTag, 0, always.write())),
      always_claim_(CertificateClaim{always.expression, always.cost_bound}) {}

void CertificateWriter::replace_header(const std::filesystem::path& path,
                                       const Certificate& certificate,
                                       const CertificateHeader& header) {
  const ChunkReader& reader = certificate.get_file();
  ChunkWriter writer(path, kCertificateFormat);
  for (const Certificate::Chunk& chunk : reader.get_chunks()) {
    writer.write(chunk.has_tag(kHeaderTag) ? encode_header(header) : reader.read_encoded(chunk));
  }
  writer.commit();
}

CertificateClaim CertificateWriter::get_claim(std::span<const Action> plan) const {
  if (always_claim_) return *always_claim_;
  return {.cost_bound = header_.cost_bound, .has_plan = std::ssize(plan) == header_.cost_bound + 1};
}

// Writes only the tables that the iteration used, if choices_ identifies them.
void CertificateWriter::write_tables() {
  TableChoice used_tables;
  if (header_.cost_bound != kForever && std::ranges::none_of(choices_, &TableChoice::empty)) {
    std::map<std::uint32_t, std::uint32_t> new_indices;
    for (TableChoice& choice : choices_) {
      for (std::uint32_t& table : choice) {
        const auto [entry, is_new] = new_indices.emplace(table, used_tables.size());
        if (is_new) used_tables.push_back(table);
        table = entry->second;
      }
    }
  }
  table_source_->export_tables(used_tables, [&](std::string_view chunk) { file_->write(chunk); });
  for (int depth = 0; header_.cost_bound != kForever && depth < std::ssize(choices_); ++depth) {
    if (!choices_[depth].empty()) file_->write(encode_table(kChoiceTag, choices_[depth], depth));
  }
}

void CertificateWriter::commit(const Position& position, std::span<const Action> plan) {
  if (!file_) file_.emplace(path_, kCertificateFormat).write(witness_chunk_);
  header_.subject = make_subject(position);
  header_.covers_budget = !always_claim_ && header_.cost_bound != kForever &&
                          header_.cost_bound >= position.remaining();
  if (get_claim(plan).has_plan) header_.plan = to_words(plan);
  if (table_source_ != nullptr) write_tables();
  file_->write(encode_header(header_));
  file_->commit();
}

}  // namespace arcsolve
