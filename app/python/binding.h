// Declarations that the source files of the Python module share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <exception>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"
#include "portfolio/search_options.h"
#include "solver/core/abseil.h"

namespace arcsolve::python {

namespace py = pybind11;

using OptionalPath = std::optional<std::filesystem::path>;

// Positions that are stepped or queried in one call.
struct Batch {
  std::vector<Position> positions;
};

void bind_positions(py::module_& module);
void bind_batches(py::module_& module);
void bind_searches(py::module_& module);
void bind_analysis(py::module_& module);
void bind_grading(py::module_& module);

py::object to_python(const nlohmann::ordered_json& json);
// Returns the class `name` of _results.py.
py::object get_result_type(const char* name);
// `level` is a Position, or a level's name or path.
Position to_position(py::handle level);
// `actions` is a string of actions, or a name, a code or a toolkit GameAction, or a list of these.
// An InputError names `source`.
std::vector<Action> read_actions(const Position& start, const py::object& actions,
                                 std::string_view source = "actions");
// The element type is int8, as in the toolkit's frames.
py::array_t<std::int8_t> draw_frames(std::span<const Position> positions,
                                     std::vector<py::ssize_t> shape);
RuleSet read_rules(const std::string& name);
std::vector<std::string> to_action_words(const std::vector<Action>& actions);

// Returns a NumPy array of field(item) for each of `items`.
template <class Item, class Field>
auto make_field_array(const std::vector<Item>& items, const Field& field) {
  // Given a count instead of a shape, pybind11 before 2.12 sets a wrong stride under NumPy 2.
  py::array_t<std::invoke_result_t<Field, Item>> values(std::vector{std::ssize(items)});
  std::ranges::transform(items, values.mutable_data(), field);
  return values;
}

// Runs a search without the GIL. `keywords` are the fields of `Options` in _core.pyi. Ctrl-C or an
// exception in the callback stops the search, and run() then raises it. At interpreter exit, a
// search on a daemon thread stops with SystemExit.
class SearchCall {
 public:
  explicit SearchCall(const py::kwargs& keywords, py::handle on_progress = py::none(),
                      OptionalPath certificate = std::nullopt,
                      OptionalPath work_dir = std::nullopt);
  SearchCall(const SearchCall&) = delete;
  SearchCall& operator=(const SearchCall&) = delete;

  // Returns a listener that calls callback(convert(progress)), or null if `callback` is None.
  template <class Progress>
  std::function<void(const Progress&)> make_listener(py::handle callback,
                                                     py::object (*convert)(const Progress&)) {
    if (callback.is_none()) return nullptr;
    if (PyCallable_Check(callback.ptr()) == 0)
      throw py::type_error("on_progress must be a function");
    return [this, callback, convert](const Progress& progress) {
      run_with_gil([&] { invoke_callback(callback, convert(progress).release()); });
    };
  }

  template <class Search>
  auto run(const Search& search) {
    std::optional<decltype(search(options_))> result;
    run_without_gil([&] { result.emplace(search(options_)); });
    return std::move(result).value();
  }

 private:
  // Steals the reference to `argument`.
  static void invoke_callback(py::handle callback, py::handle argument);
  void run_without_gil(absl::FunctionRef<void()> search);
  // Runs Python code from within the search, on the thread that called run().
  void run_with_gil(absl::FunctionRef<void()> code);

  PyThreadState* thread_state_ = nullptr;  // saved while the GIL is released
  SearchOptions options_;
  std::exception_ptr pending_exception_;
};

}  // namespace arcsolve::python
