// The index of a work directory's contents. docs/large-searches.md describes the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/certificate.h"
#include "portfolio/certificate_writer.h"
#include "portfolio/schedule.h"
#include "solver/disk/iteration_record.h"

namespace arcsolve {

// The version also covers key packing and hashing.
inline constexpr FileFormat kCheckpointFormat = {"checkpoint", 3};

struct SavedIteration {
  IterationRecord record;
  SpaceOptions space;
  std::vector<TableChoice> choices;  // as in IterationProof
};

// The finished iteration with the highest proven bound.
struct SavedProof : IterationProof {
  int iteration_id = 0;
  std::vector<CommittedExtent> files;  // of states, by partition
};

struct Manifest {
  CertificateHeader::Subject subject;
  std::string heuristic;
  int bound_revision = kLatestBoundRevision;
  std::string task_description;  // of the active iteration

  std::string plan;
  int lower_bound = 1;
  bool witness_search_finished = false;
  Schedule schedule;
  CommittedExtent tables;
  int last_iteration_id = 0;
  std::vector<int> owned_directory_ids;  // iterations whose directories may be removed
  std::optional<SavedProof> proof;
  std::optional<SavedIteration> iteration;
};

void write_manifest(const std::filesystem::path& path, const Manifest& manifest);
// Throws InputError if it is damaged or of a later version.
Manifest read_manifest(const std::filesystem::path& path);

// Rank 0's request to build one layer.
struct WorkRequest {
  // The search's configuration. Only its first request has it.
  struct Search {
    std::string level;  // as TOML
    int rules = 0;
    ConstraintOptions constraints;
    std::string heuristic;
    int bound_revision = 0;
    std::string directory;
    double seconds = 0;
  };
  std::optional<Search> search;
  std::size_t new_table_count = 0;  // each table follows in a separate message
  SavedIteration iteration;
};

// Serialization for messages between ranks.
std::string encode_work_request(const WorkRequest& request);
WorkRequest parse_work_request(std::string_view message);
}  // namespace arcsolve
