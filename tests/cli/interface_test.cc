// Exit statuses and JSON fields, as scripts depend on them.
#include "solver/core/files.h"
#include "tests/cli/command_helpers.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

TEST_CASE("levels lists the built-in levels, and show prints each as a level file") {
  const std::vector<Json> levels = run_for_json_lines({"levels"});
  REQUIRE(levels.size() == 15);
  const TemporaryDirectory directory;
  for (const Json& level : levels) {
    const std::string name = level.at("level");
    const std::string file =
        directory.write("copy.toml", run_arcsolve({"show", name, "--toml"}).out);
    CHECK(run_for_json({"show", file}) == run_for_json({"show", name}));
  }
}

TEST_CASE("generate depends on its seed alone") {
  const TemporaryDirectory directory;
  for (const std::string game : {"wa30", "m0r0"}) {
    const std::string level = run_arcsolve({"generate", game, "--seed", "7"}).out;
    CHECK(level == run_arcsolve({"generate", game, "--seed", "7"}).out);
    CHECK(run_for_json({"show", directory.write("level.toml", level)}).at("map") !=
          run_for_json({"generate", game, "--seed", "8"}).at("map"));
  }
}

TEST_CASE("solve gives a plan that replay wins, in words and in ARC's actions") {
  for (const std::string algorithm : {"auto", "bfs", "astar"}) {
    const Json solution = run_for_json({"solve", "m0r0-4", "--algorithm", algorithm});
    CHECK(solution.at("level") == "m0r0-4");
    CHECK(solution.at("rules") == "official");
    CHECK(solution.at("status") == "optimal");
    CHECK(solution.at("length") == 11);
    CHECK(solution.at("lower_bound") == 11);
    for (const char* field : {"stored", "expanded", "seconds", "peak_bytes"}) {
      CHECK(solution.at("stats").at(field) > 0);
    }
    const Json replay = run_for_json({"replay", "m0r0-4", "--actions", format_plan(solution)});
    CHECK(replay.at("outcome") == "won");
    CHECK(replay.at("used") == 11);
    CHECK(replay.at("states").size() == 11);

    std::string arc_actions_text;
    for (const Json& action : solution.at("arc_actions")) {
      const int id = action.at("id");
      arc_actions_text += id == 6
                              ? std::format("pixel:{},{} ", action.at("data").at("x").get<int>(),
                                            action.at("data").at("y").get<int>())
                              : std::format("ACTION{} ", id);
    }
    CHECK(run_for_json({"replay", "m0r0-4", "--actions", arc_actions_text}) == replay);
  }
}

TEST_CASE("replay reports play, a loss and frames") {
  const Json playing = run_for_json({"replay", "wa30-1", "--actions", "up L ACTION5", "--frames"});
  CHECK(playing.at("outcome") == "playing");
  REQUIRE(playing.at("frames").size() == 3);
  CHECK(playing["frames"][2].size() == 64);
  CHECK(playing["frames"][2][63].size() == 64);
  CHECK(playing.at("states")[1].at("facing") == "left");
  CHECK(run_for_json({"replay", "wa30-1", "--actions", "up up", "--budget", "2"}).at("outcome") ==
        "lost");
}

TEST_CASE("the rule set changes the answer") {
  const Json official = run_for_json({"solve", get_example_path("fence")}, 1);
  CHECK(official.at("status") == "unwinnable");
  CHECK(official.at("length").is_null());
  const Json model = run_for_json({"solve", get_example_path("fence"), "--rules", "model"});
  CHECK(model.at("rules") == "model");
  CHECK(model.at("status") == "optimal");
}

TEST_CASE("--after consumes the budget that --budget sets") {
  const auto run_solve = [](const char* budget, int expected_status) {
    return run_for_json({"solve", "m0r0-4", "--after", "act act", "--budget", budget},
                        expected_status);
  };
  CHECK(run_solve("13", 0).at("length") == 11);
  CHECK(run_solve("12", 1).at("status") == "unwinnable");
  CHECK(run_solve("none", 0).at("length") == 11);
  const std::string first_action = run_for_json({"solve", "m0r0-4"}).at("actions")[0];
  CHECK(run_for_json({"solve", "m0r0-4", "--after", first_action}).at("length") == 10);
}

TEST_CASE("prove answers yes, no and with a scope") {
  const Json unbounded = run_for_json({"prove", get_example_path("stuck")});
  CHECK(unbounded.at("status") == "unwinnable");
  CHECK(unbounded.at("scope") == "ever");
  CHECK(!unbounded.at("reason").get<std::string>().empty());
  CHECK(run_for_json({"prove", get_example_path("opened")}, 1).at("status") == "winnable");
  CHECK(run_for_json({"prove", "m0r0-4", "--within", "10"}).at("scope") == 10);
  CHECK(run_for_json({"prove", "m0r0-4", "--within", "11"}, 1).at("status") == "winnable");
}

TEST_CASE("check accepts a true claim, and refutes a false one") {
  const Json valid =
      run_for_json({"check", get_example_path("stuck"), "--invariant", "mirror-key"});
  CHECK(valid.at("status") == "valid");
  CHECK(contains(valid.at("claim").get<std::string>(), "never"));
  const Json invalid =
      run_for_json({"check", get_example_path("fence"), "--invariant", "player.col < 1"}, 1);
  CHECK(invalid.at("status") == "invalid");
  CHECK(invalid.at("counterexample").at("action") == "right");

  const TemporaryDirectory directory;
  const std::string file = directory / "proof.cert";
  run_for_json({"solve", "m0r0-4", "--certificate", file});
  CHECK(run_for_json({"check", "m0r0-4", "--certificate", file}).at("status") == "valid");
  CHECK(run_for_json({"check", "m0r0-2", "--certificate", file}, 1).at("status") == "invalid");
  const std::string bytes = read_file(file, 1 << 24);
  const std::string truncated = directory.write("cut.cert", bytes.substr(0, bytes.size() / 2));
  check_input_error({"check", "m0r0-4", "--certificate", truncated}, "cut.cert");
}

TEST_CASE("reaching a resource limit gives the status unknown") {
  for (const auto& [option, value] :
       {std::pair("--time-limit", "0.05"), {"--memory-limit", "8M"}}) {
    const Json solution = run_for_json({"solve", "wa30-9", "--algorithm", "bfs", option, value}, 3);
    CHECK(solution.at("status") == "unknown");
    CHECK(solution.at("lower_bound") <= 57);
  }
  const Json proof = run_for_json({"prove", "wa30-9", "--within", "50", "--time-limit", "0.05"}, 3);
  CHECK(proof.at("status") == "unknown");
}

TEST_CASE("Ctrl-C ends a search with the incumbent, and skips the later inputs") {
  // The first line on stderr shows that the signal handler is installed. Without one, `timeout`
  // ends the run.
  const TemporaryDirectory directory;
  const CommandResult result = run_program({"timeout", "-s", "KILL", "60", "bash", "-c",
                                            R"(
      set -m
      "$0" solve m0r0-1 wa30-9 m0r0-2 --json --time-limit 0 --memory-limit 1G >"$1" 2>"$1.err" &
      until [ -s "$1.err" ] || ! kill -0 $!; do sleep 0.02; done
      kill -INT $!
      wait $!)",
                                            ARCSOLVE_COMMAND, directory / "out"});
  CHECK(result.status == 3);
  const std::vector<Json> lines = parse_json_lines(read_file(directory / "out", 1 << 20));
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].at("status") == "optimal");
  CHECK(contains(lines[1].at("reason").get<std::string>(), "interrupt"));
  CHECK(lines[1].at("lower_bound") >= 1);
  if (lines[1].at("status") != "unknown") {
    CHECK(run_for_json({"replay", "wa30-9", "--actions", format_plan(lines[1])}).at("outcome") ==
          "won");
  }
}

TEST_CASE("several inputs give a line each, and the first of 2, 3, 1, 0") {
  const std::string solvable = get_example_path("opened");
  const std::string unsolvable = get_example_path("stuck");
  const auto count_output_lines = [](StringList inputs, int expected_status) {
    inputs.insert(inputs.begin(), {"solve", "--algorithm", "bfs", "--memory-limit", "8M"});
    return run_for_json_lines(inputs, expected_status).size();
  };
  CHECK(count_output_lines({solvable, solvable}, 0) == 2);
  CHECK(count_output_lines({unsolvable, solvable}, 1) == 2);
  CHECK(count_output_lines({"wa30-9", unsolvable, solvable}, 3) == 3);
  CHECK(count_output_lines({"missing.toml", "wa30-9", unsolvable, solvable}, 2) == 3);
  CHECK(run_for_json_lines({"solve", "m0r0", "--budget", "1"}, 1).size() == 6);
  CHECK(run_for_json_lines({"solve", "all", "--budget", "1"}, 1).size() == 15);
}

TEST_CASE("with several inputs an output path is a directory, where no file replaces another") {
  const TemporaryDirectory directory;
  const std::string same_stem_level =
      directory.write("opened.toml", "game = 'm0r0'\nmap = 'A...B'");
  const std::string certificate_directory = directory / "new/proofs";
  run_for_json_lines({"solve", get_example_path("opened"), same_stem_level, "m0r0-1",
                      "--certificate", certificate_directory});
  const auto get_hashed_name = [](const std::string& level) {
    return "opened-" + format_short_hash(resolve_path(level).string());
  };
  for (const auto& [level, name] :
       {std::pair<std::string, std::string>(get_example_path("opened"),
                                            get_hashed_name(get_example_path("opened"))),
        {same_stem_level, get_hashed_name(same_stem_level)},
        {"m0r0-1", "m0r0-1"}}) {
    const std::string file = std::format("{}/{}.cert", certificate_directory, name);
    CHECK(run_for_json({"check", level, "--certificate", file}).at("status") == "valid");
  }
  check_input_error({"solve", same_stem_level, "--certificate", same_stem_level}, "overwrite");
  check_input_error({"solve", "m0r0-1", "m0r0-2", "--certificate", same_stem_level}, "directory");
  CHECK(run_for_json({"solve", same_stem_level}).at("length") == 2);
}

TEST_CASE("invalid input is rejected with its cause") {
  const TemporaryDirectory directory;
  const auto write_level = [&](std::string_view map) {
    return directory.write("bad.toml", std::format("game = 'wa30'\nmap = '''\n{}\n'''", map));
  };
  check_input_error({"solve", write_level("PDH\n..")}, "bad.toml");
  check_input_error({"solve", write_level("PD?H")}, "?");
  check_input_error({"solve", write_level(".DH")}, "player");
  check_input_error({"solve", write_level("PDH" + std::string(14, '.'))}, "16");
  check_input_error({"solve", directory / "missing.toml"}, "missing.toml");
  check_input_error({}, "arcsolve [OPTIONS] [SUBCOMMAND]");
  check_input_error({"solve", "m0r0-1", "--colour"}, "--colour");
  check_input_error({"solv"}, "solv");
  check_input_error({"solve"}, "LEVEL");
  check_input_error({"show", "wa30-1", "wa30-2"}, "wa30-2");
  check_input_error({"generate", "chess"}, "chess");
  check_input_error({"replay", "wa30-1"}, "--actions");
  check_input_error({"replay", "wa30-1", "--actions", "up jump"}, "jump");
  check_input_error({"replay", "m0r0-1", "--actions", "click:99,0"}, "click:99,0");
  check_input_error({"solve", get_example_path("opened"), "--after", "right"}, "won");
  check_input_error({"prove", "m0r0-1", "--within", "-1"}, "--within");
  check_input_error({"check", "m0r0-1"}, "--certificate");
  check_input_error({"check", "m0r0-1", "--invariant", "direct.row <"}, "invariant");
  check_input_error({"bench", "--levels", "m0r0-1,m0r0-7"}, "m0r0-7");
  for (const auto& [option, value] : {std::pair("--algorithm", "dfs"),
                                      {"--heuristic", "psychic"},
                                      {"--rules", "mine"},
                                      {"--budget", "0"},
                                      {"--budget", "10001"},
                                      {"--threads", "two"},
                                      {"--time-limit", "nan"},
                                      {"--time-limit", "-1"},
                                      {"--memory-limit", "12 parsecs"},
                                      {"--memory-limit", "G"},
                                      {"--seed", "1.5"}}) {
    check_input_error({"solve", "m0r0-1", option, value}, value);
  }
}

TEST_CASE("bench reports each thread count, and the machine's peak rates for uninformed search") {
  const std::vector<Json> runs = run_for_json_lines(
      {"bench", "--levels", "m0r0-6", "--algorithm", "bfs", "--threads", "2", "--time-limit", "0"});
  REQUIRE(runs.size() == 2);
  for (int threads = 1; threads <= 2; ++threads) {
    const Json& run = runs[threads - 1];
    CHECK(run.at("threads") == threads);
    CHECK(run.at("length") == 38);
    CHECK(run.at("seconds_to_proof") == run.at("stats").at("seconds"));
    CHECK(run.at("bytes_per_state") >= 8);
    const Json& machine = run.at("machine");
    CHECK(machine.at("ceiling") < machine.at("probes_per_second"));
    CHECK(machine.at("ceiling") < machine.at("steps_per_second"));
    CHECK(machine.at("share").get<double>() * machine.at("ceiling").get<double>() ==
          doctest::Approx(run.at("states_per_second").get<double>()));
  }
}

#if defined(__x86_64__)
bool has_emulator() { return run_program({"sh", "-c", "command -v qemu-x86_64"}).status == 0; }

TEST_CASE("a processor without AVX2 gives the same answers, and certificates pass both ways" *
          doctest::skip(kIsSanitized || !has_emulator())) {
  const auto run_emulated = [](StringList arguments) {
    arguments.insert(arguments.begin(), {"qemu-x86_64", "-cpu", "Nehalem", ARCSOLVE_COMMAND});
    arguments.emplace_back("--json");
    const CommandResult result = run_program(arguments);
    INFO(result.err);
    REQUIRE(result.status == 0);
    return Json::parse(result.out);
  };
  const TemporaryDirectory directory;
  const std::string mole_level =
      directory.write("moles.toml", "game = 'wa30'\nmap = '''\nP.D..t\n.D.+.N\nh..HH.\n'''");
  const std::string emulated_certificate = directory / "old.cert";
  const std::string native_certificate = directory / "new.cert";
  for (const std::string& level : {mole_level, std::string("m0r0-4")}) {
    for (const std::string algorithm : {"auto", "bfs", "astar"}) {
      CHECK(run_emulated(
                {"solve", level, "--algorithm", algorithm, "--certificate", emulated_certificate})
                .at("length") == run_for_json({"solve", level, "--algorithm", algorithm,
                                               "--certificate", native_certificate})
                                     .at("length"));
      CHECK(run_emulated({"check", level, "--certificate", native_certificate}).at("status") ==
            "valid");
      CHECK(run_for_json({"check", level, "--certificate", emulated_certificate}).at("status") ==
            "valid");
    }
  }
}
#endif

}  // namespace
}  // namespace arcsolve::testing
