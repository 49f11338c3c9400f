// No command overwrites an input, another output or a stronger proof.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <format>
#include <map>

#include "solver/core/files.h"
#include "tests/cli/command_helpers.h"

namespace arcsolve::testing {
namespace {

using DirectoryContents = std::map<std::string, std::string>;

DirectoryContents read_directory(const std::string& directory) {
  DirectoryContents contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) contents[entry.path()] = read_file(entry, 1 << 24);
  }
  return contents;
}

class ShellFixture {
 protected:
  ShellFixture() {
    run_script(R"(mkdir a b
      arcsolve show m0r0-1 --toml >a/x.toml
      arcsolve show m0r0-2 --toml >b/x.toml
      echo '{"data": {"game_id": "m0r0", "action_input": {"id": 1}}}' >run.jsonl)");
  }

  CommandResult run_script(const std::string& script, int expected_status = 0) {
    CommandResult result = run_shell_script(directory_, script);
    INFO(script, "\n", result.out, result.err);
    CHECK(result.status == expected_status);
    return result;
  }

  // The script must fail with `expected_message` before it prints a result or changes a file.
  void check_rejected(const std::string& script, std::string_view expected_message) {
    const DirectoryContents before = read_directory(directory_ / "");
    const CommandResult result = run_script(script, 2);
    INFO(script, "\n", result.err);
    CHECK(contains(result.err, expected_message));
    CHECK(result.out.empty());
    CHECK(read_directory(directory_ / "") == before);
  }

  std::string get_claim(const std::string& check_arguments) {
    return Json::parse(run_script("arcsolve check --json " + check_arguments).out).at("claim");
  }

  TemporaryDirectory directory_;
};

TEST_CASE_FIXTURE(ShellFixture, "an output that is an input is rejected") {
  run_script(R"(arcsolve export a/x.toml --output env
    arcsolve solve m0r0-1 --certificate c
    echo up >actions.txt; ln a/x.toml hard; ln -s a/x.toml soft)");
  for (const char* arguments :
       {"grade run.jsonl --levels a/x.toml --html a/x.toml", "grade run.jsonl --html run.jsonl",
        "grade run.jsonl --levels env --html env/metadata.json",
        "grade run.jsonl --levels env --html env/exportedgame*.py",
        "check m0r0-1 --certificate c --html c", "lean m0r0-1 --certificate c --output ./c",
        "solve a/x.toml --html hard", "solve a/x.toml --gif soft", "solve - --html hard <soft",
        "analyse m0r0-1 --after actions.txt --html actions.txt",
        "replay m0r0-1 --actions actions.txt --gif actions.txt"}) {
    check_rejected(std::format("arcsolve {}", arguments), "would overwrite this input");
  }
}

TEST_CASE_FIXTURE(ShellFixture, "two outputs in one file are rejected") {
  run_script("arcsolve solve m0r0-1 --work-dir W; ln -s new dangling");
  for (const char* arguments :
       {"solve m0r0-1 --work-dir W --certificate W/manifest",
        "solve m0r0-1 --work-dir W --html W/round-9/x", "prove m0r0-1 --work-dir V --html V/lock",
        "solve m0r0-1 --certificate new --html dangling", "solve m0r0-1 --gif g --html a/../g",
        "grade run.jsonl --work-dir V --html V/x.oracle"}) {
    check_rejected(std::format("arcsolve {}", arguments), "would write the same file");
  }
}

TEST_CASE_FIXTURE(ShellFixture, "inputs with one stem keep separate files, in any order") {
  const std::string messages = run_script("arcsolve solve a/x.toml b/x.toml --certificate P").err;
  const DirectoryContents proofs = read_directory(directory_ / "P");
  REQUIRE(proofs.size() == 2);
  for (const auto& [path, bytes] : proofs) {
    CHECK(contains(messages, std::filesystem::path(path).filename().string()));
  }
  run_script("arcsolve solve b/x.toml a/x.toml --certificate P");
  run_script("arcsolve solve b/x.toml --certificate P");
  CHECK(read_directory(directory_ / "P") == proofs);

  run_script("arcsolve solve a/x.toml --certificate Q/; arcsolve solve b/x.toml --certificate Q/");
  CHECK(contains(get_claim("a/x.toml --certificate Q/x.cert"), "15 actions"));
  CHECK(contains(get_claim("b/x.toml --certificate Q/x-*.cert"), "23 actions"));

  run_script("cp a/x.toml x.2.toml; arcsolve solve a/x.toml b/x.toml x.2.toml --work-dir W");
  CHECK(run_script("ls W/*/manifest | wc -l").out == "3\n");
}

TEST_CASE_FIXTURE(ShellFixture, "a proof of a property is replaced only by a stronger one") {
  const std::string prove = "arcsolve prove wa30-3 --certificate c --always 'player.col < 8'";
  run_script(prove + " --within 2");
  CHECK(contains(get_claim("wa30-3 --certificate c"), "within 2"));
  run_script(prove);
  CHECK(contains(run_script(prove + " --within 2").err, "stronger"));
  CHECK_FALSE(contains(get_claim("wa30-3 --certificate c"), "within"));
  check_rejected("arcsolve prove wa30-3 --within 0 --certificate c", "would be lost");
  check_rejected("arcsolve prove wa30-3 --always true --certificate c", "would be lost");
}

TEST_CASE_FIXTURE(ShellFixture, "the certificate that is kept passes check under the new budget") {
  run_script("arcsolve solve m0r0-1 --certificate c");
  run_script("arcsolve prove m0r0-1 --budget 14 --certificate c");
  CHECK(contains(get_claim("m0r0-1 --budget 14 --certificate c"), "none fits the budget"));
  CHECK(contains(get_claim("m0r0-1 --certificate c"), "a shortest win takes 15"));

  run_script("arcsolve prove m0r0-1 --budget 14 --certificate d");
  run_script("arcsolve prove m0r0-1 --within 10 --certificate d");
  CHECK(contains(get_claim("m0r0-1 --certificate d"), "14 actions or fewer"));
  CHECK(contains(get_claim("m0r0-1 --budget 14 --certificate d"), "none fits the budget"));
}

TEST_CASE_FIXTURE(ShellFixture, "the result is printed if the certificate exceeds the disk space") {
  for (const auto& [arguments, expected_result] :
       {std::pair("solve m0r0-4", "optimal, 11 actions"),
        {"prove m0r0-4 --within 10", "unwinnable within 10"},
        {"prove m0r0-4 --within 4 --always true", "holds"}}) {
    // The pipes are not subject to the limit on file sizes.
    const CommandResult result = run_script(
        std::format("set -o pipefail; (ulimit -f 0; arcsolve {} --certificate c) 2>&1 | cat",
                    arguments),
        2);
    CHECK(result.out.find(expected_result) < result.out.find("c: cannot write it"));
    CHECK(contains(result.out, "c: cannot write it"));
    CHECK_FALSE(std::filesystem::exists(directory_ / "c"));
  }
}

TEST_CASE_FIXTURE(ShellFixture, "export replaces only an export of the same name") {
  run_script("arcsolve export a/x.toml --output env --name mine");
  const std::string first_source = run_script("ls env/*.py").out;
  check_rejected("arcsolve export b/x.toml --output env --name other", "holds the game 'mine-");
  run_script("arcsolve export b/x.toml --output env --name mine");
  CHECK(run_script("ls env/*.py | wc -l").out == "1\n");
  CHECK(run_script("ls env/*.py").out != first_source);  // the toolkit caches classes by path

  run_script("mkdir own; echo 'x = 1' >own/exportedgame.py");
  check_rejected("arcsolve export a/x.toml --output own", "did not write it");
  check_rejected("arcsolve export $(yes m0r0-1 | head -n 255) --output many", "at most 254");
}

TEST_CASE_FIXTURE(ShellFixture, "an export of the first format is graded and replaced") {
  run_script(std::format("cp -r '{}/tests/stored/export-1' env", ARCSOLVE_SOURCE_DIR));
  const Json report =
      Json::parse(run_script("arcsolve grade run.jsonl --levels env --totals --json").out);
  CHECK(report.at("levels").at(0).at("baseline") == 15);
  run_script("arcsolve export b/x.toml --output env");
  CHECK_FALSE(std::filesystem::exists(directory_ / "env/exportedgame.py"));
}

TEST_CASE_FIXTURE(ShellFixture, "control characters in a path are escaped in messages") {
  for (const char* script :
       {"for b in 150 14; do arcsolve solve m0r0-1 --budget $b --certificate $'c\\e[1m'; done",
        "arcsolve check m0r0-1 --certificate $'missing\\e'", "arcsolve grade $'missing\\e'",
        "echo >$'d\\e'; arcsolve check m0r0-1 --certificate $'d\\e'",
        "mkdir $'w\\e'; touch $'w\\e'/x; arcsolve solve m0r0-1 --work-dir $'w\\e'"}) {
    const std::string messages = run_shell_script(directory_, script).err;
    INFO(std::string(script), "\n", messages);
    CHECK(contains(messages, "\\u{1b}"));
    CHECK_FALSE(contains(messages, "\x1b"));
  }
}

TEST_CASE("a file opens once another process releases its lease") {
  const TemporaryDirectory directory;
  const std::string path = directory.write("leased", "text");
  std::array<int, 2> ready_pipe{};
  REQUIRE(pipe(ready_pipe.data()) == 0);
  const pid_t holder = fork();
  if (holder == 0) {
    // The default action for the SIGIO that open() triggers ends this process and its lease.
    const char leased = fcntl(open(path.c_str(), O_RDWR), F_SETLEASE, F_WRLCK) == 0 ? 1 : 0;
    if (write(ready_pipe[1], &leased, 1) == 1 && leased != 0) pause();
    _exit(0);
  }
  char leased = 0;
  REQUIRE(read(ready_pipe[0], &leased, 1) == 1);
  CHECK(leased == 1);
  CHECK_NOTHROW(OpenFile(path, O_RDONLY));
  kill(holder, SIGKILL);
  waitpid(holder, nullptr, 0);
}

}  // namespace
}  // namespace arcsolve::testing
