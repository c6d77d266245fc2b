#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "harness/machine.hpp"

namespace pkbench {
namespace {

// Declared together, since they nest.
Json describe(const Value& value);
Json describe(const Condition& condition);
Json describe(const Rule& rule);
Json describe(const Cost& cost);
Json describe(const Choice& choice);
Json describe(const Axis& axis);
Json describe(const Benchmark& benchmark);
Json describe(const Curve& curve);

template <class Item>
Json describe_each(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(describe(item));
  return list;
}

Json describe(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json describe(const Condition& condition) {
  Json json = Json::object();
  for (const Test& test : condition) {
    json[test.axis] = test.values.empty() ? Json{{"min", test.min}, {"max", test.max}} : describe_each(test.values);
  }
  return json;
}

Json describe(const Rule& rule) {
  return {{"when", describe(rule.when)}, {"require", describe(rule.require)}, {"reason", rule.reason}};
}

Json describe(const Cost& cost) {
  return {{"when", describe(cost.when)}, {"factor", cost.factor}, {"bits_exponent", cost.bits_exponent}};
}

Json describe(const Choice& choice) {
  Json json = {{"value", describe(choice.value)}, {"help", choice.help}};
  if (!choice.warning.empty()) json["warning"] = choice.warning;
  if (!choice.unavailable.empty()) json["unavailable"] = choice.unavailable;
  if (choice.key_bits != 0) json["key_bits"] = choice.key_bits;
  return json;
}

Json describe(const Axis& axis) {
  Json json = {{"name", axis.name},
               {"title", axis.title},
               {"help", axis.help},
               {"default", describe(axis.default_value)},
               {"changes_output", axis.changes_output},
               {"parallel", axis.parallel}};
  if (!axis.implies.empty()) json["implies"] = axis.implies;
  if (axis.choices.empty()) {
    json.update({{"min", axis.min}, {"max", axis.max}, {"suggested", axis.suggested}});
  } else {
    json["choices"] = describe_each(axis.choices);
  }
  return json;
}

Json describe(const Benchmark& benchmark) {
  const Algorithm& algorithm = benchmark.algorithm;
  return {{"name", algorithm.name},
          {"title", algorithm.title},
          {"help", algorithm.help},
          {"phases", algorithm.phases},
          {"keygen_when", algorithm.keygen_when ? describe(*algorithm.keygen_when) : Json()},
          {"length_unit", algorithm.length_unit},
          {"axes", describe_each(algorithm.axes)},
          {"rules", describe_each(algorithm.rules)},
          {"costs", describe_each(algorithm.costs)}};
}

Json describe(const Curve& curve) {
  Json json = to_hex(Key{{"p", curve.p}, {"gx", curve.gx}, {"gy", curve.gy}, {"n", curve.n}, {"h", curve.h}});
  json.update(to_hex(curve.is_montgomery() ? Key{{"A", curve.A}, {"B", 1}} : Key{{"a", curve.a}, {"b", curve.b}}));
  json.update(
      {{"name", curve.name}, {"form", curve.is_montgomery() ? "montgomery" : "weierstrass"}, {"bits", curve.bits()}});
  return json;
}

Json describe_build() {
  return {{"compiler", PKBENCH_COMPILER}, {"flags", PKBENCH_FLAGS}, {"libraries", library_versions()}};
}

}  // namespace

void describe_command(const Input& request) {
  request.allow_only({"command"});
  emit("catalogue", {{"build", describe_build()},
                     {"cpu_extensions", cpu_extensions()},
                     {"reference_ns", reference_ns()},
                     {"curves", describe_each(named_curves())},
                     {"algorithms", describe_each(benchmarks())}});
}

}  // namespace pkbench
