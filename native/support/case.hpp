#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace pkbench {

using Value = std::variant<bool, int64_t, std::string>;

// A value as a spec spells it.
inline std::string to_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return std::to_string(std::get<int64_t>(value));
}

// What to run: a value for every axis of one algorithm, already checked against the catalogue.
struct Case {
  std::map<std::string, Value> values;

  const std::string& text(const std::string& axis) const { return std::get<std::string>(values.at(axis)); }
  int64_t number(const std::string& axis) const { return std::get<int64_t>(values.at(axis)); }
  bool flag(const std::string& axis) const { return std::get<bool>(values.at(axis)); }
};

}  // namespace pkbench
