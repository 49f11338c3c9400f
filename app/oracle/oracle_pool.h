// One oracle per queried level, so that several jobs share cached results.
#pragma once

#include <deque>
#include <mutex>
#include <utility>
#include <vector>

#include "app/oracle/oracle.h"
#include "games/position_equality.h"

namespace arcsolve {

// Thread-safe.
class OraclePool {
 public:
  // `tabulate` is passed to each oracle.
  explicit OraclePool(bool tabulate = true) : tabulate_(tabulate) {}

  Oracle& get_oracle(const Position& level) {
    const std::scoped_lock lock(mutex_);
    for (Oracle& oracle : oracles_) {
      if (is_same_level(oracle.get_level(), level)) return oracle;
    }
    return oracles_.emplace_back(level, tabulate_);
  }

  // Appends to `attachments` each non-null result of Oracle::attach_table().
  void attach_tables(Effort& effort, std::vector<TableAttachment>& attachments) {
    const std::scoped_lock lock(mutex_);
    for (Oracle& oracle : oracles_) {
      if (auto attachment = oracle.attach_table(effort))
        attachments.push_back(std::move(attachment));
    }
  }

 private:
  bool tabulate_;
  std::mutex mutex_;
  std::deque<Oracle> oracles_;
};

}  // namespace arcsolve
