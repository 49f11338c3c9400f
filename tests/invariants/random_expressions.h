// Random expressions of the invariant language, and random constraints.
#pragma once

#include <format>
#include <set>
#include <string>
#include <vector>

#include "checker/constraints.h"
#include "checker/invariant/parser.h"
#include "checker/invariant/placements.h"
#include "solver/core/random.h"
#include "solver/core/text.h"

namespace arcsolve::testing {

class ExpressionGenerator {
 public:
  ExpressionGenerator(const Position& level, Random& random)
      : is_wa30_(level.game() == "wa30"), random_(random) {
    entity_names_ = is_wa30_ ? std::vector<std::string>{"player"}
                             : std::vector<std::string>{"direct", "mirror"};
  }

  // Returns a random Boolean expression of the invariant language.
  std::string make_boolean(int depth) {
    switch (random_.draw_int(depth == 0 ? 4 : 0, 7)) {
      case 0:
        return make_binary(make_boolean(depth - 1), pick_string({"&&", "||", "||", "==", "!="}),
                           depth, &ExpressionGenerator::make_boolean);
      case 1:
        return "!" + make_boolean(depth - 1);
      case 2:
      case 3:
        return make_quantified(pick_string({"any", "all"}), depth - 1);
      case 4:
        return make_flag();
      case 5:
        return make_terrain_test();
      default:
        return make_binary(make_integer(depth), pick_string({"<", "<=", "==", "!=", ">"}),
                           depth + 1, &ExpressionGenerator::make_integer);
    }
  }

  // Returns an expression that confines some entity kinds to the cells that they occupy in
  // `states`. It is often inductive, or nearly so.
  std::string make_confinement(const std::vector<Position>& states) {
    constexpr invariant::ByKind<std::string_view> kPatterns = {
        {"player in {}", "all(x in doughnuts: x in {})", "all(x in helpers: x in {})",
         "all(x in thieves: x in {})", "direct in {}", "mirror in {}", "all(x in marks: x in {})"}};
    invariant::ByKind<std::set<Cell>> visited;
    for (const Position& state : states) {
      const invariant::Entities entities = invariant::things_of(state);
      for (const invariant::Kind kind : invariant::kAllKinds) {
        for (const invariant::Pose& pose : entities[kind]) {
          if (occupies_cell(kind, pose)) visited[kind].insert(pose.cell);
        }
      }
    }
    std::string text = "true";
    for (const invariant::Kind kind : invariant::kAllKinds) {
      if (visited[kind].empty() || random_.draw_bool(15)) continue;
      std::vector<std::string> cells;
      for (const auto [row, col] : visited[kind]) cells.push_back(std::format("[{},{}]", row, col));
      const std::string cell_set = std::format("{{{}}}", join_items(cells, ","));
      text += " && " + std::vformat(kPatterns[kind], std::make_format_args(cell_set));
    }
    return text;
  }

 private:
  std::string pick_string(const std::vector<std::string>& choices) {
    return choices[random_.draw_bits() % choices.size()];
  }

  std::string pick_entity() {
    return random_.draw_bool(60) ? entity_names_.back() : pick_string(entity_names_);
  }

  std::string make_binary(const std::string& left, const std::string& operator_text, int depth,
                          std::string (ExpressionGenerator::*make_right)(int)) {
    return std::format("({} {} {})", left, operator_text, (this->*make_right)(depth - 1));
  }

  std::string make_integer(int depth) {
    switch (random_.draw_int(depth == 0 ? 4 : 0, 7)) {
      case 0:
        return make_binary(make_integer(depth - 1), pick_string({"+", "-"}), depth,
                           &ExpressionGenerator::make_integer);
      case 1:
        return "abs" +
               make_binary(make_integer(depth - 1), "-", depth, &ExpressionGenerator::make_integer);
      case 2:
        return "(" + make_integer(depth - 1) + pick_string({" % 2)", " % 3)"});
      case 3:
        return make_quantified("count", depth - 1);
      case 4:
        return std::to_string(random_.draw_int(0, 4));
      default:
        return pick_entity().append(pick_string({".row", ".col"}));
    }
  }

  std::string make_terrain_test() {
    const std::string name = is_wa30_ ? pick_string({"floor", "container", "fence", "nest", "wall"})
                                      : pick_string({"floor", "switch", "door", "hazard", "wall"});
    const std::string entity = pick_entity();
    if (random_.draw_bool(60)) return std::format("{}({})", name, entity);
    return std::format("{}({}.row, {}.col + 1)", name, entity, pick_entity());
  }

  std::string make_flag() {
    const std::string entity = pick_entity();
    if (entity == "player") return pick_string({"player.holding", "(player.facing == left)"});
    if (entity.starts_with("doughnuts")) return entity + ".held";
    if (entity.starts_with("marks")) return entity + ".selected";
    return is_wa30_ ? entity + ".holding"
                    : pick_string({"open(G)", "open(O)", "odd-rows", "opposite-sides"});
  }

  std::string make_quantified(const std::string& quantifier, int depth) {
    const std::string group =
        is_wa30_ ? pick_string({"doughnuts", "doughnuts", "helpers", "thieves", "moles"}) : "marks";
    const std::string name = group + std::to_string(entity_names_.size());
    entity_names_.push_back(name);
    const std::string body = make_boolean(depth);
    entity_names_.pop_back();
    return std::format("{}({} in {}: {})", quantifier, name, group, body);
  }

  bool is_wa30_;
  Random& random_;
  std::vector<std::string> entity_names_;
};

// Returns a random expression that holds in `position`.
inline std::string make_satisfied_expression(const Position& position, int depth, Random& random) {
  const std::string text = ExpressionGenerator(position, random).make_boolean(depth);
  return is_satisfied(invariant::parse(position, text), position) ? text : "!" + text;
}

// Returns one or more event names of the position's game, possibly with repetitions.
inline std::vector<std::string> draw_event_names(const Position& position, Random& random) {
  const std::span<const std::string_view> events = position.traits().events;
  std::vector<std::string> names;
  while (names.empty() || random.draw_bool(25))
    names.emplace_back(events[random.draw_bits() % events.size()]);
  return names;
}

// Returns forbidden events, an expression that holds in `position`, or both.
inline ConstraintOptions draw_constraints(const Position& position, Random& random) {
  ConstraintOptions options;
  if (random.draw_bool(50)) options.forbid = draw_event_names(position, random);
  if (options.empty() || random.draw_bool(30))
    options.constraint = make_satisfied_expression(position, random.draw_int(0, 2), random);
  return options;
}

}  // namespace arcsolve::testing
