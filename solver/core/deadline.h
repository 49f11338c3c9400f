// A timeout that starts at construction. Abseil's clock is unsuitable: it is not monotonic.
#pragma once

#include <chrono>
#include <limits>

namespace arcsolve {

class Deadline {
 public:
  // A `timeout_seconds` of 0 means no limit.
  explicit Deadline(double timeout_seconds = 0)
      : timeout_seconds_(timeout_seconds == 0 ? std::numeric_limits<double>::infinity()
                                              : timeout_seconds) {}

  [[nodiscard]] double get_elapsed_seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
  }
  [[nodiscard]] double get_remaining_seconds() const {
    return timeout_seconds_ - get_elapsed_seconds();
  }
  [[nodiscard]] bool has_passed() const { return get_remaining_seconds() < 0; }

 private:
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
  double timeout_seconds_;
};

}  // namespace arcsolve
