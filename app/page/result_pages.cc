// The pages about one level: a replay, a solution, a proof and a checker's verdict.

#include <array>
#include <format>
#include <numeric>
#include <utility>
#include <vector>

#include "app/page/level_page.h"
#include "app/page/pages.h"
#include "games/constraint_text.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

using page::format_sentence;
using page::make_level_page;
using page::Page;
using page::Severity;

std::string format_unwinnable_status(int cost_bound) {
  return cost_bound >= kForever
             ? "Can never be won"
             : std::format("No win within {}", format_count(cost_bound, "action"));
}

bool has_no_highlights(const Highlights& highlights) {
  return highlights.region.empty() && highlights.witness_cells.empty();
}

// Returns the `solve` command with the constraints of `start`, quoted for a POSIX shell.
std::string format_solve_command(const Position& start) {
  const ConstraintOptions options = get_constraint_options(start);
  return "arcsolve solve" + (options.empty() ? "" : ' ' + format_constraint_arguments(options));
}

std::string format_proof_limitations(const Position& start, int cost_bound) {
  if (cost_bound >= kForever) {
    return start.get_constraints().empty()
               ? "Nothing. No budget, however large, allows a win."
               : "No budget, however large, allows a win that satisfies the constraints.";
  }
  if (cost_bound >= start.remaining()) {
    return "The level cannot be won on this budget. This proof does not cover a larger one.";
  }
  return std::format("A win in {} or more is not ruled out, and {}. `{}` looks for one.",
                     format_count(cost_bound + 1, "action"),
                     start.budget() ? std::format("the budget allows {}", start.remaining())
                                    : "there is no budget",
                     format_solve_command(start));
}

// Explains a claim of no win within `cost_bound` actions whose reason has no highlights.
void add_cost_bound_sections(Page& page, const Position& start, int cost_bound) {
  page.sections.push_back({"What that leaves open", {format_proof_limitations(start, cost_bound)}});
  if (!start.get_constraints().empty()) {
    page.sections.back().paragraphs.emplace_back(
        "A win of any length that violates the constraints is not ruled out.");
  }
  const page::ReachabilityMap& reachability = page.animations[0].reachability =
      page::compute_reachability_map(start, cost_bound);
  if (reachability.cells.empty()) return;
  page.sections.push_back(
      {"How far things can get",
       {std::format(
           "The tinted cells are all that anything can reach {}.{} Press a thing in the key to see "
           "only its own.",
           reachability.actions >= kForever
               ? "in any number of actions"
               : "within " + format_count(reachability.actions, "action"),
           reachability.actions < cost_bound ? " Beyond that there are too many states to draw."
                                             : "")}});
}

page::Section make_search_section(const Position& start, std::span<const std::uint64_t> layers) {
  return {
      "What was tried",
      {std::format(
          "A state is one arrangement of the board. The search played every action "
          "from the start, then from each new state, and so on: {} in all. It left "
          "out only repeats, {}and states that provably cannot win in time.",
          format_count(static_cast<long long>(std::reduce(layers.begin(), layers.end())), "state"),
          start.get_constraints().empty() ? "" : "actions that violate the constraints, ")}};
}

page::Section make_obligations_section(std::string_view failed_obligation) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kObligations = {
      {{"start", "The set has the starting state."},
       {"kept", "No action leads out of the set."},
       {"no-win", "No action wins from a state in the set."}}};
  page::Section section = {
      "Why this refutes it",
      {"The proof names a set of states: those where an invariant holds, or those that a "
       "certificate covers. It must meet three conditions, its obligations, in every well-formed "
       "state. That is any legal arrangement of the level's things, even one that no play "
       "reaches."},
      {{"Obligation", "Meaning", "Here"}}};
  for (const auto& [name, description] : kObligations) {
    section.table.push_back({std::format("`{}`", name), std::string(description),
                             name == failed_obligation ? "fails" : ""});
  }
  return section;
}

page::Animation make_counterexample_animation(const Counterexample& counterexample) {
  std::vector<Action> actions;
  if (counterexample.action) actions.push_back(*counterexample.action);
  // Obligations are independent of the budget.
  page::Animation animation = page::make_animation(
      counterexample.position.with_budget(std::nullopt), actions, "Counterexample");
  if (counterexample.obligation == "start") {
    animation.start_annotation = {"The starting state itself is not in the set.", Severity::kError};
    return animation;
  }
  animation.start_label = "a state in the set";
  animation.start_annotation = {
      "This need not be the level's start, or a state that play can reach."};
  for (page::Step& step : animation.steps) {
    animation.start_annotation.text +=
        std::format(" Step forward to play `{}` from it.", step.action_label);
    step.annotations = {{step.after.outcome() == Outcome::kWon
                             ? "This action wins from a state in the set."
                             : "This action leads out of the set.",
                         Severity::kError}};
  }
  return animation;
}

}  // namespace

std::string render_replay_page(const Position& start, std::span<const Action> actions) {
  Page page = make_level_page("replay", start, actions, "Actions");
  const Position end = start.after(actions);
  const std::string used_actions = format_count(end.used(), "action");
  switch (end.outcome()) {
    case Outcome::kWon:
      page.status = {"Won", Severity::kSuccess};
      page.summary = std::format("The level is won after {}.", used_actions);
      break;
    case Outcome::kLost:
      page.status = {"Lost", Severity::kError};
      page.summary = std::format("The budget has run out after {}.", used_actions);
      break;
    case Outcome::kPlaying:
      page.status = {"Still playing"};
      page.summary = std::format("The level is neither won nor lost after {}.", used_actions);
  }
  return render_level_page(std::move(page), start);
}

std::string render_solution_page(const Position& start, const Solution& solution,
                                 std::span<const std::string> notes) {
  Page page = make_level_page("solve", start, solution.actions, "Plan", solution.highlights);
  const std::string length = format_count(std::ssize(solution.actions), "action");
  const std::string bound = format_count(solution.lower_bound, "action");
  switch (solution.status) {
    case SolveStatus::kOptimal:
      page.status = {"Optimal", Severity::kSuccess};
      page.summary = std::format("This plan wins in {}, and no shorter one exists.", length);
      break;
    case SolveStatus::kBounded:
      page.status = {"Not proven shortest", Severity::kWarning};
      page.summary = std::format("This plan wins in {}. No win takes fewer than {}. {}", length,
                                 bound, format_sentence(solution.reason));
      break;
    case SolveStatus::kUnwinnable: {
      const int cost_bound = solution.lower_bound >= kForever ? kForever : start.remaining();
      page.status = {format_unwinnable_status(cost_bound), Severity::kError};
      page.summary = format_sentence(solution.reason);
      if (has_no_highlights(solution.highlights)) add_cost_bound_sections(page, start, cost_bound);
      break;
    }
    case SolveStatus::kUnknown:
      page.status = {"Undecided", Severity::kWarning};
      page.summary = std::format("No plan was found. No win takes fewer than {}. {}", bound,
                                 format_sentence(solution.reason));
  }
  for (const std::string& note : notes)
    page.notes.push_back({format_sentence(note), Severity::kWarning});
  if (solution.stats.stored > 0) {
    page.summary_fields.push_back({"States", group_digits(solution.stats.stored)});
  }
  add_time_field(page, solution.stats);
  return render_level_page(std::move(page), start);
}

std::string render_proof_page(const Position& start, const Proof& proof) {
  Page page = make_level_page("prove", start, proof.actions, "A win", proof.highlights);
  page.summary = format_sentence(proof.reason);
  page.layers = proof.layers;
  switch (proof.status) {
    case ProofStatus::kUnwinnable:
      page.status = {format_unwinnable_status(proof.scope), Severity::kError};
      // With a cost bound below the budget, the reason would only repeat the status.
      if (proof.scope < start.remaining()) {
        page.summary =
            std::format("Every way to play up to {} was ruled out. Longer plays were not.",
                        format_count(proof.scope, "action"));
      }
      break;
    case ProofStatus::kWinnable:
      page.status = {"Can be won", Severity::kSuccess};
      break;
    case ProofStatus::kUnknown:
      page.status = {"Undecided", Severity::kWarning};
  }
  if (!proof.layers.empty()) page.sections.push_back(make_search_section(start, proof.layers));
  if (proof.status != ProofStatus::kWinnable && has_no_highlights(proof.highlights)) {
    add_cost_bound_sections(page, start, proof.scope);
  }
  add_time_field(page, proof.stats);
  return render_level_page(std::move(page), start);
}

std::string render_verdict_page(const Position& start, const Verdict& verdict) {
  Page page = make_level_page("check", start, {}, "", verdict.highlights);
  const std::array<page::Annotation, 3> statuses = {{{"Valid", Severity::kSuccess},
                                                     {"Refuted", Severity::kError},
                                                     {"Undecided", Severity::kWarning}}};
  page.status = statuses[static_cast<int>(verdict.status)];
  page.summary = "Claim: " + verdict.claim;
  page.notes.push_back({format_sentence(verdict.reason), page.status.severity});
  if (const auto& counterexample = verdict.counterexample) {
    page.sections.push_back(make_obligations_section(counterexample->obligation));
    page.animations = {make_counterexample_animation(*counterexample)};
    page.animations[0].highlights = verdict.highlights;
  }
  return render_level_page(std::move(page), start);
}

}  // namespace arcsolve
