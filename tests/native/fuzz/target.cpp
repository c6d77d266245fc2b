// Serves any bytes as the binary would. They must be answered or refused: any other end is a fault.
#include "catalogue/axes.hpp"
#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "cli/serve.hpp"
#include "fuzz.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

// Lowers a size that is valid but slow, or whose default is. An invalid one stays, to be refused.
void lower(Json& size, uint64_t cheap, uint64_t most) {
  if (size.is_null() || (size.is_number_unsigned() && size > cheap && size <= most)) size = cheap;
}

std::string cheapened(const std::string& text) {
  Json request = parse_request(text);
  if (!request.is_object()) return text;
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
    serve(cheapened(text), world, 0);
    answered = true;
  } catch (const BadRequest&) {
  } catch (const LibraryError&) {
    if (!brings_key_pair(text)) throw;
  } catch (const WrongOutput&) {
    if (!brings_key_pair(text)) throw;
  }
  sched_setaffinity(0, CpuSet::kBytes, cpus.data());
  return answered;
}

}  // namespace pkbench
