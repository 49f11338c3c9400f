#include "checker/check_certificate.h"

#include <format>

#include "checker/certified_space.h"
#include "checker/core/check_layers.h"
#include "checker/core/make_verdict.h"
#include "checker/witness.h"
#include "games/action_list.h"
#include "games/constraint_text.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

// Formats `cost` as in the header's JSON.
std::string format_cost(int cost) { return cost == kForever ? "ever" : std::to_string(cost); }

Counterexample make_counterexample(const Refutation& refutation, const LevelSpace& space) {
  Counterexample counterexample = {refutation.obligation,
                                   space.to_position(refutation.state.value())};
  if (refutation.obligation == "start") return counterexample;
  for (const Action action : counterexample.position.actions()) {
    const Position after = counterexample.position.after({&action, 1});
    if (refutation.next ? is_same_state(space.pack_key(after).data(), refutation.next->data(),
                                        space.get_key_word_count())
                        : after.outcome() == Outcome::kWon) {
      counterexample.action = action;
    }
  }
  return counterexample;
}

Verdict check_search(const Position& position, const Certificate& certificate, Effort& effort) {
  std::unique_ptr<LevelSpace> space;
  try {
    space = make_certified_space(position, certificate, effort);
    const auto state_count = static_cast<long long>(check_layers(certificate, *space, effort));
    return {.status = Validity::kValid,
            .reason = std::format("checked every action from its {}",
                                  format_count(state_count, "state"))};
  } catch (const Refutation& refutation) {
    Verdict verdict = make_invalid_verdict(refutation.reason);
    if (refutation.state) verdict.counterexample = make_counterexample(refutation, *space);
    return verdict;
  }
}

Verdict check_evidence(const Position& position, const Certificate& certificate, Effort& effort) {
  if (certificate.has_witness()) {
    const Witness witness = certificate.read_witness();
    try {
      return check_witness(position, witness, effort);
    } catch (const InputError& error) {
      certificate.get_file().fail(error.what());
    }
  }
  const CertificateHeader& header = certificate.get_header();
  if (header.pruned_at < header.cost_bound) {
    return make_invalid_verdict(
        std::format("invalid header: pruned_at ({}) is less than within ({})", header.pruned_at,
                    format_cost(header.cost_bound)));
  }
  return check_search(position, certificate, effort);
}

std::string format_claim(const CertificateHeader& header) {
  if (header.cost_bound == kForever) return "it can never be won";
  if (!header.plan.empty()) {
    return std::format("a shortest win takes {}", format_count(header.cost_bound + 1, "action"));
  }
  return std::format("no win takes {} or fewer{}", format_count(header.cost_bound, "action"),
                     header.covers_budget ? ", so none fits the budget" : "");
}

// Checks the parts of the claim other than cost_bound (covers_budget and plan). Returns the error.
std::optional<std::string> find_overclaim(const Position& position,
                                          const CertificateHeader& header) {
  if (header.covers_budget && header.cost_bound < position.remaining()) {
    return std::format("the budget allows more actions than the header's within ({})",
                       header.cost_bound);
  }
  if (header.plan.empty()) return std::nullopt;
  try {
    const std::vector<Action> plan = parse_actions(position, header.plan, "its plan");
    if (position.after(plan).outcome() != Outcome::kWon) return "its plan does not win";
    if (std::ssize(plan) != header.cost_bound + 1) {
      return std::format("its plan has length {}, expected within ({}) + 1", plan.size(),
                         format_cost(header.cost_bound));
    }
  } catch (const InputError& error) {
    return error.what();
  }
  return std::nullopt;
}

Verdict check_file(const Position& position, const Certificate& certificate, Effort& effort) {
  // Verifies unused chunks too, so that a chunk with a corrupt tag is not ignored.
  certificate.verify_checksums_except_keys(effort);
  const CertificateHeader& header = certificate.get_header();
  if (const auto mismatch = find_subject_mismatch(header.subject, position)) {
    return make_invalid_verdict("the certificate is for " + *mismatch);
  }
  if (position.outcome() == Outcome::kWon) return make_invalid_verdict("the level is already won");
  if (const auto overclaim = find_overclaim(position, header))
    return make_invalid_verdict(*overclaim);
  return check_evidence(position, certificate, effort);
}

}  // namespace

Verdict check_certificate(const Position& position, const std::filesystem::path& path,
                          Effort& effort) {
  std::string claim;
  Verdict verdict;
  try {
    const Certificate certificate(path, position, effort);
    claim = std::format("{}, {}", format_rules_and_constraints(position),
                        format_claim(certificate.get_header()));
    verdict = check_file(position, certificate, effort);
  } catch (const LimitReached& limit) {
    verdict.reason = std::format("stopped by the {}", limit.what());
  }
  // check_witness() sets its own claim.
  if (verdict.claim.empty()) verdict.claim = claim;
  return verdict;
}

}  // namespace arcsolve
