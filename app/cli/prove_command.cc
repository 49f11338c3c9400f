#include <format>
#include <nlohmann/json.hpp>
#include <print>

#include "app/api/prove.h"
#include "app/cli/certificate_option.h"
#include "app/cli/common_options.h"
#include "app/cli/constraint_options.h"
#include "app/cli/mpi_job.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/cli/work_option.h"
#include "app/page/analysis_pages.h"
#include "app/page/pages.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

std::string format_cost_bound(int cost_bound) {
  return cost_bound == kForever ? " on any budget"
                                : " within " + format_count(cost_bound, "action");
}

void print_proof(const Position& position, const Proof& proof, bool with_layers) {
  std::string status(to_string(proof.status));
  if (proof.status == ProofStatus::kUnwinnable) status += format_cost_bound(proof.scope);
  std::println("{}: {} ({} rules): {}", escape_control_characters(position.name()),
               append_constraints(status, position), to_string(position.rules()), proof.reason);
  if (!proof.actions.empty()) std::println("{}", to_words(proof.actions));
  if (!proof.invariant.empty()) std::println("Invariant: {}", proof.invariant);
  if (with_layers && !proof.layers.empty()) {
    std::println("States at each depth: {}", join_items(proof.layers, " "));
  }
}

class ProveCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    parser_ = &parser;
    add_input_argument(parser, "LEVEL", input_);
    add_integer_option(parser, "--within", within_, 0, kMaxBudget,
                       "Prove only that no win takes N actions or fewer");
    add_text_option(parser, "--always", always_, "EXPR",
                    "Prove instead that this holds in every reachable state");
    certificate_.add_to(parser);
    work_directory_.add_to(parser);
    html_.add_to(parser);
    level_.add_to(parser);
    constraints_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    if (always_ && work_directory_.is_set()) {
      throw InputError("--always searches in memory, and takes no --work-dir");
    }
    return run_job({*parser_, {input_}, level_.after.read_text(), work_directory_.is_set()},
                   search_.limits.values,
                   [&](Communicator* communicator) { return run_on_ranks(communicator); });
  }

 private:
  ExitStatus run_on_ranks(Communicator* communicator) {
    const Position position = constraints_.apply_to(level_.load_position(input_));
    SearchOptions options = search_.make_options(input_);
    PathGuard guard = level_.make_guard({input_});
    if (!always_) work_directory_.resolve_paths({&input_, 1}, communicator, guard);
    certificate_.resolve_paths({&input_, 1}, guard);
    html_.resolve_paths({&input_, 1}, guard);
    work_directory_.configure_search(0, options);
    options.certificate = certificate_.choose_path(position, 0);
    return always_ ? prove_property(position, options) : prove_unwinnable(position, options);
  }

  [[nodiscard]] ExitStatus prove_unwinnable(const Position& position,
                                            const SearchOptions& options) const {
    const Proof proof = run_despite_write_error([&] { return prove(position, options, within_); });
    if (json_) {
      print_json(to_json(position, proof));
    } else {
      print_proof(position, proof, within_.has_value());
    }
    html_.write_output([&] { return render_proof_page(position, proof); });
    if (proof.status == ProofStatus::kWinnable) return kNo;
    const bool certified = report_certificate(options, proof, proof.scope);
    return proof.status == ProofStatus::kUnwinnable && certified ? kYes : kUndecided;
  }

  [[nodiscard]] ExitStatus prove_property(const Position& position,
                                          const SearchOptions& options) const {
    const AlwaysProof proof = run_despite_write_error(
        [&] { return prove_always(position, always_.value(), options, within_); });
    const bool holds = proof.status == AlwaysStatus::kHolds;
    if (json_) {
      print_json(to_json(position, proof));
    } else {
      std::string status(to_string(proof.status));
      if (holds) status += format_cost_bound(proof.scope);
      std::println("{}: {} ({} rules): {}", escape_control_characters(position.name()),
                   append_constraints(status, position), to_string(position.rules()), proof.reason);
      if (!proof.actions.empty()) std::println("{}", to_words(proof.actions));
    }
    html_.write_output([&] { return render_always_page(position, proof); });
    if (proof.status == AlwaysStatus::kBroken) return kNo;
    if (options.certificate && holds && !proof.certified_bound && proof.certificate_error.empty()) {
      std::println(stderr, "{}: not written, as the proof is too large to store",
                   format_path(*options.certificate));
      return kUndecided;
    }
    return report_certificate(options, proof, proof.scope) && holds ? kYes : kUndecided;
  }

  [[nodiscard]] bool report_certificate(const SearchOptions& options,
                                        const CertificateOutcome& outcome, int cost_bound) const {
    return certificate_.report_outcome(options, outcome, std::min(cost_bound + 1, kForever), 0);
  }

  const CLI::App* parser_ = nullptr;
  std::string input_;
  std::optional<int> within_;
  std::optional<std::string> always_;
  CertificateOption certificate_;
  WorkDirectoryOption work_directory_;
  OutputOption html_ = make_html_option();
  LevelOptions level_;
  ConstraintOptionGroup constraints_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kProveRegistered = register_command(
    {60, "prove", "Prove that a level cannot be won", std::make_unique<ProveCommand>()});

}  // namespace
}  // namespace arcsolve::cli
