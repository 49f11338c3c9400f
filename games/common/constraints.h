// The restrictions on which plays of a level count: forbidden events, and a predicate that must
// hold in every state. They are part of the level, so every search, checker and stored file sees
// them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace arcsolve {

// An index into GameTraits::events.
enum class Event : std::uint8_t {};

using EventMask = std::uint32_t;

constexpr EventMask get_event_bit(Event event) { return 1U << static_cast<int>(event); }

class AnyStatePredicate {
 public:
  virtual ~AnyStatePredicate() = default;
};

// Thread-safe.
template <class State>
class StatePredicate : public AnyStatePredicate {
 public:
  [[nodiscard]] virtual bool holds_in(const State& state) const = 0;
};

struct Constraints {
  EventMask forbidden_events = 0;
  std::string expression;  // the source text of `predicate`, or empty
  // A StatePredicate of the level's State, or null.
  std::shared_ptr<const AnyStatePredicate> predicate;

  [[nodiscard]] bool empty() const { return forbidden_events == 0 && predicate == nullptr; }
  [[nodiscard]] bool forbids(Event event) const { return !permits_events(get_event_bit(event)); }
  [[nodiscard]] bool permits_events(EventMask events) const {
    return (events & forbidden_events) == 0;
  }

  template <class State>
  [[nodiscard]] bool permits_state(const State& state) const {
    if (predicate == nullptr) [[likely]] {
      return true;
    }
    return static_cast<const StatePredicate<State>&>(*predicate).holds_in(state);
  }

  bool operator==(const Constraints& other) const {
    return forbidden_events == other.forbidden_events && expression == other.expression;
  }
};

}  // namespace arcsolve
