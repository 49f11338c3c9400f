#include "app/cli/output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <format>
#include <nlohmann/json.hpp>
#include <print>
#include <system_error>
#include <utility>
#include <vector>

#include "solver/core/abseil.h"

namespace arcsolve::cli {

std::string format_json(const nlohmann::ordered_json& json) {
  // The JSON library escapes only U+0000 to U+001F. Terminals also interpret DEL and the C1
  // controls, and some line readers split at U+2028 and U+2029.
  static const auto kEscapes = [] {
    std::vector<std::pair<std::string, std::string>> escapes = {
        {"\x7f", "\\u007f"}, {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}};
    for (int code_point = 0x80; code_point <= 0x9f; ++code_point) {
      escapes.emplace_back(std::string{'\xc2', static_cast<char>(code_point)},
                           std::format("\\u{:04x}", code_point));
    }
    return escapes;
  }();
  std::string text = json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  const bool is_printable_ascii = std::ranges::all_of(text, absl::ascii_isprint);
  return is_printable_ascii ? text : absl::StrReplaceAll(text, kEscapes);
}

void print_json(const nlohmann::ordered_json& json) {
  std::println("{}", format_json(json));
  flush_output();
}

void report_error(std::string_view message) noexcept {
  static_cast<void>(std::fflush(stdout));  // keeps the order if both streams share a file
  static_cast<void>(
      std::fprintf(stderr, "arcsolve: %.*s\n", static_cast<int>(message.size()), message.data()));
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the results");
  }
}

}  // namespace arcsolve::cli
