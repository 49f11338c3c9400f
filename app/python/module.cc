#include <cxxabi.h>
#include <unistd.h>

#include <chrono>
#include <format>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/python/binding.h"
#include "solver/core/deadline.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::python {
namespace {

constexpr int kMaxThreadCount = 1024;

// The GIL guards both variables.
int running_search_count = 0;
std::optional<std::thread::id> exiting_thread;

// An atexit handler: it runs before finalization, while daemon threads can still exit cleanly.
void stop_searches() {
  constexpr double kShutdownTimeoutSeconds = 3;  // a callback or a pipe may block indefinitely
  exiting_thread = std::this_thread::get_id();
  for (const Deadline deadline(kShutdownTimeoutSeconds);
       running_search_count > 0 && !deadline.has_passed();) {
    const py::gil_scoped_release gil_release;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void check_signals_and_shutdown() {
  if (exiting_thread && *exiting_thread != std::this_thread::get_id()) {
    PyErr_SetNone(PyExc_SystemExit);
  } else if (PyErr_CheckSignals() == 0) {
    return;
  }
  throw py::error_already_set();
}

// During finalization, Python terminates a thread that requests the GIL by a forced unwind, which
// would abort the process in a search's destructors. Such a thread blocks until exit instead.
void run_with_shutdown_guard(absl::FunctionRef<void()> code) {
  try {
    code();
  } catch (const abi::__forced_unwind&) {
    while (true) pause();
  }
}

template <class Value>
Value read_option(const std::string& name, py::handle value) {
  try {
    return value.cast<Value>();
  } catch (const py::cast_error&) {
    throw py::type_error(std::format("{} cannot be {}", name, std::string(py::repr(value))));
  }
}

}  // namespace

py::object to_python(const nlohmann::ordered_json& json) {
  return py::module_::import("json").attr("loads")(
      json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

py::object get_result_type(const char* name) {
  return py::module_::import("arcsolve._results").attr(name);
}

RuleSet read_rules(const std::string& name) { return parse_rules(name, "rules"); }

SearchCall::SearchCall(const py::kwargs& keywords, py::handle on_progress, OptionalPath certificate,
                       OptionalPath work_dir) {
  options_.on_progress = make_listener<Progress>(on_progress, [](const Progress& progress) {
    return get_result_type("Progress")(progress.length, progress.lower_bound,
                                       progress.stats.expanded, progress.stats.seconds,
                                       to_action_words(progress.actions));
  });
  options_.certificate = std::move(certificate);
  options_.work_dir = std::move(work_dir);
  Limits& limits = options_.limits;
  for (const auto& [key, value] : keywords) {
    const auto name = key.cast<std::string>();
    if (name == "time_limit") {
      limits.seconds = read_option<std::optional<double>>(name, value).value_or(0);
    } else if (name == "threads") {
      limits.threads = read_option<int>(name, value);
    } else if (name == "memory_limit") {
      limits.memory = read_option<std::size_t>(name, value);
    } else if (name == "seed") {
      options_.seed = read_option<std::uint64_t>(name, value);
    } else if (name == "heuristic") {
      options_.heuristic = to_lower_case(read_option<std::string>(name, value));
    } else {
      throw py::type_error(std::format("unexpected keyword argument {}", quote_truncated(name)));
    }
  }
  if (!(limits.seconds >= 0)) {
    throw InputError(std::format("time_limit must be 0 or more seconds, not {}", limits.seconds));
  }
  if (limits.threads < 0 || limits.threads > kMaxThreadCount) {
    throw InputError(
        std::format("threads must be from 0 to {}, not {}", kMaxThreadCount, limits.threads));
  }
  limits.interrupted = [this] {
    run_with_gil(check_signals_and_shutdown);
    return pending_exception_ != nullptr;
  };
}

// Uses no object with a destructor, because finalization may unwind this call without the GIL.
void SearchCall::invoke_callback(py::handle callback, py::handle argument) {
  const py::handle result = PyObject_CallOneArg(callback.ptr(), argument.ptr());
  argument.dec_ref();
  if (!result) throw py::error_already_set();
  result.dec_ref();
}

void SearchCall::run_without_gil(absl::FunctionRef<void()> search) {
  check_signals_and_shutdown();
  ++running_search_count;
  thread_state_ = PyEval_SaveThread();
  std::exception_ptr search_exception;
  try {
    search();
  } catch (...) {
    search_exception = std::current_exception();
  }
  run_with_shutdown_guard([&] { PyEval_RestoreThread(thread_state_); });
  --running_search_count;
  if (pending_exception_ || search_exception)
    std::rethrow_exception(pending_exception_ ? pending_exception_ : search_exception);
}

void SearchCall::run_with_gil(absl::FunctionRef<void()> code) {
  if (pending_exception_) return;
  run_with_shutdown_guard([&] {
    PyEval_RestoreThread(thread_state_);
    try {
      code();
    } catch (const std::exception&) {
      pending_exception_ = std::current_exception();
    }
    PyEval_SaveThread();
  });
}

}  // namespace arcsolve::python

PYBIND11_MODULE(_core, module) {
  module.attr("__version__") = ARCSOLVE_VERSION;
  pybind11::register_exception<arcsolve::InputError>(module, "InputError", PyExc_ValueError).doc() =
      "Invalid input. The message gives the location and the cause.";
  module.attr("PALETTE") = arcsolve::kPaletteRgb;
  pybind11::module_::import("atexit").attr("register")(
      pybind11::cpp_function(arcsolve::python::stop_searches));
  arcsolve::python::bind_positions(module);
  arcsolve::python::bind_batches(module);
  arcsolve::python::bind_searches(module);
  arcsolve::python::bind_analysis(module);
  arcsolve::python::bind_grading(module);
}
