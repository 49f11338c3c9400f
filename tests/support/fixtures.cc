#include "tests/support/fixtures.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "games/levels.h"
#include "solver/core/files.h"

namespace arcsolve::testing {

Position make_level_from_map(std::string_view game, std::string rows, std::string_view extra_toml,
                             RuleSet rules) {
  std::ranges::replace(rows, ' ', '\n');
  return parse_level(std::format("game = '{}'\n{}\nmap = '''\n{}\n'''\n", game, extra_toml, rows))
      .with_rules(rules);
}

bool has_shared_data() { return std::filesystem::exists(get_shared_path("conformance")); }

std::filesystem::path get_shared_path(std::string_view name) {
  return std::filesystem::path(ARCSOLVE_SOURCE_DIR).parent_path() / "shared" / name;
}

std::vector<nlohmann::json> read_json_lines(const std::filesystem::path& path) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) throw std::runtime_error("cannot read " + path.string());
  std::stringstream text;
  std::array<char, 1 << 16> buffer{};
  for (int byte_count = 0; (byte_count = gzread(file, buffer.data(), buffer.size())) > 0;) {
    text.write(buffer.data(), byte_count);
  }
  gzclose(file);
  std::vector<nlohmann::json> records;
  for (std::string line; std::getline(text, line);) records.push_back(nlohmann::json::parse(line));
  return records;
}

Position parse_record_level(const nlohmann::json& record) {
  return record.contains("level") ? load_level(record["level"])
                                  : parse_level(record["toml"].get<std::string>());
}

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "arcsolve-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

CommandResult run_program(const std::vector<std::string>& command) {
  const TemporaryDirectory directory;
  const std::string stdout_path = directory / "out";
  const std::string stderr_path = directory / "err";
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t file_actions;
  posix_spawn_file_actions_init(&file_actions);
  posix_spawn_file_actions_addopen(&file_actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&file_actions, STDOUT_FILENO, stdout_path.c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&file_actions, STDERR_FILENO, stderr_path.c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  pid_t child_pid = 0;
  const int error = posix_spawnp(&child_pid, argv[0], &file_actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&file_actions);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);

  int status = 0;
  waitpid(child_pid, &status, 0);
  constexpr std::size_t kMaxOutputBytes = std::size_t{1} << 30;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(stdout_path, kMaxOutputBytes), read_file(stderr_path, kMaxOutputBytes)};
}

CommandResult run_arcsolve(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ARCSOLVE_COMMAND);
  return run_program(arguments);
}

}  // namespace arcsolve::testing
