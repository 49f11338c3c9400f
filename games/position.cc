#include "games/position.h"

#include <algorithm>
#include <bit>
#include <format>
#include <nlohmann/json.hpp>

#include "games/common/capabilities.h"
#include "games/common/glyph_picture.h"
#include "games/common/transitions.h"
#include "generated/games.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr int kArcAct = 5;
constexpr int kArcClick = 6;

template <class Level>
Viewport get_level_viewport(const Level& level) {
  if constexpr (HasViewport<Level>) return viewport(level);
  return Viewport::make_centred(level.rows, level.cols);
}

}  // namespace

std::string_view to_string(Outcome outcome) {
  constexpr std::array<std::string_view, 3> kNames = {"playing", "won", "lost"};
  return kNames[static_cast<int>(outcome)];
}

void Position::restart(RuleSet rules) {
  if (rules == RuleSet::kModel && !traits().has_model) {
    throw InputError(std::format("{} has no model, only official rules", game()));
  }
  std::visit([&](auto& level_state) { level_state.state = start_state(*level_state.level, rules); },
             level_state_);
  rules_ = rules;
  last_action_won_ = false;
  used_ = 0;
  const bool is_unlimited = rules == RuleSet::kModel && !traits().model_has_budget;
  budget_ = is_unlimited ? std::nullopt : level().budget;
}

const GameTraits& Position::traits() const {
  return *visit([]<class Level>(const Level&, const auto&) { return &Level::kTraits; });
}

const LevelBase& Position::level() const {
  return *visit([](const LevelBase& level, const auto&) { return &level; });
}

Outcome Position::outcome() const {
  if (budget_ && used_ > *budget_) return Outcome::kLost;
  if (last_action_won_) return Outcome::kWon;
  return used_ == budget_ && traits().lost_by_last_action ? Outcome::kLost : Outcome::kPlaying;
}

bool Position::has_winning_state() const {
  return visit([]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasIsWon<Level>) return is_won(level, state);
    return false;
  });
}

int Position::remaining() const {
  if (last_action_won_) return 0;
  return budget_ ? std::max(*budget_ - used_, 0) : kForever;
}

Position Position::with_rules(RuleSet rules) const {
  Position start = *this;
  start.restart(rules);
  return start;
}

Position Position::restarted() const { return with_rules(rules_).with_budget(budget_); }

Position Position::with_budget(std::optional<int> budget) const {
  if (budget && (*budget < 1 || *budget > kMaxBudget)) {
    throw InputError(std::format("the budget is {}, outside 1 to {}", *budget, kMaxBudget));
  }
  Position other = *this;
  other.budget_ = budget;
  return other;
}

void Position::require_playable(Action action) const {
  if (outcome() != Outcome::kPlaying) {
    throw InputError(
        std::format("the level was already {} by action {}", to_string(outcome()), used_));
  }
  if (!action.is_arrow() && !(action.is_click() ? traits().has_clicks : traits().has_act)) {
    throw InputError(std::format("{} has no {}", game(), action.is_click() ? "clicks" : "`act`"));
  }
  if (action.kind == Action::Kind::kClick && !level().contains(action.cell)) {
    throw InputError(std::format("the click is off the map, whose last cell is {},{}",
                                 level().rows - 1, level().cols - 1));
  }
}

Position Position::with_constraints(Constraints constraints) const {
  if (constraints == get_constraints()) return *this;
  if (!traits().has_constraints) {
    throw InputError(std::format("{} does not support constraints", game()));
  }
  Position other = *this;
  std::visit(
      [&]<class Level>(LevelState<Level>& level_state) {
        const auto level = std::make_shared<Level>(*level_state.level);
        level->constraints = std::move(constraints);
        level_state.level = level;
      },
      other.level_state_);
  return other;
}

bool Position::satisfies_constraints() const {
  return visit([](const LevelBase& level, const auto& state) {
    return level.constraints.permits_state(state);
  });
}

StepRecord Position::step_state(Action action) {
  StepRecord record;
  last_action_won_ = std::visit(
      [&](auto& level_state) {
        return step(*level_state.level, rules_, level_state.state, action, StepObserver{&record});
      },
      level_state_);
  return record;
}

void Position::require_permitted(Action action) const {
  const Constraints& constraints = get_constraints();
  if (constraints.empty()) return;
  Position next = *this;
  if (const EventMask events = next.step_state(action).events & constraints.forbidden_events) {
    throw InputError(std::format("`{}` has the forbidden event {}", to_word(action),
                                 traits().events[std::countr_zero(events)]));
  }
  if (const bool holds_before = satisfies_constraints();
      !holds_before || !next.satisfies_constraints()) {
    throw InputError(std::format("the constraint {} is false {} `{}`",
                                 quote_truncated(constraints.expression),
                                 holds_before ? "after" : "before", to_word(action)));
  }
}

std::uint32_t Position::apply(Action action) {
  require_playable(action);
  if (remaining() == 0) {
    ++used_;
    return 0;  // the action loses and has no other effect
  }
  require_permitted(action);
  ++used_;
  const std::uint32_t fired_rules = step_state(action).fired_rules;
  return fired_rules | (outcome() == Outcome::kLost ? traits().fired_by_loss : 0);
}

Position Position::after(std::span<const Action> actions) const {
  Position result = *this;
  for (const Action action : actions) result.apply(action);
  return result;
}

std::vector<Action> Position::actions() const {
  std::vector<Action> actions;
  visit([&](const auto& level, const auto& state) {
    if (level.constraints.empty()) {
      for_each_action(state, [&](Action action) { actions.push_back(action); });
    } else {
      for_each_transition(level, rules_, state,
                          [&](Action action, const auto&, bool) { actions.push_back(action); });
    }
  });
  return actions;
}

std::span<const std::string_view> Position::get_rule_names() const {
  return visit([](const auto& level, const auto&) {
    return std::span<const std::string_view>(level.kRuleNames);
  });
}

ClickState Position::get_clicks() const {
  return visit([]<class Level>(const Level&, const auto& state) {
    if constexpr (Level::kTraits.has_clicks) return clicks_in(state);
    return ClickState{};
  });
}

Action Position::resolve_click(Pixel pixel) const {
  const auto [origin, scale] = get_viewport();
  if (pixel.x < origin.x || pixel.y < origin.y) return get_clicks().get_noop_action();
  const Cell cell = {(pixel.y - origin.y) / scale, (pixel.x - origin.x) / scale};
  return level().contains(cell) ? Action::click(cell) : get_clicks().get_noop_action();
}

ArcAction Position::to_arc(Action action) const {
  if (!action.is_click()) return {static_cast<int>(action.kind) + 1, std::nullopt};
  require_playable(action);
  const Cell cell =
      action.kind == Action::Kind::kClick ? action.cell : get_clicks().non_target_cell;
  return {kArcClick, get_viewport().get_centre(cell)};
}

std::optional<Action> Position::from_arc(const ArcAction& action) const {
  if (action.id < kArcAct) return Action::arrow(kDirections.at(action.id - 1));
  if (action.id != kArcClick) {
    const bool is_act = action.id == kArcAct ? traits().has_act : traits().action7_acts;
    return is_act ? std::optional(Action::act()) : std::nullopt;
  }
  if (!traits().has_clicks) return std::nullopt;
  const Action click = resolve_click(action.pixel.value_or(Pixel{-1, -1}));
  const bool hits_target = click.kind == Action::Kind::kClick &&
                           std::ranges::count(get_clicks().targets, click.cell) > 0;
  return hits_target ? click : Action::deselect();
}

Viewport Position::get_viewport() const {
  return visit([](const auto& level, const auto&) { return get_level_viewport(level); });
}

int Position::get_bar_length() const {
  // A model without a step limit still shows the level's bar.
  const bool uses_level_budget =
      rules_ == RuleSet::kModel && !traits().model_has_budget && !budget_;
  return compute_budget_bar_length(uses_level_budget ? level().budget : budget_, used_);
}

Frame Position::frame() const { return draw_frame(get_bar_length()); }

Frame Position::draw_frame(int bar_length) const {
  return visit([&]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasDrawInitialFrame<Level>) {
      if (used_ == 0 && state == start_state(level, rules_))
        return draw_initial_frame(level, bar_length);
    }
    if constexpr (HasDraw<Level>) {
      return draw(level, state, bar_length, outcome() == Outcome::kWon);
    } else {
      return draw_glyphs(rows(), get_viewport());
    }
  });
}

Frame Position::draw_in_style_of(const Frame& observed) const {
  Frame drawn = frame();
  if (drawn == observed) return drawn;
  visit([&]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasCopyFrameStyle<Level>) {
      copy_frame_style(level, state, outcome() == Outcome::kWon, observed, drawn);
    }
  });
  return drawn;
}

std::vector<std::string> Position::rows() const {
  return visit([](const auto& level, const auto& state) { return to_rows(level, state); });
}

nlohmann::ordered_json Position::to_state_json() const {
  return visit([](const auto& level, const auto& state) { return to_json(level, state); });
}

std::string Position::to_level_toml() const {
  return visit([&](auto level, const auto&) {
    if (budget_ || !traits().default_budget) level.budget = budget_;
    return to_toml(level);
  });
}

std::string Position::to_exact_level_toml() const {
  if (!budget_ && traits().default_budget && with_rules(rules_).budget()) {
    throw InputError(std::format("{} has no budget, but a level file of {} always has a budget",
                                 escape_control_characters(name()), game()));
  }
  return to_level_toml();
}

}  // namespace arcsolve
