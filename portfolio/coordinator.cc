#include "portfolio/coordinator.h"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "checker/constraints.h"
#include "games/levels.h"
#include "heuristics/make_domain.h"
#include "solver/disk/directory_lock.h"
#include "solver/disk/layer_builder.h"

namespace arcsolve {
namespace {

// A time limit of 0 would mean unlimited.
constexpr double kMinWorkerSeconds = 1e-4;

// Sends `message` from rank 0 to all ranks. An empty message ends the current search or, if there
// is none, the job.
std::string broadcast(Communicator& communicator, const std::string& message = "") {
  return communicator.all_gather(message)[0];
}

void require_all_ready(RankSync& sync) {
  if (const std::optional<Limit> stop_reason = sync.all_reduce_reports().stop_reason)
    throw LimitReached(*stop_reason);
}

// The state of one search on a rank other than 0.
class Worker {
 public:
  Worker(Communicator& communicator, WorkRequest::Search search, const Limits& limits)
      : communicator_(communicator),
        search_(std::move(search)),
        effort_({limits.threads, search_.seconds, limits.memory, limits.interrupted}) {}

  void build_layer(WorkRequest& request) {
    RankSync sync(communicator_);
    sync.run_guarded([&] { initialize(); });
    for (std::size_t index = 0; index < request.new_table_count; ++index) {
      const std::string table = broadcast(communicator_);
      sync.run_guarded([&] {
        if (!domain_->import_table(table))
          throw std::logic_error("cannot import a heuristic table from rank 0");
      });
    }
    SavedIteration& iteration = request.iteration;
    std::unique_ptr<LevelSpace> space;
    sync.run_guarded([&] {
      if (iteration.space.bounded) domain_->prepare_bound();
      space = domain_->create_space(level_.value(), iteration.space);
      if (!iteration.choices.empty()) space->use_tables(iteration.choices.back());
    });
    require_all_ready(sync);
    LayerBuilder({search_.directory, iteration.record.id}, iteration.record, communicator_, effort_)
        .run(*space, successors_);
  }

 private:
  void initialize() {
    if (domain_) return;
    lock_.emplace(search_.directory, communicator_.get_rank());
    const Position& level = level_.emplace(
        constrain(parse_level(search_.level).with_rules(static_cast<RuleSet>(search_.rules)),
                  search_.constraints));
    domain_ = make_domain(level, search_.heuristic, effort_);
    domain_->set_bound_revision(search_.bound_revision);
  }

  Communicator& communicator_;
  WorkRequest::Search search_;
  Effort effort_;
  MappedArray<Word> successors_{effort_};

  std::optional<DirectoryLock> lock_;
  std::optional<Position> level_;
  std::unique_ptr<Domain> domain_;
};

void serve_search(Communicator& communicator, std::string message, const Limits& limits) {
  Worker worker(communicator, parse_work_request(message).search.value(), limits);
  for (; !message.empty(); message = broadcast(communicator)) {
    WorkRequest request = parse_work_request(message);
    // All ranks throw these exceptions collectively, and rank 0 handles them.
    try {
      worker.build_layer(request);
    } catch (const LimitReached&) {
      continue;
    } catch (const InputError&) {
      continue;
    }
  }
}

}  // namespace

Coordinator::Coordinator(Communicator* communicator, const Position& position,
                         const std::string& heuristic, const std::filesystem::path& directory,
                         const Domain& domain, Effort& effort)
    : communicator_(communicator == nullptr ? single_rank_ : *communicator),
      domain_(domain),
      effort_(effort),
      pending_configuration_({.level = position.to_level_toml(),
                              .rules = static_cast<int>(position.rules()),
                              .constraints = get_constraint_options(position),
                              .heuristic = heuristic,
                              .directory = std::filesystem::absolute(directory)}) {}

Coordinator::~Coordinator() {
  if (pending_configuration_) return;
  broadcast(communicator_);
  broadcast(communicator_);  // returns once all ranks have unlocked the directory
}

void Coordinator::dispatch_iteration(SavedIteration iteration) {
  if (communicator_.get_rank_count() == 1) return;
  if (pending_configuration_) {
    pending_configuration_->bound_revision = domain_.get_bound_revision();
    pending_configuration_->seconds = std::max(effort_.get_remaining_seconds(), kMinWorkerSeconds);
  }
  const std::vector<std::string_view> tables = domain_.get_learned_tables();
  broadcast(communicator_,
            encode_work_request({std::exchange(pending_configuration_, std::nullopt),
                                 tables.size() - sent_table_count_, std::move(iteration)}));
  while (sent_table_count_ < tables.size())
    broadcast(communicator_, std::string(tables[sent_table_count_++]));
  RankSync sync(communicator_);
  require_all_ready(sync);
}

void run_worker_loop(Communicator& communicator, const Limits& limits) {
  for (std::string message = broadcast(communicator); !message.empty();
       message = broadcast(communicator)) {
    serve_search(communicator, std::move(message), limits);
    broadcast(communicator);
  }
}

void shut_down_workers(Communicator& communicator) { broadcast(communicator); }

}  // namespace arcsolve
