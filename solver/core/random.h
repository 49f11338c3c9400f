#pragma once

#include <cstdint>
#include <random>

namespace arcsolve {

// Seeded random values that, unlike the std distributions, are the same in every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t draw_bits() { return engine_(); }

  // Returns a value in [low, high].
  int draw_int(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool draw_bool(int percent) { return draw_int(0, 99) < percent; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace arcsolve
