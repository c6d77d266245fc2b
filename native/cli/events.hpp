// Writing the answer: one JSON line for each event.
#pragma once

#include "cli/request.hpp"

namespace pkbench {

std::string to_hex(Bytes bytes);
Json to_hex(const Key& numbers);
void emit(const std::string& event, Json fields = Json::object());

}  // namespace pkbench
