#include "catalogue/implementation.hpp"

#include <algorithm>

namespace pkbench {
namespace {

const Offer* offer_for(const Implementation& implementation, const Algorithm& algorithm) {
  const auto found = implementation.offers.find(algorithm.name);
  return found == implementation.offers.end() ? nullptr : &found->second;
}

// Why an implementation cannot run an algorithm here, or empty if it can.
std::string why_it_cannot_run(const Implementation& implementation, const Algorithm& algorithm) {
  if (!implementation.unavailable.empty()) return implementation.unavailable;
  const Offer* const offer = offer_for(implementation, algorithm);
  if (!offer) return implementation.name + " has no " + algorithm.title;
  if (!offer->unavailable.empty() || implementation.library.empty()) return offer->unavailable;
  for (const std::string& operation : algorithm.required_operations) {
    if (!offer->lists(operation)) return implementation.name + " lacks the operation " + operation;
  }
  return "";
}

// The axis that changes the key, or null for an algorithm of one size.
const Axis* size_axis(const Algorithm& algorithm) {
  const auto axis = std::ranges::find(algorithm.axes, true, &Axis::changes_key);
  return axis == algorithm.axes.end() ? nullptr : &*axis;
}

void add_rules_and_costs(Algorithm& algorithm, const std::string& name, const Offer& offer) {
  const Test is_it = is("implementation", {name});
  if (const Axis* sizes = size_axis(algorithm); sizes && !offer.sizes.empty()) {
    algorithm.rules.push_back(
        {{is_it}, {is(sizes->name, offer.sizes)}, name + " has only " + comma_separated(offer.sizes)});
  }
  for (Cost cost : offer.costs.empty() ? algorithm.library_costs : offer.costs) {
    cost.when.push_back(is_it);
    algorithm.costs.push_back(cost);
  }
}

// A peer's time must be the peer's own, so ours never stands in for a key generator that a library lacks.
void add_keygen_rules(Algorithm& algorithm, const std::vector<const Implementation*>& implementations) {
  std::vector<Value> able, libraries;
  for (const Implementation* implementation : implementations) {
    const Offer* const offer = offer_for(*implementation, algorithm);
    const bool is_library = !implementation->library.empty();
    if (is_library) libraries.push_back(implementation->name);
    if (offer && (!is_library || offer->lists(algorithm.keygen_operation))) able.push_back(implementation->name);
  }
  // The algorithm's own rules are about what libraries can make.
  if (libraries.empty()) algorithm.keygen_rules.clear();
  for (Rule& rule : algorithm.keygen_rules) rule.when.push_back(is("implementation", libraries));
  algorithm.keygen_rules.push_back({{}, {is("implementation", able)}, "This library makes no keys"});
}

}  // namespace

bool Offer::lists(const std::string& operation) const { return std::ranges::count(operations, operation) > 0; }

std::string default_implementation(const std::string& algorithm) {
  const Implementation& tuned = own_implementations().front();
  return tuned.offers.contains(algorithm) ? tuned.name : "openssl";
}

Algorithm with_implementations(Algorithm algorithm, const std::vector<const Implementation*>& implementations) {
  Axis axis{.name = "implementation",
            .title = "Implementation",
            .help = "Whose code does the arithmetic.",
            .default_value = default_implementation(algorithm.name)};
  std::vector<Value> self_choosing;
  for (const Implementation* implementation : implementations) {
    const Offer* const offer = offer_for(*implementation, algorithm);
    axis.choices.push_back({.value = implementation->name,
                            .help = implementation->help,
                            .unavailable = why_it_cannot_run(*implementation, algorithm),
                            .absent = !offer && implementation->unavailable.empty(),
                            .library = implementation->library,
                            .same_as = offer ? offer->same_as : ""});
    if (!implementation->takes_methods) self_choosing.push_back(implementation->name);
    if (offer) add_rules_and_costs(algorithm, implementation->name, *offer);
  }

  if (!algorithm.keygen_operation.empty()) add_keygen_rules(algorithm, implementations);

  std::vector<Rule> defaults_only;
  for (const Axis& option : algorithm.axes) {
    if (option.implies.empty() || self_choosing.empty()) continue;
    defaults_only.push_back({{is("implementation", self_choosing)},
                             {is(option.name, {option.default_value})},
                             "Only textbook and portable take the option " + option.name});
  }
  algorithm.rules.insert(algorithm.rules.begin(), defaults_only.begin(), defaults_only.end());
  algorithm.axes.insert(algorithm.axes.begin(), axis);
  return algorithm;
}

bool can_run(const Implementation& implementation, const Algorithm& algorithm, const Case& chosen) {
  if (!why_it_cannot_run(implementation, algorithm).empty()) return false;
  const std::vector<Value>& sizes = offer_for(implementation, algorithm)->sizes;
  const Axis* const axis = size_axis(algorithm);
  return !axis || sizes.empty() || std::ranges::count(sizes, chosen.values.at(axis->name)) > 0;
}

}  // namespace pkbench
