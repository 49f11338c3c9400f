// The options of the library's searches, and their statistics and progress reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/common/action.h"
#include "solver/core/effort.h"
#include "solver/core/error.h"

namespace arcsolve {

class Communicator;

struct SearchStats {
  std::uint64_t stored = 0;  // the maximum state count of any one search
  std::uint64_t expanded = 0;
  double seconds = 0;
  std::size_t peak_bytes = 0;  // of tables and buffers
};

// The progress of the active exhaustive search.
struct IterationProgress {
  int cost_bound = 0;  // the maximum plan length searched; kForever if unbounded
  int depth = 0;
  std::uint64_t layer_states = 0;
  std::optional<double> seconds_left;  // an estimate
};

struct Progress {
  std::optional<int> length;  // of the best plan so far
  int lower_bound = 0;
  SearchStats stats;
  std::optional<IterationProgress> iteration;
  std::vector<Action> actions;  // the best plan so far, or empty
};

// The state of the file at SearchOptions::certificate after a search.
struct CertificateOutcome {
  // If the file holds a proof: it covers every play of fewer actions, or with kForever all plays.
  std::optional<int> certified_bound;
  bool kept_certificate = false;  // whether that is an earlier, stronger proof
  std::string certificate_error;  // why the file could not be written; see CertificateWriteError
};

// A search ended, but its certificate could not be written. The exception carries the result.
template <class Result>
class CertificateWriteError : public InputError {
 public:
  explicit CertificateWriteError(const Result& result)
      : InputError(result.certificate_error), result_(std::make_shared<Result>(result)) {}

  [[nodiscard]] const Result& get_result() const { return *result_; }

 private:
  std::shared_ptr<const Result> result_;
};

template <class Result>
Result throw_on_certificate_error(Result result) {
  if (!result.certificate_error.empty()) throw CertificateWriteError(result);
  return result;
}

struct SearchOptions {
  Limits limits;
  std::uint64_t seed = 0;
  std::string heuristic = "auto";  // see get_heuristic_names()
  // Called on the caller's thread, about once a second and when the plan or the bound improves.
  std::function<void(const Progress&)> on_progress;
  // Where to write the proof, if one is found.
  std::optional<std::filesystem::path> certificate;
  // For solve() and prove(): where to keep large searches and checkpoints, and resume from.
  std::optional<std::filesystem::path> work_dir;
  // With work_dir, on rank 0: the processes of a distributed search. `limits` apply to each.
  Communicator* ranks = nullptr;
};

}  // namespace arcsolve
