#pragma once

#include <string>

#include "portfolio/search_options.h"

namespace arcsolve::cli {

// Prints a line when a bound improves, at most once a second, and otherwise at growing intervals.
// Prints nothing in the first second.
class ProgressPrinter {
 public:
  explicit ProgressPrinter(const std::string& label);

  void operator()(const Progress& progress);

 private:
  std::string label_;
  Progress last_printed_;
};

}  // namespace arcsolve::cli
