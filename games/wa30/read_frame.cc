#include "games/wa30/read_frame.h"

#include <algorithm>
#include <format>
#include <tuple>

#include "games/wa30/colours.h"
#include "games/wa30/rules.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::size_t kMaxPermutedMoleCount = 4;

Colour get_cell_pixel_colour(const Frame& frame, CellIndex cell_index, Pixel offset) {
  return frame[to_cell(cell_index).row * kScale + offset.y]
              [to_cell(cell_index).col * kScale + offset.x];
}

Colour get_interior_colour(const Frame& frame, CellIndex cell_index) {
  return get_cell_pixel_colour(frame, cell_index, {1, 1});
}

Colour get_side_colour(const Frame& frame, CellIndex cell_index, Direction side) {
  constexpr std::array<Pixel, 4> kSideSampleOffsets = {
      {{1, 0}, {1, kScale - 1}, {0, 1}, {kScale - 1, 1}}};
  return get_cell_pixel_colour(frame, cell_index, kSideSampleOffsets[side]);
}

// The entities' cells, in row-major order.
struct FrameEntities {
  std::vector<CellIndex> players;
  std::vector<CellIndex> doughnuts;
  std::array<std::vector<CellIndex>, 2> moles;  // indexed by Team
};

FrameEntities find_entities(const Frame& frame) {
  FrameEntities entities;
  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
    const Colour colour = get_interior_colour(frame, cell_index);
    if (colour == colours::kPlayer) entities.players.push_back(cell_index);
    if (colour == colours::kDoughnut) entities.doughnuts.push_back(cell_index);
    if (colour == colours::kHelper) entities.moles[kHelpers].push_back(cell_index);
    if (colour == colours::kThief) entities.moles[kThieves].push_back(cell_index);
  }
  return entities;
}

Direction detect_facing(const Frame& frame, CellIndex player) {
  for (const Direction side : {kUp, kLeft, kRight}) {
    if (get_side_colour(frame, player, side) == colours::kPlayerFront) return side;
  }
  return kDown;  // the budget bar hides this side in the last row
}

// Greedily matches the doughnuts of `state` to `cell_indices`, in ascending Manhattan distance.
void assign_nearest_cells(State& state, const std::vector<CellIndex>& cell_indices) {
  std::vector<std::tuple<int, int, CellIndex>> pairs;
  for (int doughnut_id = 0; doughnut_id < state.doughnut_count; ++doughnut_id) {
    for (const CellIndex cell_index : cell_indices) {
      pairs.emplace_back(
          get_manhattan_distance(to_cell(state.doughnut_cells[doughnut_id]), to_cell(cell_index)),
          doughnut_id, cell_index);
    }
  }
  std::ranges::sort(pairs);
  std::array<bool, kMaxDoughnuts> is_assigned{};
  Board assigned_cells;
  for (const auto& [distance, doughnut_id, cell_index] : pairs) {
    if (is_assigned[doughnut_id] || assigned_cells.contains(cell_index)) continue;
    is_assigned[doughnut_id] = true;
    assigned_cells |= Board::from_cell(cell_index);
    state.doughnut_cells[doughnut_id] = cell_index;
  }
}

// Appends to `states` each assignment of doughnuts to the moles from `mole_index` on.
void add_carry_assignments(const Frame& frame, State state, int mole_index,
                           std::vector<State>& states) {
  if (mole_index == state.mole_count) return states.push_back(state);
  add_carry_assignments(frame, state, mole_index + 1, states);
  Mole& mole = state.mole_slots[mole_index];
  if (!mole.is_present()) return;
  const Board unheld = state.doughnut_board - state.get_held_cells();
  for (const Direction load_direction : kDirections) {
    const CellIndex load_cell = get_neighbour(mole.cell_index, load_direction);
    if (!unheld.contains(load_cell) ||
        get_side_colour(frame, load_cell, kUp) == colours::kUnheldBorder)
      continue;
    mole.carry_state = load_direction;
    add_carry_assignments(frame, state, mole_index + 1, states);
  }
}

void add_mole_permutations(State state, std::vector<State>& states) {
  const auto get_sort_key = [](const Mole& mole) {
    return std::pair(mole.cell_index, mole.carry_state);
  };
  const std::span<Mole> helpers = state.get_moles().first(state.helper_count);
  const std::span<Mole> thieves = state.get_moles().subspan(state.helper_count);
  std::ranges::sort(thieves, {}, get_sort_key);
  do {
    states.push_back(state);
  } while (std::ranges::next_permutation(helpers, {}, get_sort_key).found ||
           std::ranges::next_permutation(thieves, {}, get_sort_key).found);
}

std::string read_terrain_candidates(const Frame& frame, CellIndex cell_index) {
  switch (get_interior_colour(frame, cell_index)) {
    case colours::kFloor:
      return ".";
    case colours::kVoid:
      return "%";
    case colours::kZone:
      break;
    case colours::kDoughnut:
      return ".HN+";
    case colours::kPlayer:
    case colours::kHelper:
    case colours::kThief:
      return ".HN";
    default:
      return "#";
  }
  if (get_side_colour(frame, cell_index, kUp) == colours::kFloor) return "+";
  const bool has_container_edge = std::ranges::any_of(kDirections, [&](Direction side) {
    return get_side_colour(frame, cell_index, side) == colours::kContainerEdge;
  });
  // A container surrounded by containers renders like a nest.
  return has_container_edge ? "H" : "NH";
}

// A visible container's side without a line adjoins another container. A side with a line adjoins
// other terrain, or a container that has its own line there. Returns whether these constraints
// removed a candidate glyph at or next to `cell_index`.
bool propagate_edge_constraints(const Frame& frame, CellIndex cell_index,
                                std::map<Cell, std::string>& terrain) {
  std::string& glyphs = terrain[to_cell(cell_index)];
  if (get_interior_colour(frame, cell_index) != colours::kZone ||
      glyphs.find('H') == std::string::npos)
    return false;
  bool changed = false;
  for (const Direction side : kDirections) {
    if (get_neighbour(cell_index, side) == kOffBoard) continue;
    std::string& neighbour_glyphs = terrain[to_cell(cell_index) + side];
    const bool is_joined = get_side_colour(frame, cell_index, side) != colours::kContainerEdge;
    if (glyphs == "H" && neighbour_glyphs.size() > 1) {
      const bool may_hide_line =
          get_interior_colour(frame, get_neighbour(cell_index, side)) != colours::kZone;
      if (!is_joined && may_hide_line) continue;
      changed |= std::erase_if(neighbour_glyphs,
                               [&](char glyph) { return (glyph == 'H') != is_joined; }) > 0;
    } else if (glyphs.size() > 1 && neighbour_glyphs.find('H') == std::string::npos) {
      changed |= std::erase(glyphs, 'H') > 0;
    }
  }
  return changed;
}

std::vector<Cell> convert_to_cells(const std::vector<CellIndex>& cell_indices) {
  std::vector<Cell> cells(cell_indices.size());
  std::ranges::transform(cell_indices, cells.begin(), to_cell);
  return cells;
}

}  // namespace

bool depends_on_entity_ids(const State& state) {
  return state.doughnut_count > 1 && std::ranges::any_of(state.get_moles(), &Mole::is_present);
}

bool reads_entity_ids(const Level& level, RuleSet rules, const State& state, Action action) {
  State next = state;
  bool had_choice = false;
  move_player(level, rules, next, action);
  move_moles(level, rules, next, NoObserver{},
             [&](const State& current, const Board& candidates, RuleSet) {
               had_choice |= candidates.size() > 1;
               return SelectDoughnutById{}(current, candidates, rules);
             });
  return had_choice;
}

bool is_same_up_to_ids(const State& first, const State& second) {
  State relabelled = first;
  relabelled.doughnut_cells = second.doughnut_cells;
  return first.doughnut_board == second.doughnut_board && relabelled == second;
}

int read_bar(const Level& /*level*/, const Frame& frame) {
  return static_cast<int>(std::ranges::count(frame.back(), colours::kBarRemaining));
}

std::vector<State> read_states(const Level& level, const Frame& frame, const State& reference) {
  const FrameEntities entities = find_entities(frame);
  if (entities.players.size() != 1 || entities.doughnuts.size() != reference.doughnut_count ||
      entities.moles[kHelpers].size() != reference.helper_count ||
      entities.moles[kThieves].size() > reference.get_team_moles(kThieves).size()) {
    return {};
  }
  State candidate = reference;
  candidate.player = entities.players[0];
  candidate.facing = detect_facing(frame, candidate.player);
  assign_nearest_cells(candidate, entities.doughnuts);
  std::ranges::fill(candidate.get_moles(), Mole{0, Mole::kKnockedOut});
  int mole_index = 0;
  for (const std::vector<CellIndex>& team : entities.moles) {
    for (const CellIndex cell_index : team)
      candidate.mole_slots[mole_index++] = {static_cast<std::uint8_t>(cell_index)};
  }
  candidate.update_boards();
  if (!((candidate.doughnut_board - level.carryable) | (candidate.agent_board - level.walkable))
           .empty())
    return {};
  candidate.holding =
      candidate.doughnut_board.contains(candidate.get_front_cell()) &&
      get_side_colour(frame, candidate.get_front_cell(), kUp) == colours::kPlayerHeldBorder;

  std::vector<State> carry_assignments;
  add_carry_assignments(frame, candidate, 0, carry_assignments);
  std::vector<State> states;
  for (const State& state : carry_assignments) {
    Frame drawn = draw(level, state, read_bar(level, frame), false);
    copy_frame_style(level, state, false, frame, drawn);
    if (drawn == frame) add_mole_permutations(state, states);
  }
  std::ranges::sort(states, {}, [&](const State& state) {
    int distance = 0;
    for (int index = 0; index < state.mole_count; ++index) {
      if (!state.mole_slots[index].is_present()) continue;
      distance += get_manhattan_distance(to_cell(state.mole_slots[index].cell_index),
                                         to_cell(reference.mole_slots[index].cell_index));
    }
    return distance;
  });
  return states;
}

std::vector<LevelHypothesis> sketch_opening(GameTag<Level> /*game*/, const Frame& frame) {
  FrameEntities entities = find_entities(frame);
  auto& [helpers, thieves] = entities.moles;
  if (entities.players.size() != 1 || entities.doughnuts.empty() ||
      entities.doughnuts.size() > kMaxDoughnuts || helpers.size() + thieves.size() > kMaxMoles) {
    return {};
  }
  LevelHypothesis hypothesis = {kSide, kSide};
  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index)
    hypothesis.terrain[to_cell(cell_index)] = read_terrain_candidates(frame, cell_index);
  for (bool changed = true; changed;) {
    changed = false;
    for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index)
      changed |= propagate_edge_constraints(frame, cell_index, hypothesis.terrain);
  }

  const std::string common_lines =
      format_cell_line("player", to_cell(entities.players[0])) +
      std::format("facing = '{}'\n", kDirectionNames[detect_facing(frame, entities.players[0])]) +
      format_cell_list_line("doughnuts", convert_to_cells(entities.doughnuts));
  hypothesis.complete = std::max(helpers.size(), thieves.size()) <= kMaxPermutedMoleCount;
  do {
    hypothesis.entity_lines.push_back(common_lines +
                                      format_cell_list_line("helpers", convert_to_cells(helpers)) +
                                      format_cell_list_line("thieves", convert_to_cells(thieves)));
  } while (hypothesis.complete && (std::ranges::next_permutation(helpers).found ||
                                   std::ranges::next_permutation(thieves).found));
  if (helpers.size() > 1 || thieves.size() > 1) {
    hypothesis.assumptions.push_back({"the moles' numbers", "reading order"});
  }
  return {hypothesis};
}

}  // namespace arcsolve::wa30
