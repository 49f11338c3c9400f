#include "heuristics/m0r0/arguments.h"

#include <format>
#include <string>
#include <vector>

#include "checker/m0r0/arguments.h"
#include "checker/m0r0/reachability.h"
#include "heuristics/core/invariant_text.h"
#include "heuristics/m0r0/reachability_summary.h"

namespace arcsolve::m0r0 {
namespace {

std::string format_region_set(const Level& level, const Region& region) {
  return format_cell_set(
      level, [&](Cell cell) { return region[to_cell_index(cell)]; },
      [&](Cell cell) { return level.terrain[to_cell_index(cell)].is_standable(); });
}

// Formats `region` into `pattern`. Returns "" if the region is empty or has all standable cells.
std::string format_region_clause(const Level& level, std::format_string<std::string> pattern,
                                 const Region& region) {
  if (region.none() || region.count() == level.standable_cells.size()) return "";
  return std::format(pattern, format_region_set(level, region));
}

std::string format_closed_doors(DoorColourMask closed) {
  std::vector<std::string> clauses;
  for (std::size_t colour = 0; colour < kDoorGlyphs.size(); ++colour) {
    if ((closed >> colour & 1) != 0)
      clauses.push_back(std::format("!open({})", kDoorGlyphs[colour]));
  }
  return format_conjunction(clauses);
}

std::string format_marks_clause(const Level& level, const Reachability& reachability) {
  return format_region_clause(level, "all(m in marks: m in {})", reachability.marks);
}

std::string format_static_invariant(const Level& level, const Reachability& reachability,
                                    std::string_view kind) {
  if (kind == kMirrorKey) return std::string(kind);
  const bool is_parity = kind != kSquaresApart;
  return format_conjunction({std::string(is_parity ? kind : ""),
                             format_region_clause(level, "direct in {}", reachability.direct),
                             format_region_clause(level, "mirror in {}", reachability.mirror),
                             format_closed_doors(level.door_colours & ~reachability.doors),
                             is_parity ? format_marks_clause(level, reachability) : ""});
}

}  // namespace

std::optional<VerifiedWitness> find_quick_argument(const Level& level, const Position& position,
                                                   Effort& effort) {
  const State& state = position.get_level_state<Level>()->state;
  for (const std::string_view kind : {kMirrorKey, kSquaresApart, kOddRows, kOddColumns}) {
    auto verified = verify_witness(position, {std::string(kind), ""}, effort);
    if (!verified) continue;
    const Reachability reachability = compute_reachability(level, position.rules(), state);
    verified->invariant = format_static_invariant(level, reachability, kind);
    if (kind == kSquaresApart) {
      for (const std::string& cause :
           describe_causes(position, {.squares = {reachability.direct, reachability.mirror},
                                      .opened = reachability.doors})) {
        verified->reason += "; " + cause;
      }
    }
    return verified;
  }
  return std::nullopt;
}

}  // namespace arcsolve::m0r0
