#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "games/levels.h"
#include "solver/core/files.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {
namespace {

TEST_CASE("solve takes a frame, and reports its assumptions in text, in JSON and on the page") {
  const TemporaryDirectory directory;
  const std::string frame = directory.write(
      "frame.json", nlohmann::json(make_level_from_map("wa30", "PD..H").frame()).dump());
  const CommandResult text = run_arcsolve({"solve", frame, "--html", directory / "page.html"});
  CHECK(contains(text.out, "right act right right right act"));
  CHECK(contains(text.out, "Note: The frame does not show"));
  CHECK(contains(read_file(directory / "page.html", 1 << 20), "The frame does not show"));

  const auto json =
      nlohmann::json::parse(run_arcsolve({"solve", frame, "--after", "right", "--json"}).out);
  CHECK(json["length"] == 5);
  CHECK(!json["frame"]["assumptions"].empty());
  CHECK(
      nlohmann::json::parse(run_arcsolve({"solve", frame, "--budget", "3", "--json"}).out)["length"]
          .is_null());
}

TEST_CASE("solve recognises the frame of an official level, and rejects a file that is no frame") {
  const TemporaryDirectory directory;
  const std::string frame =
      directory.write("frame.json", nlohmann::json(load_level("m0r0-1").frame()).dump());
  const CommandResult result = run_arcsolve({"solve", directory.write("bad.json", "[1]"), frame});
  CHECK(result.status == 2);
  CHECK(contains(result.err, "bad.json"));
  CHECK(contains(result.out, "m0r0-1: optimal"));
}

}  // namespace
}  // namespace arcsolve::testing
