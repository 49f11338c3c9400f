// The types of option values, as CLI11 validators and converters. A bad value throws InputError.
#pragma once

#include <CLI/CLI.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace arcsolve::cli {

// Parses `text` as a decimal integer from `min` to `max`. `option_name` is for the error message.
std::int64_t parse_integer(const std::string& option_name, const std::string& text,
                           std::int64_t min, std::int64_t max);

// Parses a size in bytes of at least 1 MiB: "512M", "1.5 GiB", "2gb".
std::size_t parse_memory_size(const std::string& option_name, const std::string& text);

double parse_seconds(const std::string& option_name, const std::string& text);

// Maps "-" to /dev/stdin, for at most one input of the process, and returns other paths unchanged.
std::string resolve_input_path(const std::string& path);

// `Integer` may be a std::optional.
template <class Integer>
void add_integer_option(CLI::App& parser, const std::string& name, Integer& value, std::int64_t min,
                        std::int64_t max, const std::string& help) {
  // The transform removes leading zeros, which CLI11 would parse as an octal prefix.
  parser.add_option(name, value, help)->type_name("N")->transform([=](const std::string& text) {
    return std::to_string(parse_integer(name, text, min, max));
  });
}

// Assigns `parse(text)` to `value`. It also parses an empty string, for which CLI11's conversion
// would leave a std::optional empty.
template <class Value, class Parse>
CLI::Option* add_parsed_option(CLI::App& parser, const std::string& name, Value& value, Parse parse,
                               const std::string& type_name, const std::string& help) {
  const auto assign = [&value, parse](const std::string& text) { value = parse(text); };
  return parser.add_option_function<std::string>(name, assign, help)->type_name(type_name);
}

CLI::Option* add_text_option(CLI::App& parser, const std::string& name,
                             std::optional<std::string>& text, const std::string& type_name,
                             const std::string& help);

// Each occurrence takes one value, which is appended to `values` verbatim.
void add_repeatable_option(CLI::App& parser, const std::string& name,
                           std::vector<std::string>& values, const std::string& type_name,
                           const std::string& help);

// Rejects an empty path.
CLI::Option* add_path_option(CLI::App& parser, const std::string& name,
                             std::optional<std::string>& path, const std::string& type_name,
                             const std::string& help);

// Required positional arguments, with resolve_input_path() applied.
void add_input_argument(CLI::App& parser, const std::string& name, std::string& input);
void add_input_arguments(CLI::App& parser, const std::string& name,
                         std::vector<std::string>& inputs);

void add_json_flag(CLI::App& parser, bool& json);

}  // namespace arcsolve::cli
