// The grader, the oracle and the tracker. The Python package wraps their results in typed classes.
#include <format>
#include <nlohmann/json.hpp>

#include "app/api/grade.h"
#include "app/api/grade_paths.h"
#include "app/grade/game_export.h"
#include "app/grade/game_oracle.h"
#include "app/page/pages.h"
#include "app/python/binding.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::python {
namespace {

using namespace py::literals;

struct TrackerBinding {
  // Shared with `tracker`. Its baselines are computed lazily.
  std::shared_ptr<CustomGame> custom;
  Tracker tracker;
  GameOracle oracle;
};

Oracle::QueryKind to_query_kind(bool all_best) {
  return all_best ? Oracle::QueryKind::kAllBest : Oracle::QueryKind::kDistance;
}

py::tuple make_answer_tuple(const Position& position, const Answer& answer) {
  return py::make_tuple(
      to_finite_bound(answer.distance.lower), to_finite_bound(answer.distance.upper),
      to_action_words(decode_action_mask(position, answer.best)), answer.all_best);
}

py::tuple query_batch(Oracle& oracle, const Batch& batch, bool all_best,
                      const OptionalPath& work_dir, const py::kwargs& keywords) {
  SearchCall call(keywords, py::none(), {}, work_dir);
  if (work_dir) oracle.use_directory(*work_dir);
  const Oracle::QueryKind query_kind = to_query_kind(all_best);
  std::vector<Answer> answers = oracle.look_up_bounds(batch.positions);
  // A search releases the GIL, so it needs a copy of the positions. The copy costs more than the
  // look-ups, so it is made only if an answer is unresolved.
  if (!std::ranges::all_of(
          answers, [&](const Answer& answer) { return Oracle::is_resolved(answer, query_kind); })) {
    answers = call.run([&, positions = batch.positions](const SearchOptions& options) {
      return oracle.query_positions(positions, options, query_kind);
    });
  }
  return py::make_tuple(
      make_field_array(answers, [](const Answer& answer) { return answer.distance.lower; }),
      make_field_array(answers, [](const Answer& answer) { return answer.distance.upper; }),
      make_field_array(answers, [](const Answer& answer) { return answer.best; }),
      make_field_array(answers, [](const Answer& answer) { return answer.all_best; }));
}

void find_baselines(CustomGame& game, const py::kwargs& keywords) {
  if (!game.baselines.empty()) return;
  game = SearchCall(keywords).run([copy = game](const SearchOptions& options) {
    CustomGame result = copy;
    result.find_baselines(options);
    return result;
  });
}

py::list grade_recordings(const std::vector<std::filesystem::path>& recordings, bool is_list,
                          std::optional<CustomGame> game, const std::string& rules, bool totals,
                          bool only_reset_levels, bool competition, const OptionalPath& work_dir,
                          const OptionalPath& html, py::handle on_progress,
                          const py::kwargs& keywords) {
  SearchCall call(keywords, py::none(), {}, work_dir);
  PathGuard guard = make_grade_path_guard(recordings, game, work_dir, "work_dir");
  if (html) guard.add_output(*html, "html");
  GradeOptions options;
  options.tracking = {"", read_rules(rules), only_reset_levels, competition};
  options.totals_only = totals;
  options.on_progress =
      call.make_listener<GradeProgress>(on_progress, [](const GradeProgress& progress) {
        return get_result_type("GradeProgress")(progress.settled, progress.steps, progress.seconds);
      });
  py::list reports;
  std::vector<std::pair<std::string, RankingKey>> ranking_keys;
  for (const std::filesystem::path& path : recordings) {
    const RecordingFile file = call.run([&](const SearchOptions& search) {
      options.search = search;
      if (game && !options.tracking.custom) use_levels(*game, options);
      return read_recordings(path, options);
    });
    if (!is_list && file.recordings.size() > 1) {
      throw InputError(
          std::format("{}: it holds {} recordings; grade([path]) returns all their reports",
                      escape_control_characters(path.string()), file.recordings.size()));
    }
    for (const Recording& recording : file.recordings) {
      const Report report = call.run([&](const SearchOptions& search) {
        options.search = search;
        return grade(recording, options);
      });
      if (html) write_file(*html, render_report_page(report));
      reports.append(to_python(to_json(report)));
      ranking_keys.emplace_back(report.game, compute_ranking_key(report));
    }
  }
  for (std::size_t index = 0; index < ranking_keys.size(); ++index) {
    reports[index]["rank"] = 1 + std::ranges::count_if(ranking_keys, [&](const auto& other) {
                               return other.first == ranking_keys[index].first &&
                                      other.second.is_ranked_above(ranking_keys[index].second);
                             });
  }
  return reports;
}

void bind_grader(py::module_& module) {
  py::class_<CustomGame>(module, "CustomGame")
      .def(py::init<std::vector<Position>>(), "levels"_a)
      .def_readonly("levels", &CustomGame::levels, py::return_value_policy::copy)
      .def(
          "add_plan",
          [](CustomGame& self, std::size_t level_index, const py::object& actions,
             const std::string& source) {
            self.add_plan(level_index, read_actions(self.levels.at(level_index), actions, source),
                          source);
          },
          "level_index"_a, "actions"_a, "source"_a)
      .def_readonly("warnings", &CustomGame::warnings);
  module.def(
      "load_game", [](const std::filesystem::path& source) { return CustomGame::load({source}); },
      "levels"_a);
  module.def(
      "export",
      [](CustomGame& game, const std::filesystem::path& output, const std::string& name,
         const py::kwargs& keywords) {
        validate_export(game, name, output);
        find_baselines(game, keywords);
        return export_game(game, name, output);
      },
      "levels"_a, "output"_a, "name"_a);
  module.def("grade", grade_recordings, "recording"_a, "is_list"_a, "levels"_a, "rules"_a,
             "totals"_a, "only_reset_levels"_a, "competition"_a, "work_dir"_a, "html"_a,
             "on_progress"_a);
}

void bind_oracle(py::module_& module) {
  module.attr("NO_WIN") = kForever;
  py::class_<Oracle>(module, "Oracle")
      .def(py::init<const Position&>(), "level"_a)
      .def_property_readonly("table_size", &Oracle::get_table_size)
      .def(
          "learn",
          [](Oracle& self, const py::object& actions, const Position& start) {
            self.insert_route(start, read_actions(start, actions));
            self.save_changes();
          },
          "actions"_a, "start"_a)
      .def("ask_batch", query_batch, "positions"_a, "all_best"_a, "work_dir"_a)
      .def(
          "ask",
          [](Oracle& self, const Position& position, bool all_best, const OptionalPath& work_dir,
             const py::kwargs& keywords) {
            return make_answer_tuple(position, SearchCall(keywords, py::none(), {}, work_dir)
                                                   .run([&](const SearchOptions& options) {
                                                     return self.query_positions(
                                                         {&position, 1}, options,
                                                         to_query_kind(all_best))[0];
                                                   }));
          },
          "position"_a, "all_best"_a, "work_dir"_a);
}

void bind_tracker(py::module_& module) {
  py::class_<TrackerBinding>(module, "Tracker")
      .def(
          py::init([](const std::string& game, std::optional<CustomGame> levels,
                      const std::string& rules, bool only_reset_levels, bool competition) {
            const auto custom = levels ? std::make_shared<CustomGame>(std::move(*levels)) : nullptr;
            return new TrackerBinding{
                custom, Tracker({game, read_rules(rules), only_reset_levels, competition, custom})};
          }),
          "game"_a, "levels"_a, "rules"_a, "only_reset_levels"_a, "competition"_a)
      .def("observe",
           [](TrackerBinding& self, std::string json, const std::optional<std::string>& action,
              std::optional<std::pair<int, int>> pixel) {
             Observation observation = parse_observation(json);
             if (pixel) observation.action = {kClickId, Pixel{pixel->first, pixel->second}};
             return action ? self.tracker.observe_with_action_text(observation, *action)
                           : self.tracker.observe(observation);
           })
      .def_property_readonly("started",
                             [](const TrackerBinding& self) { return self.tracker.has_started(); })
      .def_property_readonly("level",
                             [](const TrackerBinding& self) {
                               return self.tracker.get_session().get_level_index() + 1;
                             })
      .def_property_readonly("outcome",
                             [](const TrackerBinding& self) {
                               return to_string(self.tracker.get_session().get_outcome());
                             })
      .def_property_readonly(
          "positions",
          [](const TrackerBinding& self) { return self.tracker.get_candidate_positions(); })
      .def("report",
           [](TrackerBinding& self) {
             if (self.custom) find_baselines(*self.custom, py::kwargs());
             return to_python(to_json(make_report(self.tracker)));
           })
      .def(
          "learn",
          [](TrackerBinding& self, const py::object& actions, const OptionalPath& work_dir) {
            const Position start = self.tracker.get_candidate_positions()[0];
            const std::shared_ptr<Oracle> oracle = self.oracle.get_oracle(start);
            if (work_dir) oracle->use_directory(*work_dir);
            oracle->insert_route(start, read_actions(start, actions));
            oracle->save_changes();
          },
          "actions"_a, "work_dir"_a)
      .def(
          "advise",
          [](TrackerBinding& self, bool all_best, const OptionalPath& work_dir,
             const py::kwargs& keywords) {
            const std::vector<Position> positions = self.tracker.get_candidate_positions();
            const bool is_certain = self.tracker.is_certain();
            return make_answer_tuple(positions[0], SearchCall(keywords, py::none(), {}, work_dir)
                                                       .run([&](const SearchOptions& options) {
                                                         return self.oracle.advise(
                                                             positions, is_certain, options,
                                                             to_query_kind(all_best));
                                                       }));
          },
          "all_best"_a, "work_dir"_a);
}

}  // namespace

void bind_grading(py::module_& module) {
  bind_grader(module);
  bind_oracle(module);
  bind_tracker(module);
}

}  // namespace arcsolve::python
