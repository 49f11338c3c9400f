// Results are returned as the CLI's JSON, which the Python package wraps in typed classes.

#include <format>
#include <nlohmann/json.hpp>

#include "app/api/check.h"
#include "app/api/generate.h"
#include "app/api/prove.h"
#include "app/api/solve.h"
#include "app/frames/frames.h"
#include "app/page/pages.h"
#include "app/python/binding.h"
#include "checker/constraints.h"
#include "games/action_list.h"
#include "portfolio/search_paths.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::python {
namespace {

using namespace py::literals;

// Rejects an `html` path that conflicts with the search's paths, which the search itself validates.
void validate_page_path(const OptionalPath& html, const Position& position,
                        const OptionalPath& certificate, const OptionalPath& work_dir) {
  if (!html) return;
  guard_search_paths(position, {.certificate = certificate, .work_dir = work_dir})
      .add_output(*html, "html");
}

// Returns an empty plan if `actions` is None.
std::vector<Action> read_initial_plan(const Position& position, const py::object& actions) {
  if (actions.is_none()) return {};
  std::vector<Action> plan = read_actions(position, actions, "initial_plan");
  validate_plan(position, plan, "initial_plan");
  return plan;
}

py::object solve_position(const Position& position, const std::string& algorithm,
                          const py::object& initial_plan, const OptionalPath& certificate,
                          const OptionalPath& work_dir, const OptionalPath& html,
                          py::handle on_progress, const py::kwargs& keywords) {
  validate_page_path(html, position, certificate, work_dir);
  const std::vector<Action> plan = read_initial_plan(position, initial_plan);
  const Solution solution = SearchCall(keywords, on_progress, certificate, work_dir)
                                .run([&](const SearchOptions& options) {
                                  return solve(position, options, parse_algorithm(algorithm), plan);
                                });
  if (html) write_file(*html, render_solution_page(position, solution));
  return to_python(to_json(position, solution));
}

py::object solve_reading(const FrameReading& reading, const std::string& algorithm,
                         const py::object& initial_plan, const OptionalPath& certificate,
                         const OptionalPath& html, py::handle on_progress,
                         const py::kwargs& keywords) {
  validate_page_path(html, reading.get_assumed_position(), certificate, std::nullopt);
  const std::vector<Action> plan = read_initial_plan(reading.get_assumed_position(), initial_plan);
  const FrameSolution frame_solution =
      SearchCall(keywords, on_progress, certificate).run([&](const SearchOptions& options) {
        return solve_frame(reading, options, parse_algorithm(algorithm), plan);
      });
  if (html)
    write_file(*html, render_solution_page(frame_solution.get_position(), frame_solution.solution,
                                           frame_solution.reading.format_notes()));
  return to_python(to_json(frame_solution));
}

py::object prove_position(const Position& position, std::optional<int> within,
                          const OptionalPath& certificate, const OptionalPath& work_dir,
                          const OptionalPath& html, py::handle on_progress,
                          const py::kwargs& keywords) {
  validate_page_path(html, position, certificate, work_dir);
  const Proof proof =
      SearchCall(keywords, on_progress, certificate, work_dir)
          .run([&](const SearchOptions& options) { return prove(position, options, within); });
  if (html) write_file(*html, render_proof_page(position, proof));
  return to_python(to_json(position, proof));
}

py::object check_position(const Position& position, const OptionalPath& certificate,
                          const std::optional<std::string>& invariant, const OptionalPath& html,
                          const py::kwargs& keywords) {
  if (certificate.has_value() == invariant.has_value()) {
    throw py::type_error("check takes either a certificate or an invariant");
  }
  PathGuard guard = guard_search_paths(position, {});
  if (certificate) guard.add_input(*certificate);
  if (html) guard.add_output(*html, "html");
  const Verdict verdict = SearchCall(keywords).run([&](const SearchOptions& options) {
    return certificate ? check_certificate(position, *certificate, options.limits)
                       : check_invariant(position, *invariant, options.limits);
  });
  if (html) write_file(*html, render_verdict_page(position, verdict));
  return to_python(to_json(position, verdict));
}

Position generate_position(const std::string& game, std::uint64_t seed,
                           const std::optional<std::string>& size,
                           const std::optional<std::string>& shortest, const py::kwargs& keywords) {
  GenerateOptions generate_options = {.seed = seed};
  if (size) generate_options.size = parse_level_size(*size);
  if (shortest) generate_options.shortest = parse_length_range(*shortest);
  try {
    return SearchCall(keywords).run([&](const SearchOptions& options) {
      generate_options.limits = options.limits;
      return generate(game, generate_options);
    });
  } catch (const LimitReached& error) {
    PyErr_Format(error.get_limit() == Limit::kTime ? PyExc_TimeoutError : PyExc_MemoryError,
                 "no level yet: stopped by the %s", error.what());
    throw py::error_already_set();
  }
}

void bind_frames(py::module_& module) {
  py::class_<FrameReading>(module, "FrameReading", "The positions that match a frame.",
                           py::dynamic_attr())
      .def_property_readonly(
          "positions", [](const FrameReading& self) { return self.positions; },
          "The matching positions, with `assumed` first.")
      .def_property_readonly(
          "assumed", [](const FrameReading& self) { return self.get_assumed_position(); },
          "The position that `solve` plans for.")
      .def_property_readonly("notes", &FrameReading::format_notes,
                             "A sentence for each assumption.")
      .def_readonly("official", &FrameReading::official, "Whether the level is a built-in one.")
      .def_readonly("complete", &FrameReading::complete,
                    "False if `positions` is truncated because too many match.")
      .def_readonly("numbers_open", &FrameReading::numbers_open,
                    "Whether each position represents every permutation of its doughnut IDs.")
      .def("__reduce__",
           [](const py::object& self) {
             return py::make_tuple(py::module_::import("arcsolve._levels").attr("restore_reading"),
                                   self.attr("_source"));
           })
      .def("_repr_html_",
           [](const FrameReading& self) {
             return py::cast(self.get_assumed_position()).attr("_repr_html_")();
           })
      .def("__repr__", [](const FrameReading& self) {
        return std::format("<FrameReading of {}, {}>",
                           escape_control_characters(self.get_assumed_position().name()),
                           format_count(std::ssize(self.positions), "position"));
      });
  module.def(
      "read_frame",
      [](std::string json, const std::string& rules) {
        return SearchCall(py::kwargs()).run([&](const SearchOptions& options) {
          return read_frame_json(json, read_rules(rules), options.limits);
        });
      },
      "frame"_a, "rules"_a);
}

}  // namespace

void bind_searches(py::module_& module) {
  bind_frames(module);
  module.def(
      "constrain",
      [](const Position& start, std::vector<std::string> forbid,
         std::optional<std::string> constraint) {
        return constrain(start, {std::move(forbid), std::move(constraint)});
      },
      "start"_a, "forbid"_a, "constraint"_a);
  module.def(
      "constrain",
      [](FrameReading start, std::vector<std::string> forbid,
         std::optional<std::string> constraint) {
        start.set_constraints({std::move(forbid), std::move(constraint)});
        return start;
      },
      "start"_a, "forbid"_a, "constraint"_a);
  module.def("solve", solve_position, "start"_a, "algorithm"_a, "initial_plan"_a, "certificate"_a,
             "work_dir"_a, "html"_a, "on_progress"_a);
  module.def("solve_frame", solve_reading, "start"_a, "algorithm"_a, "initial_plan"_a,
             "certificate"_a, "html"_a, "on_progress"_a);
  module.def("prove", prove_position, "position"_a, "within"_a, "certificate"_a, "work_dir"_a,
             "html"_a, "on_progress"_a);
  module.def("check", check_position, "position"_a, "certificate"_a, "invariant"_a, "html"_a);
  module.def("generate", generate_position, "game"_a, "seed"_a, "size"_a, "shortest"_a);
}

}  // namespace arcsolve::python
