#pragma once

#include <termios.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arcsolve::cli {

// Whether `descriptor` is a terminal, NO_COLOR is unset or empty, and TERM is not "dumb".
bool supports_colour(int descriptor);

// Switches the terminal to raw mode and the alternate screen. The destructor restores it.
// The screen goes to standard output or, if that is redirected, to standard error.
class Terminal {
 public:
  struct Size {
    int rows = 0;
    int cols = 0;

    bool operator==(const Size&) const = default;
  };

  // Throws InputError if there is no terminal.
  explicit Terminal(bool with_mouse);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  [[nodiscard]] bool has_colour() const { return supports_colour(output_descriptor_); }
  [[nodiscard]] Size size() const;

  // Redraws only the lines that changed. Clips `lines` to the window size.
  void show_lines(const std::vector<std::string>& lines);

  // Returns the available input, "" after `timeout`, or nullopt once the terminal has closed.
  // Ctrl-C and Ctrl-Z are read as bytes, and raise no signal.
  std::optional<std::string> read(std::chrono::milliseconds timeout);

  // Restores the terminal, sends SIGTSTP to the process group, and returns when the job resumes.
  void suspend();

 private:
  void enter_raw_mode();
  void restore_mode() const;
  void write(std::string_view bytes) const;

  int output_descriptor_;
  bool with_mouse_;
  termios saved_attributes_{};
  std::vector<std::string> displayed_lines_;
  Size displayed_size_;
};

}  // namespace arcsolve::cli
