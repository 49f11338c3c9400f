#include "lean/transition_table.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <format>
#include <functional>
#include <queue>

#include "lean/position_terms.h"
#include "solver/core/text.h"

namespace arcsolve::lean {
namespace {

// The layout that theory/Table.lean reads.
constexpr int kDepthBits = 16;
constexpr int kLinkBits = 20;
constexpr std::size_t kPageRows = 256;

constexpr int kTableMilliseconds = 60'000;
constexpr int kLemmaMilliseconds = 500;
constexpr int kMaxStatesPerLemma = 64;
static_assert(kTableMilliseconds < 1 << kDepthBits);

// std::hash reads a std::vector<bool> by words, whereas boost::hash reads it by bits.
using RowIndicesByKey =
    boost::unordered_flat_map<std::vector<bool>, std::uint32_t, std::hash<std::vector<bool>>>;

// In the order of the coding's `actions`.
std::vector<Action> list_coding_actions(const Position& position) {
  std::vector<Action> actions = {Action::arrow(kUp), Action::arrow(kDown), Action::arrow(kLeft),
                                 Action::arrow(kRight)};
  if (position.traits().has_act) actions.push_back(Action::act());
  if (position.traits().has_clicks) actions.push_back(Action::deselect());
  for (const Cell target : position.get_clicks().targets) actions.push_back(Action::click(target));
  return actions;
}

}  // namespace

std::size_t get_max_states(const Position& position) {
  return kTableMilliseconds / get_coding(position).milliseconds;
}

std::size_t get_states_per_lemma(const Position& position) {
  return std::clamp(kLemmaMilliseconds / get_coding(position).milliseconds, 1, kMaxStatesPerLemma);
}

// A LevelGraph identifies states by the game's key, but rows must follow equality in Lean. In wa30
// the game's key omits the doughnuts' order if there are no moles, and keeps a slot for each
// knocked-out thief; Lean's state does the opposite. Nor can state_key() be the key of a
// StateGraph: it has no inverse in C++, and may exceed kMaxKeyWords.
TransitionTable list_states(const Position& position, int cost_bound) {
  if (cost_bound == 0) return {TransitionTable::Extent::kLayers};
  const std::size_t max_states = get_max_states(position);
  TransitionTable table = {.rows = {{state_key(position)}}};
  RowIndicesByKey row_indices = {{table.rows[0].key.get_bits(), 0}};
  std::queue<Position> pending({position.with_budget(std::nullopt)});
  for (std::size_t row = 0; !pending.empty(); ++row, pending.pop()) {
    const int depth = table.rows[row].depth + 1;
    for (const Action action : list_coding_actions(pending.front())) {
      Position next = pending.front();
      next.apply(action);
      if (next.outcome() == Outcome::kWon) return {TransitionTable::Extent::kWinFound};
      Numeral key = state_key(next);
      std::uint32_t link = 0;
      if (const auto entry = row_indices.find(key.get_bits()); entry != row_indices.end()) {
        link = entry->second;
      } else if (depth == cost_bound) {
        table.extent = TransitionTable::Extent::kLayers;
      } else {
        if (table.rows.size() == max_states) return {TransitionTable::Extent::kStateLimitReached};
        link = row_indices[key.get_bits()] = static_cast<std::uint32_t>(table.rows.size());
        table.rows.push_back({std::move(key), depth});
        pending.push(std::move(next));
      }
      table.rows[row].links.push_back(link);
    }
  }
  return table;
}

std::string format_table_term(const Position& position, const TransitionTable& table) {
  std::vector<Numeral> pages;
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const TransitionTable::Row& row = table.rows[index];
    Numeral& page = index % kPageRows == 0 ? pages.emplace_back() : pages.back();
    page.append_bits(row.depth, kDepthBits);
    page.append_bits(row.key);
    for (const std::uint32_t link : row.links) page.append_bits(link, kLinkBits);
  }
  std::vector<std::string> terms;
  terms.reserve(pages.size());
  for (const Numeral& page : pages) terms.push_back(page.to_term());
  const TransitionTable::Row& first_row = table.rows[0];
  return std::format(
      "{{\n  toCoding := {}\n  size := {}\n  keyBits := {}\n  rowBits := {}\n"
      "  pages := [\n    {}] }}",
      format_coding_term(position), table.rows.size(), first_row.key.get_bit_count(),
      kDepthBits + first_row.key.get_bit_count() + first_row.links.size() * kLinkBits,
      join_items(terms, ",\n    "));
}

}  // namespace arcsolve::lean
