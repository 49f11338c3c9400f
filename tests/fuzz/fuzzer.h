// Code shared by the fuzzers. Each defines fuzz_one_input(), which may throw only InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "games/levels.h"
#include "solver/core/effort.h"
#include "solver/core/error.h"

namespace arcsolve::fuzzing {

// Consumes the fuzzer's bytes as decisions. Once they are exhausted, consume_index() returns 0.
class FuzzInput {
 public:
  explicit FuzzInput(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] std::string_view get_remaining_bytes() const { return bytes_; }

  std::string_view consume_bytes(std::size_t max_count) {
    const std::string_view consumed = bytes_.substr(0, max_count);
    bytes_.remove_prefix(consumed.size());
    return consumed;
  }

  int consume_index(std::size_t limit) {
    std::size_t value = 0;
    for (const char byte : consume_bytes(limit <= 256 ? 1 : 3)) {
      value = value << 8 | static_cast<std::uint8_t>(byte);
    }
    return static_cast<int>(value % limit);
  }

  template <class List>
  auto& pick_element(List& list) {
    return list[consume_index(std::size(list))];
  }

 private:
  std::string_view bytes_;
};

inline void require_property(bool condition, const char* description) {
  if (!condition) throw std::logic_error(description);
}

inline Limits make_fuzz_limits() { return {.threads = 1, .seconds = 0.2, .memory = 256 << 20}; }

inline const std::vector<Position>& get_official_levels() {
  static const std::vector<Position> levels = [] {
    std::vector<Position> loaded;
    for (const std::string& name : get_official_level_names()) loaded.push_back(load_level(name));
    return loaded;
  }();
  return levels;
}

// Applies one action, unless `position` is terminal.
inline void play_fuzzed_action(Position& position, FuzzInput& input) {
  if (position.outcome() != Outcome::kPlaying) return;
  const std::vector<Action> actions = position.actions();
  position.apply(input.pick_element(actions));
}

// Overwrites, inserts or removes a few bytes.
inline void mutate_bytes(std::string& bytes, FuzzInput& input) {
  const int offset = input.consume_index(bytes.size() + 1);
  const std::string_view text = input.consume_bytes(input.consume_index(9));
  bytes.replace(offset, input.consume_index(2) == 0 ? text.size() : input.consume_index(9), text);
}

void fuzz_one_input(FuzzInput input);

}  // namespace arcsolve::fuzzing

// NOLINTNEXTLINE(misc-definitions-in-headers): each program has one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace arcsolve;
  try {
    fuzzing::fuzz_one_input(fuzzing::FuzzInput({reinterpret_cast<const char*>(data), size}));
  } catch (const InputError& error) {
    fuzzing::require_property(*error.what() != '\0', "an error names its cause");
  }
  return 0;
}
