#include "lean/unpack.h"

#include <format>
#include <nlohmann/json.hpp>
#include <string>

#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "checker/witness.h"
#include "games/action_list.h"
#include "games/constraint_text.h"
#include "generated/lean.h"
#include "lean/core/capabilities.h"
#include "lean/core/evidence.h"
#include "lean/proof_hints.h"
#include "solver/core/error.h"

namespace arcsolve::lean {
namespace {

constexpr std::string_view kVerifiedChecker = "the verified checker";

// Returns why the certificate is invalid for `position`, or "". Covers the data that Lean does not
// receive.
std::string find_rejection_reason(const Position& position, const Certificate& certificate,
                                  Effort& effort) {
  const CertificateHeader& header = certificate.get_header();
  if (const auto mismatch = find_subject_mismatch(header.subject, position)) {
    return "the certificate is for " + *mismatch;
  }
  if (!certificate.has_witness() && header.pruned_at < header.cost_bound) {
    return "it prunes for fewer actions than it claims";
  }
  try {
    static_cast<void>(parse_actions(position, header.plan, "its plan"));
  } catch (const InputError& error) {
    return error.what();
  }
  if (!certificate.has_witness()) return "";
  try {
    const Verdict verdict = check_witness(position, certificate.read_witness(), effort);
    return verdict.status == Validity::kValid ? "" : verdict.reason;
  } catch (const InputError& error) {
    certificate.get_file().fail(error.what());
  }
}

std::string format_rejection_reason(const Verdict& verdict) {
  if (verdict.status != Validity::kInvalid) return "";
  if (!verdict.counterexample || !verdict.counterexample->action) return verdict.reason;
  return std::format("{}\nthat state: {}", verdict.reason,
                     verdict.counterexample->position.to_state_json().dump());
}

// Calls `write(level, state)`. Throws InputError if the game has no Lean module.
template <class Write>
void visit_lean_game(const Position& position, const Write& write) {
  position.visit([&]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasWriteStart<Level>) {
      write(level, state);
    } else {
      throw InputError(std::format("Lean has no rules for {}", position.game()));
    }
  });
}

void write_proof_hints(const Position& position, const ProofHints& hints, int cost_bound,
                       EvidenceWriter& out) {
  visit_lean_game(position, [&]<class Level>(const Level& level, const auto& start) {
    const auto encode_node = [&](const Position& source) {
      std::string node;
      append_node(level, source.get_level_state<Level>()->state, false, node);
      return node;
    };
    write_start(level, start, false, out);
    out.write_uint(hints.dead_ends.size());
    for (const auto& [dead_end, witnesses] : hints.dead_ends) {
      out.write_blob(encode_node(dead_end));
      out.write_uint(witnesses.size());
      for (const Witness& witness : witnesses) {
        write_precision(level, dead_end.rules(), dead_end.template get_level_state<Level>()->state,
                        witness, out);
      }
    }
    if (hints.expanded_states.empty()) return;
    const auto states = ConcreteStateSpace::create(position);
    std::string records;
    for (const auto& [node, depth] : hints.expanded_states) {
      append_uint16(records, cost_bound == kForever ? kEncodedForever : cost_bound - depth);
      records += encode_node(states->to_position(node));
    }
    out.write_uint(hints.expanded_states.size());
    out.write_uint(records.size() / hints.expanded_states.size());
    out.write_bytes(records);
    write_batch_without_hints(out, hints.expanded_states.size());
    out.begin_section(SectionTag::kEnd);
  });
}

}  // namespace

void unpack(const Position& start, std::span<const Action> prefix,
            const std::filesystem::path& certificate_path, Effort& effort, std::FILE* output) {
  require_unconstrained(start, kVerifiedChecker);
  const Position position = start.after(prefix);
  const Certificate certificate(certificate_path, position, effort);
  const CertificateHeader& header = certificate.get_header();
  require_unconstrained(header.subject.constraints, kVerifiedChecker);
  certificate.verify_checksums();
  const std::string rejection_reason = find_rejection_reason(position, certificate, effort);
  const bool is_always = header.witness_kind == kAlways && rejection_reason.empty();
  const AlwaysData always = is_always ? certificate.read_always_data() : AlwaysData{};
  const int cost_bound = is_always ? always.cost_bound : header.cost_bound;
  if (cost_bound != kForever && cost_bound >= kEncodedForever) {
    certificate.get_file().fail(
        std::format("Lean's checker counts only up to {} actions", kEncodedForever - 1));
  }

  EvidenceWriter out(output);
  out.write_blob(to_words(prefix));
  out.write_blob(rejection_reason);
  if (!rejection_reason.empty()) return;
  out.write_uint(cost_bound == kForever ? kEncodedForever : cost_bound);
  out.write_uint(header.covers_budget ? 1 : 0);
  out.write_blob(to_words(parse_actions(position, header.plan)));
  out.write_blob(always.expression);
  if (is_always) {
    write_proof_hints(position, make_proof_hints(position, always, effort), cost_bound, out);
  } else if (certificate.has_witness()) {
    write_proof_hints(position, make_proof_hints(position, certificate.read_witness(), effort),
                      kForever, out);
  } else {
    visit_lean_game(position, [&](const auto& level, const auto& state) {
      write_start(level, state, header.has_relaxed_keys, out);
      out.write_uint(0);  // dead ends
      write_states(level, position, certificate, effort, out);
      out.begin_section(SectionTag::kEnd);
    });
  }
}

void unpack_invariant(const Position& start, std::span<const Action> prefix,
                      std::string_view expression, Effort& effort, std::FILE* output) {
  require_unconstrained(start, kVerifiedChecker);
  const Position position = start.after(prefix);
  const invariant::Expression parsed = invariant::parse(position, expression);
  const std::string rejection_reason =
      format_rejection_reason(invariant::check(position, parsed, effort));
  EvidenceWriter out(output);
  out.write_blob(to_words(prefix));
  out.write_blob(rejection_reason);
  if (!rejection_reason.empty()) return;
  write_proof_hints(position, find_proof_hints(position, &parsed, effort), kForever, out);
  write_proof_hints(position, find_proof_hints(position, nullptr, effort), kForever, out);
}

}  // namespace arcsolve::lean
