#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <print>
#include <ranges>
#include <utility>

#include "app/api/grade.h"
#include "app/api/grade_paths.h"
#include "app/cli/common_options.h"
#include "app/cli/interrupts.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/grade/report_text.h"
#include "app/page/pages.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

// Returns a listener that prints at most one line every 5 seconds.
GradeListener make_progress_printer(const std::string& input) {
  return [label = escape_control_characters(input),
          last_print_seconds = 0.0](const GradeProgress& progress) mutable {
    if (progress.seconds < last_print_seconds + 5) return;
    last_print_seconds = progress.seconds;
    std::println(stderr, "{}: {:.0f} s, {} of {} settled", label, progress.seconds,
                 progress.settled, format_count(progress.steps, "action"));
  };
}

class GradeCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_arguments(parser, "RECORDING", inputs_);
    parser.add_flag("--totals", options_.totals_only, "Skip the searches");
    parser.add_flag("--steps", list_steps_, "List every action, not only the costliest");
    add_text_option(parser, "--levels", level_list_, "LIST",
                    "Your own game: its levels, with commas between, or a directory from `export`");
    parser.add_flag("--competition", options_.tracking.competition,
                    "The game ran in competition mode");
    parser.add_flag("--only-reset-levels", options_.tracking.only_reset_levels,
                    "The game ran with ONLY_RESET_LEVELS=true");
    add_path_option(parser, "--work-dir", work_directory_, "DIR",
                    "Keep the plans and bounds that it finds there, and start from them");
    html_.add_to(parser);
    add_rules_option(parser, options_.tracking.rules);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    std::optional<CustomGame> custom_game = load_custom_game();
    guard_ = make_grade_path_guard(inputs_, custom_game, work_directory_, "--work-dir");
    html_.resolve_paths(inputs_, guard_);
    if (custom_game) {
      options_.search = search_.make_options("--levels");
      use_levels(std::move(*custom_game), options_);
    }
    ExitStatus status = kYes;
    for (std::size_t index = 0; index < inputs_.size() && !was_interrupted(); ++index) {
      try {
        grade_input(index);
      } catch (const InputError& error) {
        report_error(error.what());
        if (!was_interrupted()) status = kBadInput;
      }
    }
    if (inputs_.size() > 1 || report_count_ > 1) {
      std::print(json_ ? stderr : stdout, "{}", summary_.format_text());
    }
    return was_interrupted() ? combine_statuses(status, kUndecided) : status;
  }

 private:
  [[nodiscard]] std::optional<CustomGame> load_custom_game() const {
    if (!level_list_) return std::nullopt;
    std::error_code ignored;
    const int max_splits = std::filesystem::exists(*level_list_, ignored) ? 0 : -1;
    return CustomGame::load(absl::StrSplit(*level_list_, absl::MaxSplits(',', max_splits)));
  }

  void grade_input(std::size_t index) {
    const std::string& input = inputs_[index];
    options_.search = search_.make_options(input);
    const RecordingFile file = read_recordings(input, options_);
    if (file.skipped_run_count > 0) {
      std::println(stderr, "{}: skipped {} of other games", escape_control_characters(input),
                   format_count(file.skipped_run_count, "run"));
    }
    const std::vector<std::filesystem::path> page_paths = resolve_page_paths(index, file);
    for (const auto& [recording_index, recording] : std::views::enumerate(file.recordings)) {
      if (recording_index > 0 && was_interrupted()) return;
      const Report report = grade_recording(recording);
      if (page_paths.empty()) {
        html_.write_output([&] { return render_report_page(report); }, index);
      } else {
        write_file(page_paths[recording_index], render_report_page(report));
        html_.report_written(page_paths[recording_index], index);
      }
      if (!report.error.empty()) throw InputError(report.error);
    }
  }

  // Returns the --html path of each of `file.recordings`, such as DIR/benchmark.3.html for run 3.
  // The result is empty if the option is not set, or the file holds one recording.
  std::vector<std::filesystem::path> resolve_page_paths(std::size_t index,
                                                        const RecordingFile& file) {
    const std::optional<std::filesystem::path> html_path = html_.get_path(index);
    if (!html_path || file.recordings.size() == 1) return {};
    if (!html_.is_directory()) {
      throw InputError(
          std::format("{}: it holds {} recordings, so --html needs a directory, such as pages/",
                      escape_control_characters(inputs_[index]), file.recordings.size()));
    }
    std::vector<std::filesystem::path> paths(file.recordings.size(), *html_path);
    for (auto&& [path, recording] : std::views::zip(paths, file.recordings)) {
      if (!recording.run_index) continue;
      path.replace_extension(std::format("{}.html", *recording.run_index));
      guard_.add_output(path, "--html");
    }
    return paths;
  }

  Report grade_recording(const Recording& recording) {
    options_.search = search_.make_options(recording.name);
    options_.search.work_dir = work_directory_;
    options_.on_progress = make_progress_printer(recording.name);
    Report report = grade(recording, options_);
    summary_.add(report);
    if (json_) {
      print_json(to_json(report));
    } else {
      std::print("{}{}", report_count_ > 0 ? "\n" : "", format_report(report, list_steps_));
      flush_output();
    }
    ++report_count_;
    return report;
  }

  std::vector<std::string> inputs_;
  GradeOptions options_;
  bool list_steps_ = false;
  std::optional<std::string> level_list_;
  std::optional<std::string> work_directory_;
  OutputOption html_ = make_html_option();
  bool json_ = false;
  SearchOptionGroup search_;
  GradeSummary summary_;
  int report_count_ = 0;
  PathGuard guard_;
};

const bool kGradeRegistered =
    register_command({100, "grade", "Score recordings, and find what each action cost",
                      std::make_unique<GradeCommand>()});

}  // namespace
}  // namespace arcsolve::cli
