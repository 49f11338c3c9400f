// The processes of a distributed search. Rank 0 coordinates; the others build layers on request.
#pragma once

#include <string>
#include <vector>

namespace arcsolve {

class Communicator {
 public:
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int get_rank() const = 0;
  [[nodiscard]] virtual int get_rank_count() const = 0;
  // The ranks on this rank's machine, itself included, in ascending order.
  [[nodiscard]] virtual std::vector<int> get_local_ranks() const = 0;

  // A collective operation: sends messages[rank] to each rank, and returns the message from each
  // rank. Terminates the process if a rank is lost.
  virtual std::vector<std::string> all_to_all(std::vector<std::string> messages) = 0;

  // Like all_to_all(), with the same `message` for every rank.
  std::vector<std::string> all_gather(const std::string& message) {
    return all_to_all(std::vector<std::string>(get_rank_count(), message));
  }
};

class SingleRankCommunicator final : public Communicator {
 public:
  [[nodiscard]] int get_rank() const override { return 0; }
  [[nodiscard]] int get_rank_count() const override { return 1; }
  [[nodiscard]] std::vector<int> get_local_ranks() const override { return {0}; }
  std::vector<std::string> all_to_all(std::vector<std::string> messages) override {
    return messages;
  }
};

}  // namespace arcsolve
