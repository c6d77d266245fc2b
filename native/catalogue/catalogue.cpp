#include "catalogue/catalogue.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace pkbench {
namespace {

using Values = std::map<std::string, Value>;

template <class Items, class Name>
std::string each_of(const Items& items, Name name) {
  std::vector<Value> values;
  for (const auto& item : items) values.push_back(item.*name);
  return comma_separated(values);
}

bool is_between(const Value& value, int64_t min, int64_t max) {
  const auto* number = std::get_if<int64_t>(&value);
  return number && min <= *number && *number <= max;
}

bool holds(const Condition& condition, const Values& values) {
  return std::ranges::all_of(condition, [&](const Test& test) {
    const Value& value = values.at(test.axis);
    return test.values.empty() ? is_between(value, test.min, test.max) : std::ranges::count(test.values, value) > 0;
  });
}

void check_value(const Axis& axis, const Value& value) {
  if (axis.choices.empty()) {
    if (is_between(value, axis.min, axis.max)) return;
    throw BadRequest(axis.name + ": must be a whole number from " + to_text(axis.min) + " to " + to_text(axis.max));
  }
  const auto choice = std::ranges::find(axis.choices, value, &Choice::value);
  if (choice == axis.choices.end()) {
    throw BadRequest(axis.name + ": must be one of " + each_of(axis.choices, &Choice::value));
  }
  if (!choice->unavailable.empty()) throw BadRequest(axis.name + ": " + choice->unavailable);
}

// The first curve that has the name and the size asked for.
const Choice& pick_curve(const Axis& curves, const Values& given) {
  Values wanted = given;
  if (!wanted.contains("key_bits")) wanted.try_emplace("curve", curves.default_value);
  if (wanted.contains("curve")) check_value(curves, wanted.at("curve"));
  const auto agrees = [&](const char* axis, const Value& value) {
    return !wanted.contains(axis) || wanted.at(axis) == value;
  };
  for (const Choice& curve : curves.choices) {
    if (agrees("curve", curve.value) && agrees("key_bits", curve.key_bits)) return curve;
  }
  throw BadRequest("key_bits: must be the curve's size, one of " + each_of(curves.choices, &Choice::key_bits));
}

}  // namespace

const Rule* broken_rule(const std::vector<Rule>& rules, const Case& chosen) {
  for (const Rule& rule : rules) {
    if (holds(rule.when, chosen.values) && !holds(rule.require, chosen.values)) return &rule;
  }
  return nullptr;
}

std::optional<int64_t> security_bits(const Algorithm& algorithm, const Case& chosen) {
  for (const SecurityLevel& level : algorithm.security_levels) {
    if (holds(level.when, chosen.values)) return level.bits;
  }
  return std::nullopt;
}

std::string comma_separated(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) text += (text.empty() ? "" : ", ") + to_text(value);
  return text;
}

Case make_case(const Algorithm& algorithm, Values given) {
  Values values;
  if (const auto curves = std::ranges::find(algorithm.axes, "curve", &Axis::name); curves != algorithm.axes.end()) {
    const Choice& curve = pick_curve(*curves, given);
    given["curve"] = curve.value;
    given.erase("key_bits");
    values["key_bits"] = curve.key_bits;
  }
  for (const auto& [name, value] : given) {
    const auto axis = std::ranges::find(algorithm.axes, name, &Axis::name);
    if (axis == algorithm.axes.end()) {
      throw BadRequest(name + ": " + algorithm.name + " has only " + each_of(algorithm.axes, &Axis::name));
    }
    check_value(*axis, value);
    values[name] = value;
    if (!axis->implies.empty() && value != axis->default_value) values.try_emplace("implementation", axis->implies);
  }
  for (const Axis& axis : algorithm.axes) {
    if (values.try_emplace(axis.name, axis.default_value).second) check_value(axis, axis.default_value);
  }
  if (const Rule* rule = broken_rule(algorithm.rules, {values})) throw BadRequest(rule->reason);
  return {values};
}

}  // namespace pkbench
