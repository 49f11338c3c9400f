#include "app/cli/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace arcsolve::cli {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts(std::initializer_list<int> extra_signals) {
  // Without SA_RESTART, a signal also interrupts a blocking call on a pipe. SIGALRM interrupts the
  // calls that start after the signal.
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) {
    interrupted = true;
    alarm(1);
  };
  for (const int signal : {SIGALRM, SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  for (const int signal : extra_signals) sigaction(signal, &action, nullptr);
}

bool was_interrupted() { return interrupted; }

ExitStatus get_failure_status() { return interrupted ? kUndecided : kBadInput; }

}  // namespace arcsolve::cli
