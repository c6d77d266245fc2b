#pragma once

#include <algorithm>

#include "catalogue/catalogue.hpp"
#include "schemes/elgamal.hpp"
#include "schemes/multiply.hpp"
#include "schemes/rsa.hpp"

namespace pkbench {

// What an implementation offers for one algorithm. Its rules and costs apply to this implementation alone.
template <class Factory>
struct Offer {
  Factory* make = nullptr;  // Null if it does not have the algorithm.
  std::vector<Rule> rules{};
  std::vector<Cost> costs{};
};

struct Implementation {
  std::string name, help;
  std::string unavailable{};  // Why this build or CPU cannot run it.
  // Follows the papers' options: method, coordinates, multiplier, split, cipher and operation. The catalogue keeps
  // those at their defaults for every other implementation.
  bool configurable = false;
  Offer<MultiplyFactory> multiply{};
  Offer<ElGamalFactory> elgamal{};
  Offer<RsaFactory> rsa{};
};

// Defined in implementations/, above all the code that it lists.
const std::vector<Implementation>& implementations();

// The one that a checked case names.
inline const Implementation& implementation_of(const Case& chosen) {
  return *std::ranges::find(implementations(), chosen.text("implementation"), &Implementation::name);
}

}  // namespace pkbench
