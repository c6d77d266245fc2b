#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "cli/commands.hpp"
#include "harness/clock.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

constexpr int kFailed = 1, kBadRequest = 2;

void serve(World& world, int64_t started_ns) {
  const Json json = parse_request(world.broadcast(world.is_root() ? read_standard_input() : ""));
  const Input request(json, "");
  const std::string command = request["command"].text();
  if (command == "run") {
    run_command(request, world, started_ns);
  } else if (world.size() > 1) {
    request["command"].refuse("only run takes several ranks");
  } else if (command == "describe") {
    describe_command(request);
  } else if (command == "key") {
    key_command(request);
  } else if (command == "answer") {
    answer_command(request);
  } else {
    request["command"].refuse("must be describe, key, run or answer");
  }
  if (world.is_root()) emit("done");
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
    serve(*world, started_ns);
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
  return pkbench::main({argv + 1, argv + argc});
}
