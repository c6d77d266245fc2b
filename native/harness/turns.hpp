// Fine interleaving: several cases are alive at once, and the worker gives each a short turn. See docs/protocol.md.
#pragma once

#include <cstdio>
#include <memory>
#include <stdexcept>

#include "harness/metrics.hpp"
#include "parallel/team.hpp"

namespace pkbench {

struct Turn {
  int warm_ups = 0;
  long passes = 0;  // Zero ends the phase.
};

// The worker has gone, or does not follow the protocol.
struct TurnsError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One rank's connection to the worker.
class Turns {
 public:
  // Connects to the abstract Unix socket of this name.
  explicit Turns(const std::string& address);

  // Sends the report, and sleeps until the next turn with all of the team, so that other cases have the cores.
  Turn next(const Metrics& report, Team& team);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace pkbench
