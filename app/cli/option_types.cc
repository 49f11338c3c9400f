#include "app/cli/option_types.h"

#include <format>
#include <utility>

#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {

std::int64_t parse_integer(const std::string& option_name, const std::string& text,
                           std::int64_t min, std::int64_t max) {
  std::int64_t value = 0;
  if (absl::SimpleAtoi(text, &value) && value >= min && value <= max) return value;
  throw InputError(std::format("{}: {} is not a whole number from {} to {}", option_name,
                               quote_truncated(text), min, max));
}

// CLI11 parses only the unit suffix, because it rejects a fractional number of units.
std::size_t parse_memory_size(const std::string& option_name, const std::string& text) {
  const std::size_t number_length = text.find_last_of("0123456789") + 1;
  std::string unit_bytes = '1' + text.substr(number_length);
  try {
    CLI::AsSizeValue(false)(unit_bytes);
  } catch (const CLI::Error&) {
    unit_bytes = "0";
  }
  if (double unit_count = 0; absl::SimpleAtod(text.substr(0, number_length), &unit_count)) {
    const double bytes = unit_count * std::stod(unit_bytes);
    if (bytes >= 1 << 20 && bytes < 1e18) return static_cast<std::size_t>(bytes);
  }
  throw InputError(std::format("{}: {} is not a size of at least 1M, such as 512M or 4G",
                               option_name, quote_truncated(text)));
}

double parse_seconds(const std::string& option_name, const std::string& text) {
  constexpr int kMaxSeconds = 1'000'000'000;
  double seconds = 0;
  if (absl::SimpleAtod(text, &seconds) && seconds >= 0 && seconds <= kMaxSeconds) return seconds;
  throw InputError(std::format("{}: {} is not a number of seconds from 0 to {}", option_name,
                               quote_truncated(text), kMaxSeconds));
}

std::string resolve_input_path(const std::string& path) {
  static bool stdin_used = false;
  if (path != "-") return path;
  if (std::exchange(stdin_used, true)) throw InputError("only one input can be -");
  return "/dev/stdin";
}

CLI::Option* add_text_option(CLI::App& parser, const std::string& name,
                             std::optional<std::string>& text, const std::string& type_name,
                             const std::string& help) {
  return add_parsed_option(parser, name, text, std::identity(), type_name, help);
}

// CLI11's own vector options would split a value in brackets, such as a JSON list.
void add_repeatable_option(CLI::App& parser, const std::string& name,
                           std::vector<std::string>& values, const std::string& type_name,
                           const std::string& help) {
  const auto assign = [&values](const CLI::results_t& results) {
    values = results;
    return true;
  };
  parser.add_option(name, assign, help)->type_name(type_name)->take_all();
}

CLI::Option* add_path_option(CLI::App& parser, const std::string& name,
                             std::optional<std::string>& path, const std::string& type_name,
                             const std::string& help) {
  return add_text_option(parser, name, path, type_name, help)
      ->each([name](const std::string& text) {
        if (text.empty()) throw InputError(name + ": the path is empty");
      });
}

void add_input_argument(CLI::App& parser, const std::string& name, std::string& input) {
  parser.add_option(name, input)->required()->type_name("")->transform(resolve_input_path);
}

void add_input_arguments(CLI::App& parser, const std::string& name,
                         std::vector<std::string>& inputs) {
  parser.add_option(name, inputs)->required()->type_name("")->transform(resolve_input_path);
}

void add_json_flag(CLI::App& parser, bool& json) {
  parser.add_flag("--json", json, "Print one line of JSON for each input");
}

}  // namespace arcsolve::cli
