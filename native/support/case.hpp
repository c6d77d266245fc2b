#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace pkbench {

using Value = std::variant<bool, int64_t, std::string>;

// What to run: a value for every axis of one algorithm, already checked against the catalogue.
struct Case {
  std::map<std::string, Value> values;

  const std::string& text(const std::string& axis) const { return std::get<std::string>(values.at(axis)); }
  int64_t number(const std::string& axis) const { return std::get<int64_t>(values.at(axis)); }
  bool flag(const std::string& axis) const { return std::get<bool>(values.at(axis)); }
};

}  // namespace pkbench
