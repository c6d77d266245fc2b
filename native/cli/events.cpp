#include "cli/events.hpp"

#include <iostream>

namespace pkbench {

std::string to_hex(Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const uint8_t byte : bytes) digits += {kDigits[byte / 16], kDigits[byte % 16]};
  return digits;
}

Json to_hex(const Key& numbers) {
  Json json = Json::object();
  for (const auto& [name, number] : numbers) json[name] = number.get_str(16);
  return json;
}

void emit(const std::string& event, Json fields) {
  fields["event"] = event;
  std::cout << fields.dump(-1, ' ', false, Json::error_handler_t::replace) << std::endl;
}

}  // namespace pkbench
