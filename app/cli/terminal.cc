#include "app/cli/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <format>

#include "solver/core/error.h"
#include "solver/core/machine.h"

namespace arcsolve::cli {
namespace {

// kEnterAlternateScreen also hides the cursor and disables line wrapping.
constexpr std::string_view kEnterAlternateScreen = "\033[?1049h\033[?25l\033[?7l";
constexpr std::string_view kLeaveAlternateScreen = "\033[?7h\033[?25h\033[?1049l";
constexpr std::string_view kEnableMouseReporting = "\033[?1000h\033[?1006h";
constexpr std::string_view kDisableMouseReporting = "\033[?1006l\033[?1000l";

bool supports_escape_sequences(int descriptor) {
  return isatty(descriptor) == 1 && get_environment_variable("TERM") != "dumb";
}

}  // namespace

bool supports_colour(int descriptor) {
  return supports_escape_sequences(descriptor) && get_environment_variable("NO_COLOR").empty();
}

Terminal::Terminal(bool with_mouse)
    : output_descriptor_(isatty(STDOUT_FILENO) == 1 ? STDOUT_FILENO : STDERR_FILENO),
      with_mouse_(with_mouse) {
  if (!supports_escape_sequences(output_descriptor_) ||
      tcgetattr(STDIN_FILENO, &saved_attributes_) != 0) {
    throw InputError("play needs a terminal; to play a list of actions, use replay --actions");
  }
  enter_raw_mode();
}

Terminal::~Terminal() { restore_mode(); }

void Terminal::enter_raw_mode() {
  termios raw = saved_attributes_;
  cfmakeraw(&raw);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
  write(kEnterAlternateScreen);
  if (with_mouse_) write(kEnableMouseReporting);
  displayed_lines_.clear();
}

void Terminal::restore_mode() const {
  if (with_mouse_) write(kDisableMouseReporting);
  write(kLeaveAlternateScreen);
  // TCSAFLUSH discards unread input, which the shell would otherwise receive.
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved_attributes_);
}

void Terminal::suspend() {
  restore_mode();
  kill(0, SIGTSTP);
  enter_raw_mode();
}

Terminal::Size Terminal::size() const {
  winsize window{};
  ioctl(output_descriptor_, TIOCGWINSZ, &window);
  // A serial line reports a size of 0.
  return window.ws_row > 0 ? Size{window.ws_row, window.ws_col} : Size{24, 80};
}

void Terminal::show_lines(const std::vector<std::string>& lines) {
  const Size current_size = size();
  if (current_size != displayed_size_) displayed_lines_.clear();
  std::string bytes = displayed_lines_.empty() ? "\033[2J" : "";
  const auto get_line = [](const std::vector<std::string>& screen_lines, int row) {
    return row < std::ssize(screen_lines) ? std::string_view(screen_lines[row]) : "";
  };
  for (int row = 0; row < current_size.rows; ++row) {
    if (get_line(lines, row) == get_line(displayed_lines_, row)) continue;
    bytes += std::format("\033[{};1H\033[K{}", row + 1, get_line(lines, row));
  }
  write(bytes);
  displayed_lines_ = lines;
  displayed_size_ = current_size;
}

std::optional<std::string> Terminal::read(std::chrono::milliseconds timeout) {
  pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
  if (poll(&keyboard, 1, static_cast<int>(timeout.count())) <= 0) return "";
  std::array<char, 256> bytes;
  const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  return count > 0 ? std::optional(std::string(bytes.data(), count)) : std::nullopt;
}

void Terminal::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(output_descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return;  // the terminal has closed, which read() reports
    if (count > 0) bytes.remove_prefix(count);
  }
}

}  // namespace arcsolve::cli
