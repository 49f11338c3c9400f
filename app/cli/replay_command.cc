#include <nlohmann/json.hpp>
#include <print>

#include "app/cli/board_text.h"
#include "app/cli/common_options.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/page/gif.h"
#include "app/page/pages.h"
#include "games/action_list.h"
#include "solver/core/error.h"

namespace arcsolve::cli {
namespace {

// Prints `,"key":[...]` with one element for the position after each action.
void print_json_array(std::string_view key, Position position, std::span<const Action> actions,
                      absl::FunctionRef<std::string(const Position&)> format_element) {
  std::print(R"(,"{}":[)", key);
  std::string_view separator;
  for (const Action action : actions) {
    position.apply(action);
    std::print("{}{}", std::exchange(separator, ","), format_element(position));
  }
  std::print("]");
}

std::string format_frame_json(const Position& position) {
  std::string text = "[";
  for (const auto& row : position.frame()) {
    text += '[';
    for (const Colour colour : row) {
      if (colour >= 10) text += '1';
      text += static_cast<char>('0' + colour % 10);
      text += ',';
    }
    text.back() = ']';
    text += ',';
  }
  text.back() = ']';
  return text;
}

// The arrays are streamed, so memory does not grow with the number of actions.
void print_replay_json(const Position& start, std::span<const Action> actions, bool with_frames) {
  const Position end = start.after(actions);
  std::string summary = format_json({{"level", end.name()},
                                     {"rules", to_string(end.rules())},
                                     {"outcome", to_string(end.outcome())},
                                     {"used", end.used()}});
  summary.pop_back();  // the closing brace
  std::print("{}", summary);
  print_json_array("states", start, actions,
                   [](const Position& position) { return format_json(position.to_state_json()); });
  if (with_frames) print_json_array("frames", start, actions, format_frame_json);
  std::println("}}");
  flush_output();
}

class ReplayCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    actions_.add_to(parser, "--actions", "Such as \"up up act click:3,4\", a file, or -")
        ->required();
    parser.add_flag("--require-win", require_win_, "Exit with 1 unless the actions win");
    parser.add_flag("--frames", frames_, "Print JSON with the screen after each action");
    html_.add_to(parser);
    gif_.add_to(parser);
    level_.add_to(parser);
    add_json_flag(parser, json_);
  }

  ExitStatus run() override {
    const std::vector<std::string> names = expand_level_names(input_);
    const bool is_whole_game = names.size() > 1;
    if (is_whole_game && level_.after.is_set()) throw InputError("--after needs a single level");
    std::vector<Position> levels;
    levels.reserve(names.size());
    for (const std::string& name : names) levels.push_back(level_.load_position(name));
    const std::vector<std::vector<Action>> actions_by_level =
        is_whole_game ? parse_game_actions(levels, actions_.read_text(), actions_.get_source_name())
                      : std::vector(1, actions_.parse(levels[0]));
    PathGuard guard = level_.make_guard(names);
    actions_.register_input(guard);
    html_.resolve_paths(names, guard);
    gif_.resolve_paths(names, guard);
    for (std::size_t index = 0; index < actions_by_level.size(); ++index) {
      html_.write_output([&] { return render_replay_page(levels[index], actions_by_level[index]); },
                         index);
      gif_.write_output(
          [&] { return encode_animation_gif(levels[index], actions_by_level[index]); }, index);
      print_replay(levels[index], actions_by_level[index]);
    }
    const bool won = actions_by_level.size() == levels.size() &&
                     levels.back().after(actions_by_level.back()).outcome() == Outcome::kWon;
    return won || !require_win_ ? kYes : kNo;
  }

 private:
  void print_replay(const Position& start, std::span<const Action> actions) const {
    if (json_ || frames_) return print_replay_json(start, actions, frames_);
    const Position end = start.after(actions);
    std::print("{}\n{}", format_outcome(end), format_board(end));
  }

  std::string input_;
  ActionsOption actions_;
  bool require_win_ = false;
  bool frames_ = false;
  OutputOption html_ = make_html_option();
  OutputOption gif_ = make_gif_option();
  LevelOptions level_;
  bool json_ = false;
};

const bool kReplayRegistered =
    register_command({50, "replay", "Play a list of actions, on a level or through a whole game",
                      std::make_unique<ReplayCommand>()});

}  // namespace
}  // namespace arcsolve::cli
