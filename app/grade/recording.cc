#include "app/grade/recording.h"

#include <algorithm>
#include <format>
#include <string>
#include <utility>

#include "app/grade/record_reader.h"
#include "app/grade/score.h"
#include "games/game_list.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::size_t kMaxRecordBytes = std::size_t{64} << 20;
// Each use may take the memory limit divided by its divisor. The parser holds a second copy of a
// record.
constexpr std::size_t kRecordMemoryDivisor = 16;
constexpr std::size_t kHistoryMemoryDivisor = 4;
constexpr std::size_t kStepsMemoryDivisor = 4;

std::string get_game_name(std::string_view game_id) {
  return to_lower_case(game_id.substr(0, game_id.find('-')));
}

// Creates one recording per item of `game_runs`, and one for all other records.
class RecordingCollector {
 public:
  RecordingCollector(const std::filesystem::path& path, const TrackerOptions& options,
                     const Limits& limits)
      : options_(options),
        limits_(limits),
        line_recording_{.name = path, .tracker = Tracker(options)} {}

  // An InputError gives only the cause.
  void add_line(std::string& record, int line) {
    Observation observation = parse_observation(record);
    if (observation.is_annotation || observation.empty()) {
      annotation_count_ += observation.is_annotation;
      unknown_step_count_ += !observation.is_annotation && observation.outcome;
    } else {
      observe(line_recording_.tracker, std::move(observation), line);
    }
  }

  // Adds the run atomically. An InputError gives the run's index and the cause.
  void add_game_run(std::string_view record) {
    const int run_index = run_count_++;
    try {
      GameRun run = parse_game_run(record);
      if (is_graded_game(get_game_name(run.game_id))) {
        replay_game_run(std::move(run), run_index);
      } else {
        ++file_.skipped_run_count;
      }
    } catch (const InputError& error) {
      throw InputError(std::format("game_runs[{}]: {}", run_index, error.what()));
    }
  }

  // `error` is the message of the error that stopped the reading, or empty.
  RecordingFile finish(const std::string& error) && {
    const std::string name = escape_control_characters(line_recording_.name);
    try {
      if (line_recording_.tracker.get_observation_count() > 0) {
        line_recording_.tracker.require_usable_observations();
        if (unknown_step_count_ > 0) {
          line_recording_.warnings.push_back(format_count(unknown_step_count_, "line") +
                                             " had a `state`, but no known action and no frame");
        }
        if (!error.empty())
          line_recording_.warnings.emplace_back("the file was not read to its end");
        file_.recordings.push_back(std::move(line_recording_));
      }
      if (file_.recordings.empty()) throw InputError(describe_missing_recording());
    } catch (const InputError& cause) {
      throw InputError(error.empty() ? std::format("{}: {}", name, cause.what()) : error);
    }
    file_.recordings.back().error = error;
    return std::move(file_);
  }

 private:
  void observe(Tracker& tracker, Observation observation, int line) const {
    if (run_bytes_ + tracker.get_bytes() > limits_.memory / kHistoryMemoryDivisor) {
      throw InputError(std::format("the recording is too long for the memory limit ({} MiB)",
                                   limits_.memory >> 20));
    }
    if (tracker.get_observation_count() % 256 == 0 && limits_.interrupted &&
        limits_.interrupted()) {
      throw InputError("interrupted");
    }
    tracker.observe(std::move(observation), line);
  }

  bool is_graded_game(const std::string& game_name) {
    if (!options_.custom) return find_game(game_name) != nullptr;
    if (!options_.custom->game_id.empty()) {
      return game_name == get_game_name(options_.custom->game_id);
    }
    if (!first_game_name_) first_game_name_ = game_name;
    if (game_name == first_game_name_) return true;
    throw InputError(std::format(
        "the game changes from {} to {}; give the levels as an exported directory, which names its "
        "game",
        quote_truncated(*first_game_name_), quote_truncated(game_name)));
  }

  void replay_game_run(GameRun run, int run_index) {
    TrackerOptions options = options_;
    options.only_reset_levels = true;  // the harness counts every RESET, and keeps the level
    Tracker tracker(std::move(options));
    int action_number = 0;
    observe(tracker,
            {.game_id = run.game_id,
             .action = ArcAction{kResetId},
             .level_count = run.level_count,
             .is_first_event = true},
            action_number);
    for (const ArcAction& action : run.actions)
      observe(tracker, {.action = action}, ++action_number);
    run_bytes_ += sizeof(Recording) + tracker.get_bytes();
    file_.recordings.push_back({.name = std::format("{}[{}]", line_recording_.name, run_index),
                                .run_index = run_index,
                                .tracker = std::move(tracker),
                                .totals = std::move(run.totals)});
  }

  [[nodiscard]] std::string describe_missing_recording() const {
    if (run_count_ > 0) {
      return std::format(
          "`game_runs` has {}, and none is of {}", format_count(run_count_, "run"),
          options_.custom ? quote_truncated(options_.custom->game_id) : format_game_names("or"));
    }
    return std::format(
        "{}no line has {}",
        annotation_count_ > 0 ? "a scorecard or notes cannot be graded, only a recording: " : "",
        kExpectedFields);
  }

  const TrackerOptions& options_;
  const Limits& limits_;
  Recording line_recording_;  // of the records outside `game_runs`
  int annotation_count_ = 0;
  int unknown_step_count_ = 0;  // lines with the game's state, but no action and no frame
  RecordingFile file_;
  int run_count_ = 0;
  std::size_t run_bytes_ = 0;
  std::optional<std::string> first_game_name_;
};

}  // namespace

RecordingFile read_recordings(const std::filesystem::path& path, const TrackerOptions& options,
                              const Limits& limits) {
  RecordReader reader(path, std::min(kMaxRecordBytes, limits.memory / kRecordMemoryDivisor),
                      limits.interrupted);
  RecordingCollector collector(path, options, limits);
  std::string error;
  try {
    for (std::string record; reader.read(record);) {
      if (reader.is_game_run()) {
        collector.add_game_run(record);
      } else {
        collector.add_line(record, reader.get_line_number());
      }
    }
  } catch (const InputError& cause) {
    error = std::format("{}:{}: {}", escape_control_characters(path.string()),
                        reader.get_line_number(), cause.what());
  }
  return std::move(collector).finish(error);
}

Report score_recording(const Recording& recording, std::size_t memory_limit) {
  Report report =
      make_report(recording.tracker, memory_limit / kStepsMemoryDivisor / kBytesPerListedStep);
  report.file = recording.name;
  report.error = recording.error;
  report.warnings.append_range(recording.warnings);
  if (recording.run_index) compare_totals(recording.totals, report);
  return report;
}

}  // namespace arcsolve
