#include "app/cli/progress_printer.h"

#include <format>
#include <print>

#include "solver/core/game.h"
#include "solver/core/text.h"

namespace arcsolve::cli {

namespace {

std::string format_duration(double seconds) {
  constexpr double kSecondsPerMinute = 60;
  constexpr double kSecondsPerHour = 3600;
  if (seconds < 2 * kSecondsPerMinute) return std::format("{:.0f} s", seconds);
  if (seconds < 2 * kSecondsPerHour) return std::format("{:.0f} min", seconds / kSecondsPerMinute);
  return std::format("{:.0f} h", seconds / kSecondsPerHour);
}

std::string format_iteration_progress(const IterationProgress& iteration) {
  return std::format(
      "; searching {}: depth {}, {}{}",
      iteration.cost_bound == kForever ? "without a limit"
                                       : std::format("within {}", iteration.cost_bound),
      iteration.depth, format_count(static_cast<long long>(iteration.layer_states), "state"),
      iteration.seconds_left
          ? std::format(", about {} left", format_duration(*iteration.seconds_left))
          : "");
}

}  // namespace

ProgressPrinter::ProgressPrinter(const std::string& label)
    : label_(escape_control_characters(label)) {}

void ProgressPrinter::operator()(const Progress& progress) {
  const bool improved =
      progress.length != last_printed_.length || progress.lower_bound != last_printed_.lower_bound;
  const double interval_seconds = improved ? 1 : 5 + last_printed_.stats.seconds / 10;
  if (progress.stats.seconds < last_printed_.stats.seconds + interval_seconds) return;
  const double states_per_second =
      static_cast<double>(progress.stats.expanded - last_printed_.stats.expanded) /
      (progress.stats.seconds - last_printed_.stats.seconds);
  std::println(stderr, "{}: {:.0f} s, plan {}, bound {}, {:.1f}M states/s, {} MB{}", label_,
               progress.stats.seconds, progress.length ? std::to_string(*progress.length) : "none",
               progress.lower_bound, states_per_second / 1e6, progress.stats.peak_bytes >> 20,
               progress.iteration ? format_iteration_progress(*progress.iteration) : "");
  last_printed_ = progress;
}

}  // namespace arcsolve::cli
