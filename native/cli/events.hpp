// Writing the answer: one JSON line for each event.
#pragma once

#include <cstdio>

#include "cli/request.hpp"

namespace pkbench {

inline std::FILE* event_stream = stdout;

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
std::string to_hex(Bytes bytes);
Json to_hex(const Key& key, const Algorithm& algorithm);
void emit(const std::string& event, Json fields = Json::object());

}  // namespace pkbench
