#include <algorithm>
#include <chrono>
#include <csignal>
#include <format>
#include <nlohmann/json.hpp>
#include <print>

#include "app/api/solve.h"
#include "app/cli/board_text.h"
#include "app/cli/common_options.h"
#include "app/cli/interrupts.h"
#include "app/cli/output.h"
#include "app/cli/play_advisor.h"
#include "app/cli/play_screen.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

// The maximum delay before the screen shows a search result or adapts to a resize.
constexpr std::chrono::milliseconds kRefreshInterval(50);

constexpr char to_control_code(char character) { return static_cast<char>(character & 0x1F); }
constexpr char kBackspace = 0x7F;

// The undo stack of actions and positions. Sends each new current position to the advisor.
class PlayHistory {
 public:
  PlayHistory(const Position& start, Advisor& advisor) : advisor_(advisor), positions_{start} {}

  [[nodiscard]] const Position& get_position() const { return positions_.back(); }
  [[nodiscard]] const std::vector<Action>& get_actions() const { return actions_; }
  [[nodiscard]] bool is_hint_visible() const { return is_hint_visible_; }

  void apply_action(Action action) {
    if (get_position().outcome() != Outcome::kPlaying) return;
    positions_.push_back(get_position().after({&action, 1}));
    actions_.push_back(action);
    handle_position_change();
  }

  void undo_actions(std::size_t count) {
    if (actions_.empty()) return;
    actions_.resize(actions_.size() - count);
    positions_.erase(positions_.end() - static_cast<std::ptrdiff_t>(count), positions_.end());
    handle_position_change();
  }

  void toggle_hint() { is_hint_visible_ = !is_hint_visible_; }

 private:
  void handle_position_change() {
    advisor_.set_position(get_position());
    is_hint_visible_ = false;
  }

  Advisor& advisor_;
  std::vector<Position> positions_;
  std::vector<Action> actions_;
  bool is_hint_visible_ = false;
};

std::optional<Action> decode_action_key(const Position& position, char character) {
  constexpr std::string_view kDirectionKeys = "wsad";  // in the order of Direction
  if (const std::size_t arrow = kDirectionKeys.find(character); arrow < kDirectionKeys.size()) {
    return Action::arrow(static_cast<Direction>(arrow));
  }
  if (character == ' ' || character == '\r')
    return decode_action(position, encode_action(position, Action::act()));
  if (character == '0') return decode_action(position, kDeselectCode);
  if (character >= '1' && character <= '9')
    return decode_action(position, kFirstMarkCode + character - '1');
  return std::nullopt;
}

// Returns the exit status if the key ends the game.
std::optional<ExitStatus> handle_key(char key, Terminal& terminal, PlayHistory& history) {
  const char character = absl::ascii_tolower(key);
  switch (character) {
    case 'q':
    case to_control_code('d'):
      return kYes;
    case to_control_code('c'):
      return kUndecided;
    case to_control_code('z'):
      terminal.suspend();
      break;
    case 'u':
    case to_control_code('h'):
    case kBackspace:
      history.undo_actions(1);
      break;
    case 'r':
      history.undo_actions(history.get_actions().size());
      break;
    case 'h':
    case '?':
      history.toggle_hint();
      break;
    default:
      if (const auto action = decode_action_key(history.get_position(), character))
        history.apply_action(*action);
  }
  return std::nullopt;
}

ExitStatus run_input_loop(PlayHistory& history, Advisor& advisor) {
  const bool has_clicks = history.get_position().traits().has_clicks;
  catch_interrupts({SIGHUP, SIGQUIT});  // by default they would leave the terminal in raw mode
  Terminal terminal(has_clicks);
  KeyDecoder decoder;
  while (!was_interrupted()) {
    terminal.show_lines(render_play_screen(terminal, history.get_position(), advisor.get_advice(),
                                           history.is_hint_visible()));
    const std::optional<std::string> bytes = terminal.read(kRefreshInterval);
    if (!bytes) break;
    for (const char byte : *bytes) {
      const std::optional<Key> key = decoder.decode_byte(byte);
      if (!key) continue;
      if (const auto* const direction = std::get_if<Direction>(&*key)) {
        history.apply_action(Action::arrow(*direction));
      } else if (const auto* const click = std::get_if<Click>(&*key)) {
        const std::optional<Cell> cell =
            find_clicked_cell(terminal, history.get_position(), *click);
        if (cell && has_clicks) history.apply_action(Action::click(*cell));
      } else if (const auto status = handle_key(std::get<char>(*key), terminal, history)) {
        return *status;
      }
    }
  }
  return kUndecided;
}

class PlayCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    level_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    const Position start = level_.load_position(input_);
    const SearchOptions options = search_.make_options(start.name());
    // Validates the heuristic now, because a search would reject it only after the game starts.
    if (const auto names = get_heuristic_names(start.game());
        !std::ranges::contains(names, options.heuristic)) {
      throw InputError(std::format("--heuristic: {} is none of {}",
                                   quote_truncated(options.heuristic), join_items(names, ", ")));
    }
    Advisor advisor(start, options);
    PlayHistory history(start, advisor);
    const ExitStatus status = run_input_loop(history, advisor);
    print_result(history);
    return status;
  }

 private:
  void print_result(const PlayHistory& history) const {
    const Position& end = history.get_position();
    if (json_) {
      auto words = nlohmann::ordered_json::array();
      for (const Action action : history.get_actions()) words.push_back(to_word(action));
      print_json({{"level", end.name()},
                  {"rules", to_string(end.rules())},
                  {"outcome", to_string(end.outcome())},
                  {"used", end.used()},
                  {"actions", std::move(words)}});
    } else {
      std::println("{}", format_outcome(end));
      if (!history.get_actions().empty()) std::println("{}", to_words(history.get_actions()));
    }
  }

  std::string input_;
  LevelOptions level_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kPlayRegistered = register_command(
    {110, "play", "Play a level in the terminal, with hints", std::make_unique<PlayCommand>()});

}  // namespace
}  // namespace arcsolve::cli
