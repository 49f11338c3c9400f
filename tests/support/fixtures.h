// Levels, data and processes for tests.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"

namespace arcsolve::testing {

inline constexpr std::array kRuleSets = {RuleSet::kOfficial, RuleSet::kModel};
inline constexpr std::array<std::string_view, 2> kGames = {"wa30", "m0r0"};

// `rows` holds the map's rows, separated by spaces. `extra_toml` holds additional lines of TOML.
Position make_level_from_map(std::string_view game, std::string rows,
                             std::string_view extra_toml = "", RuleSet rules = RuleSet::kOfficial);

// The reference data is in the checkout's sibling directory shared/. Tests that need it use:
// TEST_CASE("..." * doctest::skip(!has_shared_data()))
bool has_shared_data();
std::filesystem::path get_shared_path(std::string_view name);

// Reads an uncompressed or gzip-compressed file.
std::vector<nlohmann::json> read_json_lines(const std::filesystem::path& path);

// The level of a conformance trace or puzzle.
Position parse_record_level(const nlohmann::json& record);

class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

  // Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

struct CommandResult {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs `command` without a shell. command[0] is looked up in PATH.
CommandResult run_program(const std::vector<std::string>& command);
CommandResult run_arcsolve(std::vector<std::string> arguments);

inline bool contains(std::string_view text, std::string_view substring) {
  return text.find(substring) != std::string_view::npos;
}

}  // namespace arcsolve::testing
