#include "harness/turns.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <system_error>
#include <thread>

namespace pkbench {
namespace {

std::FILE* connect_to(const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const size_t length =
      offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(connection, reinterpret_cast<sockaddr*>(&address), length) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot reach the worker at PKBENCH_TURNS");
  }
  return fdopen(connection, "r");
}

std::string as_json_line(const Metrics& metrics) {
  std::string fields;
  for (const auto& [name, value] : metrics)
    fields += (fields.empty() ? "\"" : ",\"") + name + "\":" + std::to_string(value);
  return "{" + fields + "}\n";
}

}  // namespace

Turns::Turns(const std::string& address) : stream_(connect_to(address), std::fclose) {}

Turn Turns::next(const Metrics& report, Team& team) {
  const std::string line = as_json_line(report);
  Turn turn;
  bool heard = false;
  std::atomic<int> awake = 0;
  // Between two calls a team's threads would spin. Within one they sleep, and all are awake again when it returns.
  team.run(team.size(), [&](int member) {
    if (member > 0) return awake.wait(0);
    char order[64];
    heard = send(fileno(stream_.get()), line.data(), line.size(), MSG_NOSIGNAL) == std::ssize(line) &&
            std::fgets(order, sizeof order, stream_.get()) &&
            std::sscanf(order, "%d %ld", &turn.warm_ups, &turn.passes) == 2;
    // The worker is still on its way to sleep, and would otherwise take a core in the middle of the turn.
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    awake = 1;
    awake.notify_all();
  });
  if (!heard) throw TurnsError("the worker has stopped giving turns");
  return turn;
}

}  // namespace pkbench
