// An implementation, and how its offers enter an algorithm's declaration.
#pragma once

#include <functional>

#include "catalogue/catalogue.hpp"
#include "engine/engine.hpp"

namespace pkbench {

// What an implementation has for one algorithm.
struct Offer {
  std::function<EngineFactory> make;
  std::vector<Cost> costs{};              // If empty, the algorithm's `library_costs` apply.
  std::vector<Value> sizes{};             // The curves, key sizes or parameter sets that it has. Empty is all.
  std::vector<std::string> operations{};  // Only libraries list theirs; our own engines have all.
  std::string unavailable{};              // Why it cannot run here.
  std::string same_as{};                  // Another implementation that runs this very code here.

  bool lists(const std::string& operation) const;
};

struct Implementation {
  std::string name, help;
  std::string library{};      // The library's name and version; empty for our own code.
  std::string unavailable{};  // Why nothing of it can run.
  // Follows the papers' options: method, coordinates, multiplier, split, cipher and operation. The catalogue keeps
  // those at their defaults for every other implementation.
  bool takes_methods = false;
  std::map<std::string, Offer> offers{};  // By algorithm.
};

// `tuned`, `portable` and `textbook`. Defined in implementations/, above all the code that it lists.
const std::vector<Implementation>& own_implementations();

// The name `tuned` where that has the algorithm, else `openssl`.
std::string default_implementation(const std::string& algorithm);

// Puts the `implementation` axis first, and adds each offer's rules and costs.
Algorithm with_implementations(Algorithm algorithm, const std::vector<const Implementation*>& implementations);

// Whether the implementation can run this algorithm at this case's size.
bool can_run(const Implementation& implementation, const Algorithm& algorithm, const Case& chosen);

}  // namespace pkbench
