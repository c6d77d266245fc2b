// Serves any bytes as the binary would. They must be answered or refused: any other end is a fault.
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <thread>

#include "catalogue/axes.hpp"
#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "cli/serve.hpp"
#include "fuzz.hpp"
#include "harness/turns.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

// Lowers a size that is valid but slow, or whose default is. An invalid one stays, to be refused.
void lower(Json& size, uint64_t cheap, uint64_t most) {
  if (size.is_null() || (size.is_number_unsigned() && size > cheap && size <= most)) size = cheap;
}

std::string cheapened(Json request) {
  if (!request.is_object()) return request.dump();
  request.erase("plugins");  // It would load whatever file the mutation names.
  if (request["command"] == "describe") return request.dump();
  lower(request["message_length"], 9, kMaxMessageLength);
  if (!request["threads"].is_null()) lower(request["threads"], 4, kMaxThreads);
  if (request["algorithm"] == "rsa") lower(request["key_bits"], 600, 8192);
  if (request["algorithm"] == "rsa-pss") lower(request["key_bits"], 2048, 16384);
  if (request["options"].is_object() && request["options"].contains("message_bytes")) {
    lower(request["options"]["message_bytes"], 99, 1 << 20);
  }
  if (request["command"] == "run" && (request["repetitions"].is_null() || request["repetitions"].is_object())) {
    for (const std::string& phase : read_benchmark({request, ""}).declare().phases) {
      lower(request["repetitions"][phase], 1, kMaxRepetitions);
    }
    lower(request["repetitions"]["keygen"], 1, kMaxRepetitions);
  }
  return request.dump();
}

// Removes one of the fuzzer's own fields. One that is not a string stays, to be refused.
std::optional<std::string> take_text(Json& request, const char* field) {
  if (!request.contains(field) || !request[field].is_string()) return std::nullopt;
  const std::string text = request[field];
  request.erase(field);
  return text;
}

// Listens at PKBENCH_TURNS while it lives, and sends all of its orders to the first connection.
class ScriptedWorker {
 public:
  explicit ScriptedWorker(std::string orders) : listener_(socket(AF_UNIX, SOCK_STREAM, 0)) {
    // Many turns, or many passes in one, are valid but slow.
    orders.resize(std::min<size_t>(orders.size(), 100));
    orders.erase(
        std::unique(orders.begin(), orders.end(), [](uint8_t a, uint8_t b) { return isdigit(a) && isdigit(b); }),
        orders.end());
    const std::string name = "pkbench-fuzz-" + std::to_string(getpid());
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    const size_t length = offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.sun_path + 1, name.size());
    if (bind(listener_, reinterpret_cast<sockaddr*>(&address), length) != 0 || listen(listener_, 1) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot listen for turns");
    }
    setenv("PKBENCH_TURNS", name.c_str(), true);
    thread_ = std::thread([this, orders] {
      const int connection = accept(listener_, nullptr, nullptr);
      if (connection < 0) return;
      send(connection, orders.data(), orders.size(), MSG_NOSIGNAL);
      shutdown(connection, SHUT_WR);
      for (char reports[4096]; recv(connection, reports, sizeof reports, 0) > 0;) continue;
      close(connection);
    });
  }

  ~ScriptedWorker() {
    unsetenv("PKBENCH_TURNS");
    shutdown(listener_, SHUT_RDWR);  // Ends the wait for a connection that never came.
    thread_.join();
    close(listener_);
  }

 private:
  const int listener_;
  std::thread thread_;
};

// Only using a pair can tell whether its halves belong together.
bool brings_key_pair(const std::string& text) { return parse_request(text)["key"].contains("public"); }

}  // namespace

bool is_answered(const std::string& text) {
  static const CpuSet cpus = Placement().cpus_of(0);
  static std::FILE* const nowhere = std::fopen("/dev/null", "w");
  event_stream = nowhere;
  bool answered = false;
  try {
    World world;
    Json request = parse_request(text);
    setenv("PKBENCH_KERNEL", take_text(request, "kernel").value_or("").c_str(), true);
    std::optional<ScriptedWorker> worker;
    if (const auto orders = take_text(request, "turns")) worker.emplace(*orders);
    serve(cheapened(request), world, 0);
    answered = true;
  } catch (const BadRequest&) {
  } catch (const TurnsError&) {
  } catch (const LibraryError&) {
    if (!brings_key_pair(text)) throw;
  } catch (const WrongOutput&) {
    if (!brings_key_pair(text)) throw;
  }
  sched_setaffinity(0, CpuSet::kBytes, cpus.data());
  return answered;
}

}  // namespace pkbench
