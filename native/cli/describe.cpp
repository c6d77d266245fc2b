#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "curve/curve.hpp"
#include "harness/machine.hpp"

namespace pkbench {
namespace {

// Declared together, since they nest.
Json describe(const Value& value);
Json describe(const Condition& condition);
Json describe(const Rule& rule);
Json describe(const Cost& cost);
Json describe(const SecurityLevel& level);
Json describe(const Choice& choice);
Json describe(const Axis& axis);
Json describe(const Algorithm& algorithm);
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

Json describe(const SecurityLevel& level) {
  Json json = {{"bits", level.bits}, {"when", describe(level.when)}};
  if (!level.usual) return json;
  json["usual"] = Json::object();
  for (const auto& [axis, value] : *level.usual) json["usual"][axis] = describe(value);
  return json;
}

Json describe(const Choice& choice) {
  Json json = {{"value", describe(choice.value)}, {"help", choice.help}};
  if (!choice.warning.empty()) json["warning"] = choice.warning;
  if (!choice.unavailable.empty()) json["unavailable"] = choice.unavailable;
  if (choice.key_bits != 0) json["key_bits"] = choice.key_bits;
  if (choice.absent) json["absent"] = true;
  if (!choice.library.empty()) json["library"] = choice.library;
  if (!choice.same_as.empty()) json["same_as"] = choice.same_as;
  return json;
}

Json describe(const Axis& axis) {
  Json json = {{"name", axis.name},
               {"title", axis.title},
               {"help", axis.help},
               {"default", describe(axis.default_value)},
               {"changes_output", axis.changes_output},
               {"changes_key", axis.changes_key},
               {"parallel", axis.parallel}};
  if (!axis.implies.empty()) json["implies"] = axis.implies;
  if (axis.choices.empty()) {
    json.update({{"min", axis.min}, {"max", axis.max}, {"suggested", axis.suggested}});
  } else {
    json["choices"] = describe_each(axis.choices);
  }
  return json;
}

Json describe(const Algorithm& algorithm) {
  return {{"name", algorithm.name},
          {"title", algorithm.title},
          {"help", algorithm.help},
          {"family", algorithm.family},
          {"phases", algorithm.phases},
          {"keygen_when", algorithm.keygen_when ? describe(*algorithm.keygen_when) : Json()},
          {"keygen_rules", describe_each(algorithm.keygen_rules)},
          {"latency_pass", algorithm.latency_pass},
          {"security_levels", describe_each(algorithm.security_levels)},
          {"length_unit", algorithm.length_unit},
          {"axes", describe_each(algorithm.axes)},
          {"rules", describe_each(algorithm.rules)},
          {"costs", describe_each(algorithm.costs)}};
}

Json describe(const Curve& curve) {
  const auto hex = [](const mpz_class& number) { return number.get_str(16); };
  Json json = {
      {"p", hex(curve.p)}, {"gx", hex(curve.gx)}, {"gy", hex(curve.gy)}, {"n", hex(curve.n)}, {"h", hex(curve.h)}};
  json.update(curve.is_montgomery() ? Json{{"A", hex(curve.A)}, {"B", "1"}}
                                    : Json{{"a", hex(curve.a)}, {"b", hex(curve.b)}});
  json.update(
      {{"name", curve.name}, {"form", curve.is_montgomery() ? "montgomery" : "weierstrass"}, {"bits", curve.bits()}});
  return json;
}

Json describe_plugins(const std::vector<const Implementation*>& implementations) {
  Json list = Json::array();
  for (const Implementation* plugin : std::span(implementations).subspan(own_implementations().size())) {
    Json algorithms = Json::array();
    for (const Benchmark& benchmark : benchmarks()) {
      if (plugin->offers.contains(benchmark.name)) algorithms.push_back(benchmark.name);
    }
    list.push_back({{"name", plugin->name},
                    {"library", text_or_null(plugin->library)},
                    {"help", plugin->help},
                    {"algorithms", algorithms},
                    {"unavailable", text_or_null(plugin->unavailable)}});
  }
  return list;
}

Json describe_build() {
  return {{"compiler", PKBENCH_COMPILER}, {"flags", PKBENCH_FLAGS}, {"libraries", library_versions()}};
}

}  // namespace

void describe_command(const Input& request) {
  request.allow_only({"command", "plugins"});
  Registry registry = read_plugins(request);
  const std::vector<const Implementation*> implementations = registry.all();
  std::vector<Algorithm> algorithms;
  for (const Benchmark& benchmark : benchmarks()) algorithms.push_back(benchmark.algorithm(implementations));
  emit("catalogue", {{"build", describe_build()},
                     {"cpu_extensions", cpu_extensions()},
                     {"reference_ns", reference_ns()},
                     {"curves", describe_each(named_curves())},
                     {"algorithms", describe_each(algorithms)},
                     {"plugins", describe_plugins(implementations)}});
}

}  // namespace pkbench
