// Results go to standard output, and everything else to standard error.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace arcsolve::cli {

// Returns `json` on one line, with invalid UTF-8 replaced and control characters escaped.
std::string format_json(const nlohmann::ordered_json& json);
void print_json(const nlohmann::ordered_json& json);
void report_error(std::string_view message) noexcept;

// Throws if the results could not be written.
void flush_output();

}  // namespace arcsolve::cli
