#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/events.hpp"
#include "cli/serve.hpp"
#include "harness/clock.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

constexpr int kFailed = 1, kBadRequest = 2;

// All of standard input, or just enough of it to show that it is too long for a request.
std::string read_standard_input() {
  std::string text;
  char block[1 << 16];
  while (text.size() <= kMaxRequestBytes && std::cin.read(block, sizeof block).gcount() > 0) {
    text.append(block, std::cin.gcount());
  }
  return text;
}

int main(const std::vector<std::string>& arguments) {
  const int64_t started_ns = wall_ns();
  auto world = std::make_unique<World>();
  try {
    if (arguments == std::vector<std::string>{"--mpi"}) {
      world = mpi_world();
    } else if (!arguments.empty()) {
      throw BadRequest("usage: pkbench-native [--mpi] < request.json");
    }
    serve(world->broadcast(world->is_root() ? read_standard_input() : ""), *world, started_ns);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "pkbench-native: " + std::string(error.what()) + "\n";
    const int exit_code = dynamic_cast<const BadRequest*>(&error) ? kBadRequest : kFailed;
    world->abort(exit_code);
    return exit_code;
  }
}

}  // namespace
}  // namespace pkbench

int main(int argc, char** argv) {
  // MPI ranks have process groups of their own, and would outlive a launcher that is killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Whatever a plug-in prints goes to standard error, where it cannot spoil the events.
  pkbench::event_stream = fdopen(dup(STDOUT_FILENO), "w");
  if (!pkbench::event_stream || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return pkbench::kFailed;
  return pkbench::main({argv + 1, argv + argc});
}
