// End-to-end tests of `arcsolve lean`.
#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "solver/core/files.h"
#include "tests/lean/run_lean.h"

namespace arcsolve::testing {
namespace {

std::string get_example_path(const std::string& name) {
  return ARCSOLVE_SOURCE_DIR "/examples/" + name + ".toml";
}

class LeanCommandFixture {
 public:
  [[nodiscard]] std::string get_output_path() const { return directory_ / "Out.lean"; }

  [[nodiscard]] std::string write_level(const Position& position) const {
    return directory_.write("level.toml", position.to_level_toml());
  }

  // Runs `solve` or `prove` with `arguments`, and returns the certificate's path.
  [[nodiscard]] std::string write_certificate(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(),
                     {"--threads", "1", "--certificate", directory_ / "proof.cert"});
    REQUIRE(run_arcsolve(arguments).status <= 1);
    return arguments.back();
  }

  [[nodiscard]] CommandResult run_lean_command(std::vector<std::string> arguments) const {
    std::filesystem::remove(get_output_path());
    arguments.insert(arguments.begin(), {"lean", "--threads", "1", "--output", get_output_path()});
    return run_arcsolve(arguments);
  }

  [[nodiscard]] std::string generate_lean_source(std::vector<std::string> arguments) const {
    const CommandResult result = run_lean_command(std::move(arguments));
    REQUIRE_MESSAGE(result.status == 0, result.out, result.err);
    const std::string text = read_file(get_output_path(), 1 << 24);
    for (const char* word : {"sorry", "native_decide", "\naxiom", "\nimport"}) {
      CHECK_FALSE(contains(text, word));
    }
    return text;
  }

  void check_no_file(std::vector<std::string> arguments, int expected_status,
                     std::string_view expected_message) const {
    const CommandResult result = run_lean_command(std::move(arguments));
    INFO(result.out, result.err);
    CHECK(result.status == expected_status);
    CHECK(contains(result.out + result.err, expected_message));
    CHECK_FALSE(std::filesystem::exists(get_output_path()));
  }

 private:
  TemporaryDirectory directory_;
};

TEST_CASE_FIXTURE(LeanCommandFixture, "Lean accepts plans" * doctest::skip(!has_lean())) {
  for (const std::string& name : {get_example_path("opened"), std::string("wa30-7")}) {
    check_accepted(generate_lean_source({name}), {"plan_wins", "winnable", "not_unsolvable"});
  }
  // From the middle of a game, with a mark selected.
  check_accepted(
      generate_lean_source({"m0r0-6", "--rules", "model", "--after", "up up click:9,6 left"}),
      {"plan_wins", "winnable", "not_unsolvable"});
}

TEST_CASE_FIXTURE(LeanCommandFixture,
                  "Lean accepts unwinnable levels" * doctest::skip(!has_lean())) {
  check_accepted(generate_lean_source({get_example_path("stuck"), "--invariant", "mirror-key"}),
                 {"key_holds", "unsolvable", "unwinnable"});
  check_accepted(generate_lean_source({get_example_path("fence"), "--invariant",
                                       "player.col < 2 && all(d in doughnuts: d.col < 3)"}),
                 {"invariant_holds", "unsolvable"});
  const std::string level = get_example_path("no-handover");
  check_accepted(
      generate_lean_source({level, "--certificate", write_certificate({"prove", level})}),
      {"unsolvable"});
  check_accepted(generate_lean_source({"m0r0-1", "--budget", "5"}), {"unwinnable"});
}

TEST_CASE_FIXTURE(LeanCommandFixture, "Lean accepts optimality" * doctest::skip(!has_lean())) {
  for (const std::string& name : {get_example_path("opened"), std::string("m0r0-1")}) {
    const std::string text =
        generate_lean_source({name, "--certificate", write_certificate({"solve", name})});
    check_accepted(text, {"plan_wins", "winnable", "not_unsolvable", "optimal"});
    CHECK(contains(text, name == "m0r0-1" ? "game.Shortest start 15" : "game.Shortest start 1 "));
  }
}

TEST_CASE_FIXTURE(LeanCommandFixture, "the report names the file and its theorems") {
  const auto json =
      nlohmann::json::parse(run_lean_command({get_example_path("opened"), "--json"}).out);
  CHECK(json["status"] == "valid");
  CHECK(json["output"] == get_output_path());
  CHECK(json["theorems"]["winnable"] == "game.WinnableWithin start 150");
  CHECK(contains(generate_lean_source({"m0r0-1", "--certificate",
                                       write_certificate({"prove", "m0r0-1", "--within", "6"})}),
                 "unwinnable : ¬ game.WinnableWithin start"));
}

TEST_CASE_FIXTURE(LeanCommandFixture, "wrong evidence gives no file") {
  const std::string swap_level = write_level(make_level_from_map("m0r0", "A..B"));
  check_no_file({swap_level, "--invariant", "mirror-key"}, 1, "invalid");
  check_no_file({swap_level, "--actions", "right"}, 1, "does not win");
  const std::string proof = write_certificate({"prove", swap_level, "--rules", "model"});
  check_no_file({swap_level, "--certificate", proof}, 1, "'model'");
  CHECK(run_arcsolve({"lean", swap_level, "--certificate", proof, "--output", proof}).status == 2);
  std::filesystem::resize_file(proof, std::filesystem::file_size(proof) - 1);
  check_no_file({swap_level, "--rules", "model", "--certificate", proof}, 2, "proof.cert");
}

TEST_CASE_FIXTURE(LeanCommandFixture, "usage errors and large proofs are rejected") {
  check_no_file({"m0r0-1", "--invariant", "direct.row =="}, 2, "invariant");
  check_no_file({"m0r0-1", "--invariant", "true", "--actions", "up"}, 2, "excludes --actions");
  check_no_file({get_example_path("opened"), "--after", "right"}, 2, "already won");
  check_no_file({"m0r0-6", "--certificate", write_certificate({"solve", "m0r0-6"})}, 2,
                "scripts/verify");
  CHECK(run_arcsolve({"lean", "m0r0-1"}).status == 2);
}

}  // namespace
}  // namespace arcsolve::testing
