// A level of any game with its current state, rule set and budget: the input of every search, proof
// and front end. Copies are cheap and share the level.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "games/common/action.h"
#include "generated/levels.h"
#include "solver/core/game.h"

namespace arcsolve {

enum class Outcome : std::uint8_t { kPlaying, kWon, kLost };

std::string_view to_string(Outcome outcome);

// An action in the representation of the ARC-AGI-3 toolkit.
struct ArcAction {
  int id = 0;
  std::optional<Pixel> pixel;
};

template <class Level>
struct LevelState {
  std::shared_ptr<const Level> level;
  typename Level::State state;
};

template <class... Levels>
using AnyLevelState = std::variant<LevelState<Levels>...>;

class Position {
 public:
  // Constructs the initial position, with the level's budget if `rules` has a budget.
  template <std::derived_from<LevelBase> Level>
  explicit Position(Level level, RuleSet rules = RuleSet::kOfficial)
      : level_state_(LevelState<Level>{std::make_shared<Level>(std::move(level)), {}}) {
    restart(rules);
  }

  // Calls `visit(level, state)` with the game's concrete types.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visit) const {
    return std::visit(
        [&](const auto& level_state) -> decltype(auto) {
          return visit(*level_state.level, level_state.state);
        },
        level_state_);
  }

  // Returns the level and state, or nullptr if the position belongs to another game.
  template <class Level>
  [[nodiscard]] const LevelState<Level>* get_level_state() const {
    return std::get_if<LevelState<Level>>(&level_state_);
  }

  [[nodiscard]] const GameTraits& traits() const;
  [[nodiscard]] std::string_view game() const { return traits().name; }
  [[nodiscard]] const LevelBase& level() const;
  [[nodiscard]] const std::string& name() const { return level().name; }
  [[nodiscard]] RuleSet rules() const { return rules_; }
  [[nodiscard]] Outcome outcome() const;
  // Whether the last action met the game's win condition, within the budget or not.
  [[nodiscard]] bool last_action_won() const { return last_action_won_; }
  [[nodiscard]] int used() const { return used_; }
  [[nodiscard]] std::optional<int> budget() const { return budget_; }
  // Returns the remaining action budget, or kForever if there is no budget.
  [[nodiscard]] int remaining() const;

  // Returns the initial position under `rules`, with the level's own budget. Throws InputError if
  // the game does not support `rules`.
  [[nodiscard]] Position with_rules(RuleSet rules) const;
  // Returns the initial position, with the same rules and budget.
  [[nodiscard]] Position restarted() const;
  // Returns the same state and step count, with their outcome under `budget`. Throws InputError if
  // `budget` is outside 1 to kMaxBudget.
  [[nodiscard]] Position with_budget(std::optional<int> budget) const;
  // Returns `state` of this level after `used` actions, with the outcome that follows from both and
  // the budget. `last_action_won` records a win that `state` does not encode, such as a swap in
  // m0r0.
  template <class Level>
  [[nodiscard]] Position with_state(const typename Level::State& state, int used,
                                    bool last_action_won = false) const {
    Position other = *this;
    auto& other_state = std::get<LevelState<Level>>(other.level_state_).state;
    last_action_won |= last_action_won_ && other_state == state;
    other_state = state;
    other.used_ = used;
    // A win is tested only after an action.
    other.last_action_won_ = used > 0 && (last_action_won || other.has_winning_state());
    return other;
  }

  // Returns the same state in a copy of the level that has `constraints` instead of its own. Users
  // call constrain(), which builds them from text.
  [[nodiscard]] Position with_constraints(Constraints constraints) const;
  [[nodiscard]] const Constraints& get_constraints() const { return level().constraints; }
  // Whether the state satisfies the constraints' predicate. If not, no action is applicable.
  [[nodiscard]] bool satisfies_constraints() const;

  // Applies `action` and returns the rules that fired: bit i is get_rule_names()[i]. Throws
  // InputError, and changes nothing, if the game is over or does not support `action`, or if the
  // constraints exclude it.
  std::uint32_t apply(Action action);
  [[nodiscard]] Position after(std::span<const Action> actions) const;
  // Returns the actions that the constraints permit, with one representative of equivalent clicks.
  [[nodiscard]] std::vector<Action> actions() const;
  [[nodiscard]] std::span<const std::string_view> get_rule_names() const;

  // Empty in a game without clicks.
  [[nodiscard]] ClickState get_clicks() const;
  // The action with the effect of a click on `pixel`. In the margin or off the screen a click keeps
  // the selection, so the result is get_clicks().get_noop_action(), and is valid only for this
  // state.
  [[nodiscard]] Action resolve_click(Pixel pixel) const;
  // Converts `action`, applied in this position, to a toolkit action.
  [[nodiscard]] ArcAction to_arc(Action action) const;
  // Converts ACTION1 to ACTION7. Returns nullopt if the game ignores `action`. A click on a
  // non-target cell is `deselect`. A click without a pixel counts as off-screen.
  [[nodiscard]] std::optional<Action> from_arc(const ArcAction& action) const;

  // A game without draw() is rendered by draw_glyphs().
  [[nodiscard]] Viewport get_viewport() const;
  [[nodiscard]] Frame frame() const;
  // As frame(), with a budget bar of `bar_length` pixels.
  [[nodiscard]] Frame draw_frame(int bar_length) const;
  // As frame(), but in the style of `observed` wherever this position has several valid renderings
  // (see docs/frames.md). The result equals `observed` if and only if that shows this position.
  [[nodiscard]] Frame draw_in_style_of(const Frame& observed) const;
  [[nodiscard]] std::vector<std::string> rows() const;
  [[nodiscard]] nlohmann::ordered_json to_state_json() const;
  // Returns the level file, with this position's budget. If the position has none and the game has
  // a default_budget, the level's own budget is written.
  [[nodiscard]] std::string to_level_toml() const;
  // As to_level_toml(), but throws InputError if the file would load, under this position's rules,
  // with another budget.
  [[nodiscard]] std::string to_exact_level_toml() const;

 private:
  void restart(RuleSet rules);
  void require_playable(Action action) const;
  void require_permitted(Action action) const;
  // Plays `action` on the state alone, ignoring the budget and the constraints.
  StepRecord step_state(Action action);
  [[nodiscard]] bool has_winning_state() const;
  [[nodiscard]] int get_bar_length() const;

  WithEachLevel<AnyLevelState> level_state_;
  RuleSet rules_ = RuleSet::kOfficial;
  bool last_action_won_ = false;
  int used_ = 0;
  std::optional<int> budget_;
};

}  // namespace arcsolve
