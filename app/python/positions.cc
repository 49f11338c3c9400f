#include <algorithm>
#include <cstring>
#include <format>
#include <nlohmann/json.hpp>

#include "app/frames/state_overrides.h"
#include "app/page/gif.h"
#include "app/page/pages.h"
#include "app/python/binding.h"
#include "games/action_code.h"
#include "games/action_list.h"
#include "games/game_list.h"
#include "games/levels.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::python {
namespace {

using namespace py::literals;

std::optional<std::int64_t> read_action_code(py::handle action) {
  if (PyIndex_Check(action.ptr()) == 0 || py::isinstance<py::iterable>(action)) return std::nullopt;
  return PyNumber_AsSsize_t(action.ptr(), nullptr);
}

// Returns nullopt unless `actions` is an integer or a non-empty sequence of integers.
std::optional<std::vector<std::int64_t>> read_action_codes(const py::object& actions) {
  if (const auto code = read_action_code(actions)) return std::vector{*code};
  if (py::isinstance<py::str>(actions) || py::isinstance<py::bytes>(actions) ||
      PyObject_LengthHint(actions.ptr(), 0) <= 0 || !py::isinstance<py::sequence>(actions))
    return std::nullopt;
  std::vector<std::int64_t> codes;
  for (const py::handle item : actions) {
    const auto code = read_action_code(item);
    if (!code) return std::nullopt;
    codes.push_back(*code);
  }
  return codes;
}

std::vector<Action> decode_action_codes(Position position, std::span<const std::int64_t> codes,
                                        std::string_view source) {
  std::vector<Action> actions;
  for (const std::int64_t code : codes) {
    try {
      if (code == 0) throw InputError("RESET is not a move");
      const std::optional<Action> action = decode_action(position, code);
      if (!action)
        throw InputError(escape_control_characters(position.name()) + " has no such action");
      position.apply(*action);
      actions.push_back(*action);
    } catch (const InputError& error) {
      throw InputError(
          std::format("{}: action {}, '{}': {}", source, actions.size() + 1, code, error.what()));
    }
  }
  return actions;
}

Position step_position(const Position& start, const py::object& action) {
  if (read_action_code(action) == 0) return start.restarted();
  const std::vector<Action> actions = read_actions(start, action);
  if (actions.size() != 1) {
    throw InputError(
        std::format("step takes one action, not {}; `after` takes any number", actions.size()));
  }
  return start.after(actions);
}

py::dict make_action_code_dict(const Position& position) {
  py::dict codes;
  for (const Action action : position.actions())
    codes[py::str(to_word(action))] = encode_action(position, action);
  return codes;
}

// A name that comes from a file name need not be UTF-8. Invalid bytes become surrogates, as in
// os.fsdecode.
py::str decode_name(const Position& position) {
  return py::bytes(position.name()).attr("decode")("utf-8", "surrogateescape");
}

std::vector<std::string> list_levels(const std::string& game) {
  if (!game.empty() && find_game(game) == nullptr)
    throw InputError(format_unknown_game_error(game));
  return get_official_level_names(to_lower_case(game));
}

// Applies the ARC action `id` at pixel (x, y). Like the toolkit, ignores one that the level lacks.
Position apply_arc_action(Position position, int id, int x, int y) {
  if (const auto action = position.from_arc({id, Pixel{x, y}})) position.apply(*action);
  return position;
}

Position apply_state_json(const Position& position, const std::string& fields, int used,
                          bool last_action_won) {
  const auto parsed_fields = nlohmann::json::parse(fields, nullptr, false);
  if (!parsed_fields.is_object())
    throw py::type_error("state must be a dict in the format of Position.state");
  return with_state_fields(position, parsed_fields, used, last_action_won);
}

Position apply_state_dict(const Position& position, const py::object& state, int used) {
  // No action can follow the one that loses the level.
  const int max_used = position.budget()
                           ? *position.budget() + (position.traits().lost_by_last_action ? 0 : 1)
                           : kForever;
  if (used < 0 || used > max_used)
    throw InputError(std::format("used is {}, outside 0 to {}", used, max_used));
  const py::object fields = py::module_::import("arcsolve._toolkit").attr("to_json")(state);
  return apply_state_json(position, fields.cast<std::string>(), used, false);
}

// The last field is the outcome without a budget, so that a win past the budget is preserved.
py::tuple reduce_position(const Position& position) {
  const py::module_ levels = py::module_::import("arcsolve._levels");
  return py::make_tuple(
      levels.attr("restore_position"),
      py::make_tuple(
          levels.attr("intern_toml")(position.with_rules(RuleSet::kOfficial).to_level_toml()),
          to_string(position.rules()), position.budget(), position.to_state_json().dump(),
          position.used(), to_string(position.with_budget(std::nullopt).outcome())));
}

Position restore_pickled_state(const Position& start, const std::string& state, int used,
                               const std::string& outcome) {
  // `outcome` may also be "lost", which is recomputed from `used` and the budget.
  return apply_state_json(start, state, used, outcome == "won");
}

py::list to_arc_actions(Position position, const py::object& actions) {
  py::list steps;
  for (const Action action : read_actions(position, actions)) {
    const auto [id, pixel] = position.to_arc(action);
    steps.append(
        py::make_tuple(id, pixel ? py::dict("x"_a = pixel->x, "y"_a = pixel->y) : py::dict()));
    position.apply(action);
  }
  return steps;
}

void bind_position(py::module_& module) {
  py::class_<Position>(module, "Position", "An immutable state of a level.")
      .def_property_readonly("name", decode_name, "The level's name.")
      .def_property_readonly("game", &Position::game, "The game's name.")
      .def_property_readonly(
          "rules", [](const Position& self) { return to_string(self.rules()); },
          "'official' or 'model'.")
      .def_property_readonly(
          "outcome", [](const Position& self) { return to_string(self.outcome()); },
          "'playing', 'won' or 'lost'.")
      .def_property_readonly("used", &Position::used,
                             "The number of actions since the level's start.")
      .def_property_readonly("budget", &Position::budget,
                             "The maximum length of a win from the level's start, or None.")
      .def_property_readonly(
          "state", [](const Position& self) { return to_python(self.to_state_json()); },
          "The state variables, as a new dict.")
      .def_property_readonly("toml", &Position::to_exact_level_toml, "The level as TOML text.")
      .def_property_readonly(
          "actions", [](const Position& self) { return to_action_words(self.actions()); },
          "The names of the available actions.")
      .def_property_readonly("codes", make_action_code_dict, "The code of each of `actions`.")
      .def("step", step_position, "action"_a,
           "Returns the position after `action`: a name, a code or a GameAction.")
      .def(
          "after",
          [](const Position& self, const py::object& actions) {
            return self.after(read_actions(self, actions));
          },
          "actions"_a, "Returns the position after `actions`, a list or a string.")
      .def("restarted", &Position::restarted, "Returns the level's initial position.")
      .def("with_budget", &Position::with_budget, "budget"_a,
           "Returns the same state with `budget` (None for no limit), and recomputes `outcome`.")
      .def(
          "with_rules",
          [](const Position& self, const std::string& rules) {
            return self.with_rules(read_rules(rules));
          },
          "rules"_a, "Returns the level's initial position under `rules`.")
      .def("with_state", apply_state_dict, "state"_a, "used"_a = 0,
           "Returns a position with the fields of `state`. Omitted fields keep their values.")
      .def(
          "frame", [](const Position& self) { return draw_frames({&self, 1}, {}); },
          "Returns the frame's palette indices, indexed [y, x].")
      .def(
          "page",
          [](const Position& self, const py::object& actions) {
            return render_replay_page(self, read_actions(self, actions));
          },
          "actions"_a = "", "Returns an HTML page that replays `actions`.")
      .def(
          "gif",
          [](const Position& self, const py::object& actions) {
            return py::bytes(encode_animation_gif(self, read_actions(self, actions)));
          },
          "actions"_a = "", "Returns a GIF that replays `actions`.")
      .def("to_arc", to_arc_actions, "actions"_a,
           "Returns an (ARC id, data) pair for each of `actions`.")
      .def("_after_arc", apply_arc_action)
      .def("_restored", restore_pickled_state)
      .def("__reduce__", reduce_position)
      .def("_repr_html_",
           [](const Position& self) {
             return py::module_::import("arcsolve._pictures").attr("position_figure")(self);
           })
      .def(
          "__eq__",
          [](const Position& self, const Position& other) {
            return is_same_level(self, other) && is_same_state(self, other) &&
                   self.used() == other.used() && self.budget() == other.budget() &&
                   self.last_action_won() == other.last_action_won();
          },
          py::is_operator())
      .def("__hash__",
           [](const Position& self) {
             return std::hash<std::string>()(self.to_state_json().dump()) + self.used();
           })
      .def("__copy__", [](const Position& self) { return self; })
      .def("__deepcopy__", [](const Position& self, const py::dict& /*memo*/) { return self; })
      .def("__str__", [](const Position& self) { return join_items(self.rows(), "\n"); })
      .def("__repr__", [](const Position& self) {
        return std::format("<Position {}, {} after {}>", escape_control_characters(self.name()),
                           to_string(self.outcome()), format_count(self.used(), "action"));
      });
}

}  // namespace

Position to_position(py::handle level) {
  if (py::isinstance<Position>(level)) return level.cast<Position>();
  try {
    return load_level(level.cast<std::filesystem::path>());
  } catch (const py::cast_error&) {
    throw py::type_error(std::format("a level is a Position, a name or a path, not {}",
                                     Py_TYPE(level.ptr())->tp_name));
  }
}

std::vector<Action> read_actions(const Position& start, const py::object& actions,
                                 std::string_view source) {
  if (py::isinstance<py::iterator>(actions)) return read_actions(start, py::list(actions), source);
  if (const auto codes = read_action_codes(actions))
    return decode_action_codes(start, *codes, source);
  const bool is_str_or_int =
      PyUnicode_CheckExact(actions.ptr()) || PyLong_CheckExact(actions.ptr());
  return parse_actions(
      start,
      std::string(py::str(is_str_or_int
                              ? actions
                              : py::module_::import("arcsolve._actions").attr("to_text")(actions))),
      source);
}

py::array_t<std::int8_t> draw_frames(std::span<const Position> positions,
                                     std::vector<py::ssize_t> shape) {
  shape.insert(shape.end(), {kScreenSide, kScreenSide});
  py::array_t<std::int8_t> frames(shape);
  for (std::int8_t* destination = frames.mutable_data(); const Position& position : positions) {
    const Frame frame = position.frame();
    std::memcpy(destination, &frame, sizeof frame);
    destination += sizeof frame;
  }
  return frames;
}

std::vector<std::string> to_action_words(const std::vector<Action>& actions) {
  std::vector<std::string> words(actions.size());
  std::ranges::transform(actions, words.begin(), to_word);
  return words;
}

void bind_positions(py::module_& module) {
  bind_position(module);
  module.def("to_position", to_position, "level"_a);
  module.def("levels", list_levels, "game"_a = "", "Returns the names of the official levels.");
  module.def(
      "load",
      [](const std::filesystem::path& level, const std::string& rules) {
        return load_level(level).with_rules(read_rules(rules));
      },
      "level"_a, "rules"_a = "official",
      "Returns the initial position of `level`, a built-in name or the path of a TOML file.");
  module.def(
      "parse",
      [](const std::string& toml, const std::string& rules) {
        return parse_level(toml).with_rules(read_rules(rules));
      },
      "toml"_a, "rules"_a = "official", "Returns the initial position of the level in `toml`.");
}

}  // namespace arcsolve::python
