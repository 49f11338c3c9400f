#include "heuristics/make_domain.h"

#include "checker/core/capabilities.h"
#include "generated/checker.h"
#include "generated/games.h"
#include "generated/heuristics.h"
#include "heuristics/core/capabilities.h"

namespace arcsolve {
namespace {

// For a game that has no tables and no beam evaluator.
template <class Level>
class DefaultDomain final : public Domain {
 public:
  explicit DefaultDomain(bool bounded) : bounded_(bounded) {}

  [[nodiscard]] std::unique_ptr<LevelSpace> create_space(const Position& from,
                                                         SpaceOptions options) const override {
    return make_default_space(*from.get_level_state<Level>()->level, from,
                              options.bounded && bounded_);
  }

  [[nodiscard]] bool has_bound() const override { return bounded_ && HasMakeBound<Level>; }

 private:
  bool bounded_;
};

template <class Level>
std::unique_ptr<Domain> make_level_domain(const Level& level, const Position& position,
                                          BoundStrength strength, Effort& effort) {
  if constexpr (HasMakeDomain<Level>) {
    return make_domain(level, position, strength, effort);
  } else {
    return std::make_unique<DefaultDomain<Level>>(strength != BoundStrength::kNone);
  }
}

}  // namespace

std::unique_ptr<Domain> make_domain(const Position& position, std::string_view heuristic,
                                    Effort& effort) {
  const BoundStrength strength = parse_heuristic(position.game(), heuristic);
  return position.visit([&](const auto& level, const auto& /*state*/) {
    return make_level_domain(level, position, strength, effort);
  });
}

}  // namespace arcsolve
