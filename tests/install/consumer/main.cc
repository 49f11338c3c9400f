// Uses a part of the library for each system library that it links.
#include <iostream>

#include "app/api/check.h"
#include "app/api/grade.h"
#include "app/api/solve.h"
#include "app/page/gif.h"
#include "games/levels.h"
#include "solver/core/files.h"

int main() {
  using namespace arcsolve;
  const Position level = parse_level("game = 'm0r0'\nmap = '.AGBgx'");
  SearchOptions options;
  options.certificate = "proof.cert";
  const Solution solution = solve(level, options);
  write_file("run.jsonl", R"({"data": {"game_id": "m0r0", "action_input": {"id": 1}}})");
  GradeOptions grading;
  grading.totals_only = true;
  std::cout << to_words(solution.actions) << ", "
            << to_string(check_certificate(level, "proof.cert").status) << ", "
            << encode_animation_gif(level, solution.actions).substr(0, 3) << ", "
            << grade("run.jsonl", grading).levels.at(0).actions << '\n';
}
