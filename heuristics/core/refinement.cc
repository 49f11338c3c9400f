#include "heuristics/core/refinement.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "checker/core/fields.h"

namespace arcsolve {

// A best-first search that re-expands a node whenever its may-set has grown.
class Refinement::Closure {
 public:
  enum Result : std::uint8_t { kClosed, kReachesGoal, kTooLarge, kRunning };

  Closure(const Abstraction& abstraction, const Refiner& refiner, SafetyCondition condition,
          Effort& effort)
      : abstraction_(abstraction),
        refiner_(refiner),
        condition_(std::move(condition)),
        effort_(effort),
        nodes_(abstraction, effort) {
    add_node(abstraction_.make_start_node(), 0);
  }

  Result step(std::int64_t work_limit) {
    constexpr int kWorkPerStep = 200'000;
    constexpr int kLookupWork = 4;
    constexpr int kBadStateTestWork = 100;
    const std::int64_t yield_threshold = work_ + kWorkPerStep;
    std::vector<Word> node;
    for (int iteration = 0; min_distance_ < pending_.size(); ++iteration) {
      if (pending_[min_distance_].empty()) {
        ++min_distance_;
        continue;
      }
      if (iteration % 64 == 0) effort_.check();
      if (work_ > work_limit || nodes_.get_words().size_bytes() > kMaxClosedSetBytes)
        return kTooLarge;
      if (work_ > yield_threshold) return kRunning;
      last_expanded_ = pending_[min_distance_].front();
      pending_[min_distance_].pop_front();
      is_pending_[last_expanded_] = false;
      node.assign(nodes_[last_expanded_].begin(), nodes_[last_expanded_].end());
      work_ += 2 * std::ssize(node) + (condition_.is_bad_state ? kBadStateTestWork : 0);
      if (condition_.is_violated_at(node)) return kReachesGoal;
      abstraction_.for_each_successor(node, [&](Node next, MoveOutcome outcome) {
        work_ += kLookupWork + std::ssize(next);
        if (condition_.is_violated_by_move(next, outcome))
          goal_node_.assign(next.begin(), next.end());
        if (outcome != MoveOutcome::kWin) add_node(next, last_expanded_);
      });
      if (!goal_node_.empty()) return kReachesGoal;
    }
    return kClosed;
  }

  [[nodiscard]] std::int64_t get_work() const { return work_; }
  NodeSet take_nodes() { return std::move(nodes_); }

  [[nodiscard]] std::vector<Node> extract_goal_path() const {
    std::vector<Node> path;
    if (!goal_node_.empty()) path.emplace_back(goal_node_);
    for (NodeSet::NodeId node_id = last_expanded_; node_id != 0; node_id = parents_[node_id]) {
      path.push_back(nodes_[node_id]);
    }
    path.push_back(nodes_[0]);
    std::ranges::reverse(path);
    return path;
  }

 private:
  void add_node(Node node, NodeSet::NodeId parent) {
    const auto [node_id, changed] = nodes_.insert(node);
    if (!changed) return;
    if (node_id == parents_.size()) {
      parents_.push_back(parent);
      is_pending_.push_back(false);
    }
    if (is_pending_[node_id]) return;
    is_pending_[node_id] = true;
    const std::size_t distance =
        condition_.is_bad_state ? 0
                                : refiner_.estimate_goal_distance(abstraction_, nodes_[node_id]);
    if (distance >= pending_.size()) pending_.resize(distance + 1);
    pending_[distance].push_back(node_id);
    min_distance_ = std::min(min_distance_, distance);
  }

  const Abstraction& abstraction_;
  const Refiner& refiner_;
  SafetyCondition condition_;
  Effort& effort_;
  NodeSet nodes_;
  std::vector<NodeSet::NodeId> parents_;
  std::vector<bool> is_pending_;
  std::vector<std::deque<NodeSet::NodeId>> pending_;  // by distance
  std::size_t min_distance_ = 0;
  NodeSet::NodeId last_expanded_ = 0;  // the most recent node
  std::vector<Word> goal_node_;        // its successor that violates condition_, if any
  std::int64_t work_ = 0;
};

Witness ClosedSet::to_witness() const {
  return {std::string(kClosedSet), join_fields({precision, to_field(nodes.get_words())})};
}

struct Refinement::Attempt {
  Tier* tier;
  PrecisionCandidate candidate;
  std::unique_ptr<Abstraction> abstraction;
  Closure closure;
};

Refinement::Refinement(const Position& position, const Refiner& refiner,
                       const invariant::Property* property, std::int64_t work_budget,
                       Effort& effort)
    : position_(position),
      refiner_(refiner),
      property_(property),
      remaining_work_(work_budget),
      effort_(effort),
      tiers_{{{work_budget / 1000}, {work_budget / 100}, {work_budget / 12}, {work_budget / 2}}} {
  enqueue_candidates(refiner.get_initial_candidates(), 0);
}

Refinement::~Refinement() = default;

bool Refinement::is_finished() const {
  const auto is_empty = [](const Tier& tier) { return tier.candidates_by_cost.empty(); };
  return !attempt_ && (remaining_work_ <= 0 || std::ranges::all_of(tiers_, is_empty));
}

void Refinement::enqueue_candidates(const std::vector<PrecisionCandidate>& candidates,
                                    int base_cost) {
  for (const auto& [precision, cost] : candidates) {
    if (seen_precisions_.insert(precision).second)
      tiers_[0].candidates_by_cost.emplace(base_cost + cost, precision);
  }
}

void Refinement::begin_attempt() {
  Tier& tier = *std::ranges::min_element(tiers_, {}, [](const Tier& other) {
    return std::pair(other.candidates_by_cost.empty(), other.work_done + other.work_limit / 2);
  });
  const auto cheapest = tier.candidates_by_cost.extract(tier.candidates_by_cost.begin());
  auto abstraction = make_abstraction(position_, cheapest.mapped());
  Closure closure(
      *abstraction, refiner_,
      property_ != nullptr ? make_safety_condition(*property_, *abstraction) : SafetyCondition{},
      effort_);
  attempt_ = std::make_unique<Attempt>(Attempt{
      &tier, {cheapest.mapped(), cheapest.key()}, std::move(abstraction), std::move(closure)});
}

std::optional<ClosedSet> Refinement::step() {
  if (!attempt_) begin_attempt();
  auto& [tier, candidate, abstraction, closure] = *attempt_;
  // The refinement is single-threaded, and counts its work in smaller units than an Effort.
  constexpr int kUnitsPerWork = 5;
  const std::int64_t initial_work = closure.get_work();
  const Closure::Result result = closure.step(std::min(tier->work_limit, remaining_work_));
  effort_.add_work((closure.get_work() - initial_work) / kUnitsPerWork);
  if (result == Closure::kRunning) return std::nullopt;

  const auto setup_work = 2000 + 20 * position_.level().rows * position_.level().cols;
  effort_.add_work(setup_work / kUnitsPerWork);
  tier->work_done += closure.get_work() + setup_work;
  remaining_work_ -= closure.get_work() + setup_work;
  std::optional<ClosedSet> closed_set;
  if (result == Closure::kClosed) {
    closed_set.emplace(
        ClosedSet{candidate.precision, std::move(abstraction), closure.take_nodes()});
    remaining_work_ = 0;
  } else if (result == Closure::kReachesGoal) {
    enqueue_candidates(refiner_.refine(*abstraction, closure.extract_goal_path()), candidate.cost);
  } else if (tier != &tiers_.back()) {
    tier[1].candidates_by_cost.emplace(candidate.cost, candidate.precision);
  }
  attempt_.reset();
  return closed_set;
}

std::optional<ClosedSet> Refinement::run_to_completion() {
  while (!is_finished()) {
    if (auto closed_set = step()) return closed_set;
  }
  return std::nullopt;
}

}  // namespace arcsolve
