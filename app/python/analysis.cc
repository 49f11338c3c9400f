#include <nlohmann/json.hpp>

#include "app/api/always.h"
#include "app/api/analyse.h"
#include "app/python/binding.h"

namespace arcsolve::python {

void bind_analysis(py::module_& module) {
  module.def(
      "prove_always",
      [](const Position& position, const std::string& expression, std::optional<int> within,
         const std::optional<std::filesystem::path>& certificate, const py::kwargs& keywords) {
        const AlwaysProof proof =
            SearchCall(keywords, py::none(), certificate).run([&](const SearchOptions& options) {
              return prove_always(position, expression, options, within);
            });
        return py::make_tuple(to_python(to_json(position, proof)),
                              proof.certified_bound.has_value());
      },
      py::arg("position"), py::arg("expression"), py::arg("within"), py::arg("certificate"));
  module.def(
      "analyse", [](const Position& position, py::handle on_progress, const py::kwargs& keywords) {
        return to_python(to_json(
            position, SearchCall(keywords, on_progress).run([&](const SearchOptions& options) {
              return analyse(position, options);
            })));
      });
}

}  // namespace arcsolve::python
