#include "cli/events.hpp"

namespace pkbench {

std::string to_hex(Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const uint8_t byte : bytes) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return digits;
}

Json to_hex_numbers(const Key& key) {
  Json json = Json::object();
  for (const auto& [name, part] : key) json[name] = to_integer(part).get_str(16);
  return json;
}

void emit(const std::string& event, Json fields) {
  fields["event"] = event;
  std::fprintf(event_stream, "%s\n", fields.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  std::fflush(event_stream);
}

}  // namespace pkbench
