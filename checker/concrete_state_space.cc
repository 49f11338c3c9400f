#include "checker/concrete_state_space.h"

#include "checker/core/capabilities.h"
#include "checker/core/well_formed.h"
#include "checker/invariant/cartesian_abstraction.h"
#include "generated/checker.h"
#include "generated/games.h"
#include "solver/core/key.h"

namespace arcsolve {
namespace {

template <class Level>
class TypedConcreteStateSpace final : public ConcreteStateSpace {
 public:
  TypedConcreteStateSpace(const Level& level, const Position& position)
      : position_(position.with_budget(std::nullopt)),
        game_(level, position.rules()),
        key_word_count_(count_key_words(game_.key_bits())) {}

  [[nodiscard]] int get_key_word_count() const override { return key_word_count_; }
  [[nodiscard]] std::vector<Word> make_start_node() const override { return to_node(position_); }
  [[nodiscard]] bool is_valid_node(Node node) const override {
    return !find_flaw(to_position(node));
  }

  void for_each_successor(Node node, Visit visit) const override {
    game_.for_each_successor(game_.unpack(node.data()), [&](const auto& next, bool won) {
      const AnyKey key = pack_key(game_, next);
      visit(Node(key).first(key_word_count_), won ? MoveOutcome::kWin : MoveOutcome::kNone);
    });
  }

  [[nodiscard]] Position to_position(Node node) const override {
    return position_.with_state<Level>(game_.unpack(node.data()), 0);
  }

  [[nodiscard]] invariant::Entities get_entities(Node node) const override {
    if constexpr (HasThingsOf<typename Level::State>) {
      return things_of(game_.unpack(node.data()));
    }
    return invariant::things_of(to_position(node));
  }

  [[nodiscard]] std::vector<Word> to_node(const Position& position) const override {
    const AnyKey key = pack_key(game_, position.get_level_state<Level>()->state);
    return {key.begin(), key.begin() + key_word_count_};
  }

 private:
  Position position_;
  typename Level::Game game_;
  int key_word_count_;
};

template <class Level>
std::unique_ptr<ConcreteStateSpace> make_typed_state_space(const Level& level,
                                                           const Position& position) {
  return std::make_unique<TypedConcreteStateSpace<Level>>(level, position);
}

}  // namespace

std::unique_ptr<ConcreteStateSpace> ConcreteStateSpace::create(const Position& position) {
  return position.visit(
      [&](const auto& level, const auto&) { return make_typed_state_space(level, position); });
}

bool ConcreteStateSpace::concretize(Node node,
                                    invariant::CartesianAbstraction& cartesian_state) const {
  const invariant::Entities entities = get_entities(node);
  for (const invariant::Kind kind : invariant::kAllKinds) {
    for (const invariant::Pose& pose : entities[kind])
      cartesian_state.parts.push_back({kind, 1, {pose}});
  }
  return true;
}

}  // namespace arcsolve
