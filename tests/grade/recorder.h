// Writes recordings in the toolkit's formats. The caller specifies what each RESET restarts.
#pragma once

#include <format>
#include <map>
#include <string>
#include <vector>

#include "app/api/grade.h"
#include "app/api/solve.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/text.h"
#include "tests/oracle/search_limits.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

struct RecordedLine {
  ArcAction action;
  int levels_completed = 0;
  std::string state;
  std::vector<Frame> frames;
  std::string fields;  // additional JSON fields
};

enum class RecordingFormat : std::uint8_t {
  kCurrent,
  kOlder,
  kNoFrames,
  kActionsOnly,
  kActionsLost,
  kEvents
};

inline std::string format_frame_json(const Frame& frame) {
  std::vector<std::string> rows;
  for (const auto& row : frame) rows.push_back(std::format("[{}]", join_items(row, ", ")));
  return std::format("[{}]", join_items(rows, ", "));
}

class Recorder {
 public:
  explicit Recorder(std::string game, RuleSet rules = RuleSet::kOfficial)
      : game_(std::move(game)), rules_(rules), position_(load_level_start(0)) {}

  Recorder& restart_game() {
    level_index_ = 0;
    return reset_level();
  }

  Recorder& reset_level() {
    position_ = load_level_start(level_index_);
    return append_line({kResetId}, {position_.frame()});
  }

  Recorder& play(std::string_view action_text, int repeat_count = 1) {
    for (int repetition = 0; repetition < repeat_count; ++repetition) {
      for (const Action action : parse_actions(position_, action_text)) play(action);
    }
    return *this;
  }

  // Plays an optimal plan. The position must be the level's start.
  Recorder& win_level() {
    static std::map<std::string, std::string> plans;
    std::string& plan = plans[position_.name()];
    if (plan.empty())
      plan =
          to_words(solve(position_.with_rules(RuleSet::kOfficial), make_limited_options()).actions);
    return play(plan);
  }

  // Records an action that the game ignores, or one after the game has ended.
  Recorder& send_action(ArcAction action) {
    if (position_.outcome() == Outcome::kPlaying) return append_line(action, {position_.frame()});
    append_line(action, {}).lines.back().levels_completed = 0;
    return *this;
  }

  Recorder& repeat_line() {
    lines.push_back(lines.back());
    return *this;
  }

  [[nodiscard]] const Position& get_position() const { return position_; }

  [[nodiscard]] std::string format_recording(
      RecordingFormat recording_format = RecordingFormat::kCurrent) const {
    std::string text;
    for (const RecordedLine& line : lines) text += format_line(line, recording_format) + '\n';
    return text;
  }

  // Sets `full_reset` on the last line, as a local game does.
  Recorder& mark_full_reset() {
    lines.back().fields = R"(, "full_reset": true)";
    return *this;
  }

  std::vector<RecordedLine> lines;
  std::string version = "0";
  std::string guid;

 private:
  [[nodiscard]] Position load_level_start(int level_index) const {
    return load_level(get_official_level_names(game_)[level_index]).with_rules(rules_);
  }

  void play(Action action) {
    const ArcAction arc_action = position_.to_arc(action);
    position_.apply(action);
    std::vector<Frame> frames = {position_.frame()};
    if (position_.outcome() == Outcome::kWon &&
        ++level_index_ < std::ssize(get_official_level_names(game_))) {
      position_ = load_level_start(level_index_);
      frames.push_back(position_.frame());
    }
    append_line(arc_action, frames);
  }

  Recorder& append_line(ArcAction action, std::vector<Frame> frames) {
    constexpr std::array kStates = {"NOT_FINISHED", "WIN", "GAME_OVER"};
    lines.push_back({action, level_index_, kStates[static_cast<int>(position_.outcome())],
                     std::move(frames), R"(, "full_reset": false)"});
    return *this;
  }

  // Formats the event for `line`, followed by an analysis event.
  [[nodiscard]] std::string format_event(const RecordedLine& line) const {
    constexpr std::array kDisplayNames = {"RESET", "UP", "DOWN", "LEFT", "RIGHT", "SPACE"};
    const auto [id, pixel] = line.action;
    const std::string prefix =
        std::format(R"({{"board": {}, "score": {}, "state": "{}", "type": )",
                    format_frame_json(line.frames.back()), line.levels_completed, line.state);
    const std::string event_fields =
        &line == lines.data()
            ? R"("initial", "action_display": "RESET")"
            : std::format(R"("action", "action_name": "{}", "action_display": "{}")",
                          id == kResetId ? "RESET" : std::format("ACTION{}", id),
                          pixel ? std::format("MOUSE(row={}, col={})", pixel->y, pixel->x)
                                : kDisplayNames.at(id));
    return prefix + event_fields + "}\n" + prefix +
           R"("analysis", "reward": NaN, "transcript": "a \" and a }"})";
  }

  [[nodiscard]] std::string format_line(const RecordedLine& line,
                                        RecordingFormat recording_format) const {
    if (recording_format == RecordingFormat::kEvents) return format_event(line);
    const auto [id, pixel] =
        recording_format == RecordingFormat::kActionsLost ? ArcAction{} : line.action;
    const std::string pixel_fields =
        pixel ? std::format(R"("x": {}, "y": {}, )", pixel->x, pixel->y) : "";
    const std::string name = recording_format == RecordingFormat::kOlder ? std::to_string(id)
                             : id == kResetId ? "\"RESET\""
                                              : std::format("\"ACTION{}\"", id);
    std::string fields = std::format(
        R"("action_input": {{"id": {}, "data": {{{}"game_id": "{}-{}"}}, "reasoning": {{"p": NaN}}}})",
        name, pixel_fields, game_, version);
    if (recording_format != RecordingFormat::kActionsOnly) {
      fields +=
          std::format(R"(, "state": "{}", "{}": {}, "guid": "{}"{})", line.state,
                      recording_format == RecordingFormat::kOlder ? "score" : "levels_completed",
                      line.levels_completed, guid, line.fields);
    }
    if (recording_format != RecordingFormat::kActionsOnly &&
        recording_format != RecordingFormat::kNoFrames) {
      std::vector<std::string> frames(line.frames.size());
      std::ranges::transform(line.frames, frames.begin(), format_frame_json);
      fields += std::format(R"(, "frame": [{}])", join_items(frames, ", "));
    }
    return std::format(R"({{"timestamp": "2026-04-01T00:00:00", "data": {{{}}}}})", fields);
  }

  std::string game_;
  RuleSet rules_;
  int level_index_ = 0;
  Position position_;
};

inline GradeOptions make_totals_options(const TrackerOptions& tracking = {}) {
  return {tracking, true, make_limited_options()};
}

inline Report grade_text(std::string_view text,
                         const GradeOptions& options = make_totals_options()) {
  const TemporaryDirectory directory;
  return grade(directory.write("run.jsonl", text), options);
}

inline std::string get_grading_error(std::string_view text) {
  try {
    grade_text(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

// Such as "1:won:15:0 2:open:3:1": each level's number, result, actions and resets.
inline std::string format_level_totals(const Report& report) {
  std::vector<std::string> levels;
  levels.reserve(report.levels.size());
  for (const GradedLevel& level : report.levels) {
    levels.push_back(std::format("{}:{}:{}:{}", level.number, level.won ? "won" : "open",
                                 level.actions, level.resets));
  }
  return join_items(levels, " ");
}

}  // namespace arcsolve::testing
