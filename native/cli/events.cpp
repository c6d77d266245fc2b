#include "cli/events.hpp"

namespace pkbench {

std::string to_hex(Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const uint8_t byte : bytes) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return digits;
}

Json to_hex(const Key& key, const Algorithm& algorithm) {
  Json json = Json::object();
  for (const auto& [name, part] : key)
    json[name] = algorithm.key_is_numbers ? to_integer(part).get_str(16) : to_hex(part);
  return json;
}

void emit(const std::string& event, Json fields) {
  fields["event"] = event;
  std::fprintf(event_stream, "%s\n", fields.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  std::fflush(event_stream);
}

}  // namespace pkbench
