// Tests the command with existing files, pipes, MPI launchers and containers.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <format>

#include "solver/core/files.h"
#include "solver/core/machine.h"
#include "tests/cli/command_helpers.h"

namespace arcsolve::testing {
namespace {

namespace fs = std::filesystem;

std::string read_text_file(const std::string& path) { return read_file(path, 1 << 24); }

TEST_CASE("an output named - is the only data on standard output") {
  const TemporaryDirectory directory;
  const CommandResult result = run_shell_script(directory, "arcsolve solve m0r0-1 --html -");
  CHECK(result.status == 0);
  CHECK(result.out.starts_with("<!"));
  CHECK(result.err.starts_with("m0r0-1: optimal"));
  CHECK(!fs::exists(directory / "-"));
  CHECK(run_shell_script(directory, "arcsolve solve m0r0-1 --html new/ && test -f new/m0r0-1.html")
            .status == 0);
}

TEST_CASE("a usage error is reported before any search") {
  const TemporaryDirectory directory;
  REQUIRE(run_shell_script(directory, "arcsolve solve m0r0-1 --certificate c; echo '[[1]]' >a.json")
              .status == 0);
  for (const auto& [script, expected_message] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"arcsolve analyze m0r0-1", "no command 'analyze'"},
           {"arcsolve solve wa30-1 --after up up", "put quotes"},
           {"arcsolve solve m0r0-1 --html - --gif -", "-"},
           {"arcsolve show wa30", "such as wa30-1"},
           {"arcsolve show m0r0-1 --budget none --toml", "always has a budget"},
           {"arcsolve prove a.json", "read only by `solve`"},
           {"arcsolve prove m0r0-1 --always true --certificate c", "would be lost"}}) {
    const CommandResult result = run_shell_script(directory, script);
    INFO(std::string(script), ": ", result.err);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK(contains(result.err, expected_message));
  }
  CHECK(contains(run_shell_script(directory, "arcsolve check m0r0-1 --certificate c").out,
                 "15 actions"));
}

TEST_CASE("a stream named as a file is written at its current offset") {
  const TemporaryDirectory directory;
  for (const std::string script :
       {"echo x >log; arcsolve solve m0r0-1 --html /dev/stdout >>log",
        "{ echo x; arcsolve solve m0r0-1 --html /dev/stdout; } >log",
        "echo x >log; arcsolve solve m0r0-1 --html /dev/fd/3 3>>log >&3",
        "{ echo x; arcsolve solve m0r0-1 --html /dev/stdout; } | cat >log"}) {
    CAPTURE(script);
    CHECK(run_shell_script(directory, script).status == 0);
    const std::string log = read_text_file(directory / "log");
    CHECK(log.starts_with("x\nm0r0-1: optimal"));
    CHECK(contains(log, "</html>"));
  }
}

TEST_CASE("an output keeps its mode and its links") {
  const TemporaryDirectory directory;
  const std::string file = directory.write("private", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, mode);
  fs::create_directory(directory / "links");
  fs::create_symlink("../private", directory / "links/old");
  fs::create_symlink("second", directory / "links/first");
  fs::create_symlink("../new", directory / "links/second");
  for (const char* link : {"links/old", "links/first"}) {
    write_file(directory / link, "text");
    CHECK(fs::is_symlink(directory / link));
  }
  CHECK(read_text_file(file) == "text");
  CHECK(fs::status(file).permissions() == mode);
  CHECK(read_text_file(directory / "new") == "text");

  fs::create_symlink("loop", directory / "loop");
  CHECK_THROWS_AS(write_file(directory / "loop", ""), InputError);
  fs::permissions(file, fs::perms::owner_read);
  if (geteuid() != 0) CHECK_THROWS_AS(write_file(file, ""), InputError);
}

TEST_CASE("outputs may be in a new work directory, which still resumes") {
  const TemporaryDirectory directory;
  for (int run = 0; run < 2; ++run) {
    run_for_json({"solve", "m0r0-1", "--work-dir", directory / "a", "--certificate",
                  directory / "a/x.cert", "--html", directory / "a/x.html"});
    run_for_json({"check", "m0r0-1", "--certificate", directory / "a/x.cert"});
    run_for_json({"prove", get_example_path("stuck"), "--work-dir", directory / "b/c",
                  "--certificate", directory / "b/c/x.cert"});
    run_for_json({"check", get_example_path("stuck"), "--certificate", directory / "b/c/x.cert"});
  }
}

TEST_CASE("a signal ends a wait on a pipe") {
  const TemporaryDirectory directory;
  // Opening the write end returns once the command has opened the read end, so its signal handler
  // is installed.
  for (const char* blocking_command :
       {"solve fifo & exec 3>fifo; kill -INT", "grade fifo & exec 3>fifo; kill",
        "solve m0r0-1 --html fifo >out & until [ -s out ]; do sleep 0.01; done; kill"}) {
    CAPTURE(blocking_command);
    const int status =
        run_shell_script(directory,
                         std::format("set -m; rm -f fifo; mkfifo fifo; arcsolve {} $!; wait $!",
                                     blocking_command))
            .status;
    CHECK(status == 3);
  }
}

TEST_CASE("under a launcher, a command without the MPI module runs as a single process") {
  const TemporaryDirectory directory;
  fs::copy_file(ARCSOLVE_COMMAND, directory / "alone");
  for (const std::string options : {"", "--work-dir work"}) {
    const CommandResult result =
        run_shell_script(directory, "PMI_SIZE=4 ./alone solve m0r0-1 " + options);
    CHECK(result.status == 0);
    CHECK(contains(result.out, "optimal, 15"));
  }
}

bool has_mpi() {
  return fs::exists(fs::path(ARCSOLVE_COMMAND).replace_filename("arcsolve-mpi.so")) &&
         run_program({"sh", "-c", "command -v mpirun"}).status == 0;
}

TEST_CASE("under mpirun, every query gets its result" * doctest::skip(!has_mpi())) {
  const TemporaryDirectory directory;
  const auto run_for_lengths = [&](const std::string& tasks) {
    const CommandResult result = run_shell_script(
        directory,
        "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl "
        "self,vader "
        "--mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0 " +
            tasks);
    std::vector<int> lengths;
    for (const Json& line : parse_json_lines(result.out)) {
      lengths.push_back(line.at("length").is_null() ? 0 : line.at("length").get<int>());
    }
    std::ranges::sort(lengths);
    return lengths;
  };
  CHECK(run_for_lengths("-n 2 arcsolve solve m0r0-1 --json") == std::vector{15});
  CHECK(run_for_lengths("-n 1 arcsolve solve m0r0-1 --json : -n 1 true") == std::vector{15});
  CHECK(
      run_for_lengths("-n 2 sh -c 'arcsolve solve m0r0-1 --json; arcsolve solve m0r0-4 --json'") ==
      std::vector{11, 11, 15, 15});
  // The first process exits immediately with status 1, which must not terminate the second.
  CHECK(run_for_lengths("-n 1 arcsolve solve m0r0-1 --budget 2 --work-dir a --json : "
                        "-n 1 arcsolve solve m0r0-3 --work-dir b --json") == std::vector{0, 53});
  run_shell_script(
      directory,
      "mkdir 0 1; arcsolve show m0r0-1 --toml >0/level; arcsolve show m0r0-4 --toml >1/level");
  CHECK(run_for_lengths(
            "-n 2 sh -c 'cd $OMPI_COMM_WORLD_RANK; arcsolve solve level --work-dir w --json'") ==
        std::vector{11, 15});
}

TEST_CASE("usable memory accounts for a container's usage and memory.high") {
  const TemporaryDirectory root;
  const auto write_under_root = [&](const std::string& path, const std::string& text) {
    fs::create_directories(fs::path(root / path).parent_path());
    write_file(root / path, text);
  };
  const auto format_megabytes = [](std::size_t count) { return std::to_string(count << 20); };
  const auto get_usable_megabytes = [&] { return get_usable_memory(root / "") >> 20; };
  write_under_root("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 819200 kB\n");
  write_under_root("proc/self/cgroup", "0::/box/job\n");
  write_under_root("sys/fs/cgroup/box/job/memory.max", "max\n");
  CHECK(get_usable_megabytes() == 800);
  write_under_root("sys/fs/cgroup/box/memory.max", format_megabytes(600));
  write_under_root("sys/fs/cgroup/box/memory.current", format_megabytes(400));
  write_under_root("sys/fs/cgroup/box/memory.stat",
                   std::format("anon 1\ninactive_file {}\nactive_file {}\n", format_megabytes(70),
                               format_megabytes(30)));
  CHECK(get_usable_megabytes() == 300);
  write_under_root("sys/fs/cgroup/box/memory.high", format_megabytes(500));
  CHECK(get_usable_megabytes() == 200);
  write_under_root("sys/fs/cgroup/box/memory.high", format_megabytes(100));
  CHECK(get_usable_megabytes() == 16);

  write_under_root("proc/self/cgroup", "4:memory:/box\n");
  write_under_root("sys/fs/cgroup/memory/box/memory.limit_in_bytes", format_megabytes(600));
  write_under_root("sys/fs/cgroup/memory/box/memory.usage_in_bytes", format_megabytes(400));
  write_under_root("sys/fs/cgroup/memory/box/memory.stat",
                   std::format("inactive_file 0\ntotal_inactive_file {}\n", format_megabytes(50)));
  CHECK(get_usable_megabytes() == 250);
}

}  // namespace
}  // namespace arcsolve::testing
