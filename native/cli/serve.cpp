#include "cli/serve.hpp"

#include "cli/commands.hpp"
#include "cli/events.hpp"

namespace pkbench {

void serve(const std::string& text, World& world, int64_t started_ns) {
  const Json json = parse_request(text);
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

}  // namespace pkbench
