#include "app/frames/unknown_level.h"

#include <algorithm>
#include <format>
#include <map>

#include "app/frames/frame_states.h"
#include "games/common/capabilities.h"
#include "games/game_list.h"
#include "games/levels.h"
#include "generated/games.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::size_t kMaxCandidateLevels = 1024;
constexpr std::size_t kMaxListedTerrainCells = 6;

// The result saturates at kMaxCandidateLevels + 1.
std::size_t count_candidate_levels(const LevelHypothesis& hypothesis) {
  std::size_t count = hypothesis.entity_lines.size();
  for (const auto& [cell, glyphs] : hypothesis.terrain)
    count = std::min(count * glyphs.size(), kMaxCandidateLevels + 1);
  return count;
}

// Decodes `candidate_index` as a mixed-radix number whose digits select the alternatives of
// `hypothesis`. Returns nullopt if that level does not match `frame`.
std::optional<Position> make_candidate_level(std::string_view game,
                                             const LevelHypothesis& hypothesis,
                                             std::size_t candidate_index, const Frame& frame,
                                             const std::string& source) {
  const auto select_next = [&](const auto& alternatives) -> const auto& {
    return alternatives[std::exchange(candidate_index, candidate_index / alternatives.size()) %
                        alternatives.size()];
  };
  LevelBase base = {.name = std::filesystem::path(source).stem().string()};
  base.map.resize(hypothesis.rows);
  const std::string& entity_lines = select_next(hypothesis.entity_lines);
  for (const auto& [cell, glyphs] : hypothesis.terrain) base.map[cell.row] += select_next(glyphs);
  const Position level = parse_level(level_toml(game, base, entity_lines), source);
  return level.draw_in_style_of(frame) == frame ? std::optional(level) : std::nullopt;
}

void add_terrain_assumptions(const LevelHypothesis& hypothesis,
                             std::vector<Assumption>& assumptions) {
  std::map<std::string, std::vector<std::string>> cells_by_glyphs;
  for (const auto& [cell, glyphs] : hypothesis.terrain) {
    if (glyphs.size() > 1)
      cells_by_glyphs[glyphs].push_back(std::format("{},{}", cell.row, cell.col));
  }
  for (auto& [glyphs, cell_labels] : cells_by_glyphs) {
    if (const auto count = std::ssize(cell_labels); cell_labels.size() > kMaxListedTerrainCells) {
      cell_labels.resize(kMaxListedTerrainCells - 1);
      cell_labels.push_back("and " + format_count(count - std::ssize(cell_labels), "other cell"));
    }
    assumptions.push_back(
        {std::format("which of `{}` the ground is at {}", glyphs, join_items(cell_labels, " ")),
         std::format("`{}`", glyphs[0])});
  }
}

std::optional<FrameReading> make_reading_from_hypotheses(std::string_view game,
                                                         std::vector<LevelHypothesis> hypotheses,
                                                         const Frame& frame,
                                                         const std::string& source) {
  if (hypotheses.empty() || count_candidate_levels(hypotheses[0]) == 0) return std::nullopt;
  const std::optional<Position> assumed =
      make_candidate_level(game, hypotheses[0], 0, frame, source);
  if (!assumed) return std::nullopt;
  FrameReading reading = {.numbers_open = depends_on_entity_ids(*assumed),
                          .assumptions = hypotheses[0].assumptions};
  add_terrain_assumptions(hypotheses[0], reading.assumptions);
  if (hypotheses.size() > 1) {
    reading.assumptions.push_back(
        {"where the map ends and the margin begins",
         std::format("{}x{} cells", hypotheses[0].rows, hypotheses[0].cols)});
    if (!hypotheses[0].is_border_significant) {
      const auto differs_only_in_border =
          [count = count_candidate_levels(hypotheses[0])](const LevelHypothesis& hypothesis) {
            return hypothesis.complete && count_candidate_levels(hypothesis) == count;
          };
      hypotheses.erase(
          std::remove_if(hypotheses.begin() + 1, hypotheses.end(), differs_only_in_border),
          hypotheses.end());
    }
  }
  for (const HiddenField& field : get_hidden_fields(*assumed)) {
    if (field.holds_entity_ids && reading.numbers_open)
      reading.assumptions.push_back({std::string(field.description), "reading order"});
  }
  reading.assumptions.push_back({std::string(kBudgetAssumptionName), "none"});

  std::size_t total_count = 0;
  for (const LevelHypothesis& hypothesis : hypotheses)
    total_count += count_candidate_levels(hypothesis);
  reading.complete = total_count <= kMaxCandidateLevels &&
                     std::ranges::all_of(hypotheses, &LevelHypothesis::complete);
  if (!reading.complete) {
    reading.positions = {*assumed};
    return reading;
  }
  for (const LevelHypothesis& hypothesis : hypotheses) {
    for (std::size_t candidate_index = 0, count = count_candidate_levels(hypothesis);
         candidate_index < count; ++candidate_index) {
      if (auto level = make_candidate_level(game, hypothesis, candidate_index, frame, source))
        reading.positions.push_back(*level);
    }
  }
  return reading;
}

}  // namespace

std::optional<FrameReading> read_unknown_level(const Frame& frame, RuleSet rules,
                                               const std::string& source) {
  std::optional<FrameReading> reading;
  Games::for_each([&]<class Level>(GameTag<Level> game) {
    if constexpr (HasSketchOpening<Level>) {
      if (!reading)
        reading = make_reading_from_hypotheses(Level::kTraits.name, sketch_opening(game, frame),
                                               frame, source);
    }
  });
  if (!reading) return std::nullopt;
  for (Position& level : reading->positions)
    level = level.with_rules(rules).with_budget(std::nullopt);
  return reading;
}

}  // namespace arcsolve
