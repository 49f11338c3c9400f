// Each kind of result as one HTML page that needs no other file and no network.
#pragma once

#include <span>
#include <string>

#include "app/api/prove.h"
#include "app/api/solve.h"
#include "app/grade/report.h"

namespace arcsolve {

std::string render_replay_page(const Position& start, std::span<const Action> actions);
// `notes` are sentences to show with the answer, such as what it assumes.
std::string render_solution_page(const Position& start, const Solution& solution,
                                 std::span<const std::string> notes = {});
std::string render_proof_page(const Position& start, const Proof& proof);
std::string render_verdict_page(const Position& start, const Verdict& verdict);
std::string render_report_page(const Report& report);

}  // namespace arcsolve
