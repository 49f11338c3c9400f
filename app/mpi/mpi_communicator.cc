// A Communicator on MPI. MPI's default error handler aborts the whole job, as the launcher does
// when a rank exits abnormally, so a failure is never mistaken for a message.
#include <mpi.h>

#include <chrono>
#include <exception>
#include <limits>
#include <thread>

#include "solver/disk/communicator.h"

// NOLINTBEGIN(bugprone-casting-through-void): that is how Open MPI defines its constants
namespace arcsolve {
namespace {

// MPI's blocking calls busy-wait, which would take cores from rank 0 during its single-rank phases.
template <class IsDone>
void wait_until(const IsDone& is_done) {
  using namespace std::chrono_literals;
  const auto start_time = std::chrono::steady_clock::now();
  while (!is_done()) {
    const auto elapsed = std::chrono::steady_clock::now() - start_time;
    if (elapsed < 2ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(elapsed / 32, 5ms));
    }
  }
}

void wait_for_requests(std::vector<MPI_Request>& requests) {
  wait_until([&] {
    int done = 0;
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  });
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count_);
    MPI_Comm local_communicator = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &local_communicator);
    int local_count = 0;
    MPI_Comm_size(local_communicator, &local_count);
    local_ranks_.resize(local_count);
    MPI_Allgather(&rank_, 1, MPI_INT, local_ranks_.data(), 1, MPI_INT, local_communicator);
    MPI_Comm_free(&local_communicator);
  }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;
  ~MpiCommunicator() override { MPI_Finalize(); }

  [[nodiscard]] int get_rank() const override { return rank_; }
  [[nodiscard]] int get_rank_count() const override { return rank_count_; }
  [[nodiscard]] std::vector<int> get_local_ranks() const override { return local_ranks_; }

  // noexcept, because a rank that left the collective operation early would deadlock the others.
  std::vector<std::string> all_to_all(std::vector<std::string> messages) noexcept override {
    std::vector<int> send_sizes;
    for (const std::string& message : messages) {
      if (message.size() > std::numeric_limits<int>::max()) std::terminate();
      send_sizes.push_back(static_cast<int>(message.size()));
    }
    std::vector<int> receive_sizes(rank_count_);
    std::vector<MPI_Request> requests(1);
    MPI_Ialltoall(send_sizes.data(), 1, MPI_INT, receive_sizes.data(), 1, MPI_INT, MPI_COMM_WORLD,
                  requests.data());
    wait_for_requests(requests);

    std::vector<std::string> received(rank_count_);
    received[rank_] = std::move(messages[rank_]);
    for (int peer_rank = 0; peer_rank < rank_count_; ++peer_rank) {
      if (peer_rank == rank_) continue;
      if (receive_sizes[peer_rank] > 0) {
        received[peer_rank].resize(receive_sizes[peer_rank]);
        MPI_Irecv(received[peer_rank].data(), receive_sizes[peer_rank], MPI_BYTE, peer_rank, 0,
                  MPI_COMM_WORLD, &requests.emplace_back());
      }
      if (send_sizes[peer_rank] > 0) {
        MPI_Isend(messages[peer_rank].data(), send_sizes[peer_rank], MPI_BYTE, peer_rank, 0,
                  MPI_COMM_WORLD, &requests.emplace_back());
      }
    }
    wait_for_requests(requests);
    return received;
  }

 private:
  int rank_ = 0;
  int rank_count_ = 1;
  std::vector<int> local_ranks_;
};

}  // namespace
}  // namespace arcsolve
// NOLINTEND(bugprone-casting-through-void)

// The caller owns the result.
extern "C" [[gnu::visibility("default")]] arcsolve::Communicator* arcsolve_join_ranks() {
  return new arcsolve::MpiCommunicator;
}
