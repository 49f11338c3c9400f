#include <format>

#include "app/python/binding.h"
#include "games/action_code.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::python {
namespace {

using namespace py::literals;

Batch make_batch(const py::iterable& levels) {
  if (py::isinstance<py::str>(levels))
    throw py::type_error("Batch needs a list of levels, not one");
  Batch batch;
  for (const py::handle level : levels) batch.positions.push_back(to_position(level));
  return batch;
}

// Validates all action codes before it applies any, so an error leaves `batch` unchanged.
void step_batch(Batch& batch, const py::object& action_codes, bool strict) {
  const py::array actions(action_codes);
  if (std::string_view("iu").find(actions.dtype().kind()) == std::string_view::npos ||
      actions.ndim() != 1 || actions.size() != std::ssize(batch.positions)) {
    throw InputError(std::format("the actions must be a 1-D array of {}",
                                 format_count(std::ssize(batch.positions), "integer")));
  }
  const py::array_t<std::int64_t, py::array::c_style | py::array::forcecast> codes(actions);
  const std::int64_t* const code_data = codes.data();
  for (std::size_t index = 0; strict && index < batch.positions.size(); ++index) {
    if (code_data[index] == 0 || decode_action(batch.positions[index], code_data[index])) continue;
    throw InputError(std::format("actions[{}]: {} has no action with code {}", index,
                                 escape_control_characters(batch.positions[index].name()),
                                 code_data[index]));
  }
  for (std::size_t index = 0; index < batch.positions.size(); ++index) {
    Position& position = batch.positions[index];
    if (code_data[index] == 0) {
      position = position.restarted();
    } else if (position.outcome() == Outcome::kPlaying) {
      if (const auto action = decode_action(position, code_data[index])) position.apply(*action);
    }
  }
}

template <Outcome kOutcome>
py::array_t<bool> make_outcome_mask(const Batch& batch) {
  return make_field_array(batch.positions,
                          [](const Position& position) { return position.outcome() == kOutcome; });
}

ActionMask compute_action_mask(const Position& position) {
  ActionMask mask = 0;
  for (const Action action : position.actions()) mask |= 1U << encode_action(position, action);
  return mask;
}

Position& get_batch_position(Batch& batch, py::ssize_t index) {
  const py::ssize_t size = std::ssize(batch.positions);
  if (index < -size || index >= size) {
    throw py::index_error(
        std::format("index {} is out of range for a batch of size {}", index, size));
  }
  return batch.positions[index < 0 ? index + size : index];
}

}  // namespace

void bind_batches(py::module_& module) {
  py::class_<Batch>(module, "Batch", "A list of positions that are stepped in one call.")
      .def(py::init(&make_batch), "positions"_a)
      .def("step", step_batch, "actions"_a, py::kw_only(), "strict"_a = true,
           "Applies one action code per position. An invalid code raises InputError if `strict`, "
           "and is otherwise skipped.")
      .def(
          "frames",
          [](const Batch& self) {
            return draw_frames(self.positions, {std::ssize(self.positions)});
          },
          "Returns the frames, indexed [position, y, x].")
      .def(
          "action_masks",
          [](const Batch& self) { return make_field_array(self.positions, compute_action_mask); },
          "Returns a bit mask per position, with bit i set if code i is one of its actions.")
      .def_property_readonly("won", make_outcome_mask<Outcome::kWon>, "Which positions are won.")
      .def_property_readonly("lost", make_outcome_mask<Outcome::kLost>, "Which positions are lost.")
      .def("__len__", [](const Batch& self) { return self.positions.size(); })
      .def(
          "__getitem__",
          [](Batch& self, py::ssize_t index) { return get_batch_position(self, index); }, "index"_a)
      .def(
          "__setitem__",
          [](Batch& self, py::ssize_t index, py::handle level) {
            const Position position = to_position(level);
            get_batch_position(self, index) = position;
          },
          "index"_a, "level"_a)
      .def("__reduce__",
           [](const Batch& self) {
             return py::make_tuple(py::type::of<Batch>(), py::make_tuple(self.positions));
           })
      .def("__repr__", [](const Batch& self) {
        return std::format("<Batch of {}>", format_count(std::ssize(self.positions), "position"));
      });
}

}  // namespace arcsolve::python
