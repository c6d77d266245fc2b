// What can be run. docs/protocol.md explains each field; requests are checked against the same declaration.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "support/case.hpp"

namespace pkbench {

// One axis has one of `values`, or if there are none, a number from `min` to `max`.
struct Test {
  std::string axis;
  std::vector<Value> values{};
  int64_t min = 0, max = std::numeric_limits<int64_t>::max();
};

inline Test is(std::string axis, std::vector<Value> values) { return {axis, values}; }
inline Test between(std::string axis, int64_t min, int64_t max) { return {axis, {}, min, max}; }

// Holds when all of its tests do, so an empty one always holds. It names each axis at most once.
using Condition = std::vector<Test>;

struct Rule {
  Condition when, require;
  std::string reason;
};

struct Cost {
  Condition when;
  double factor, bits_exponent = 0;
};

struct Choice {
  Value value;
  std::string help;
  std::string warning{}, unavailable{};
  int64_t key_bits = 0;
  // The rest is only for a choice of the axis `implementation`.
  bool absent = false;
  std::string library{}, same_as{};
};

struct Axis {
  std::string name, title, help;
  Value default_value;
  std::vector<Choice> choices{};  // If there are none, a number from `min` to `max`.
  int64_t min = 0, max = 0;
  std::vector<int64_t> suggested{};
  bool changes_output = false, changes_key = false, parallel = false;
  std::string implies{};
};

struct SecurityLevel {
  int64_t bits;
  Condition when;
  std::optional<std::map<std::string, Value>> usual{};  // The size that people choose for this level.
};

struct Algorithm {
  std::string name{}, title, help, family{};
  std::vector<std::string> phases{};
  std::optional<Condition> keygen_when{};
  std::string length_unit{};
  std::vector<Axis> axes{};
  std::vector<Rule> rules{};
  std::vector<Cost> costs{};
  std::vector<Rule> keygen_rules{};
  std::vector<SecurityLevel> security_levels{};
  bool latency_pass = false;

  // The rest is not published.
  bool key_is_numbers = false;  // A key's parts travel as numbers, without leading zeros.
  // What a plug-in must have, what it needs for the keygen phase as well, and what any library is taken to cost.
  std::vector<std::string> required_operations{};
  std::string keygen_operation{};
  std::vector<Cost> library_costs{};
};

// The first rule that the case breaks, or null.
const Rule* broken_rule(const std::vector<Rule>& rules, const Case& chosen);

// The security level of the case's size, or none for a size below every level.
std::optional<int64_t> security_bits(const Algorithm& algorithm, const Case& chosen);

// The values as text, for a message.
std::string comma_separated(const std::vector<Value>& values);

// A case from the given values and the defaults. Throws BadRequest for an unknown axis or value, or a combination that
// a rule forbids. On a curve, `key_bits` picks the curve if none is named, and is in the case either way.
Case make_case(const Algorithm& algorithm, std::map<std::string, Value> given);

}  // namespace pkbench
