// An algorithm of the catalogue, and the code behind it. Each has a folder here, and a line in benchmark.cpp.
#pragma once

#include "harness/workload.hpp"
#include "loader/registry.hpp"
#include "parallel/world.hpp"

namespace pkbench {

struct Scheme;

// A checked case, and the implementations that can be had for it.
struct Trial {
  const Algorithm& algorithm;
  const Case& chosen;
  Registry& registry;
  Team& team;
  size_t share = SIZE_MAX;  // About how many items a call gets; see EngineSetup.

  const Implementation& implementation() const { return registry.named(chosen.text("implementation")); }
  const Offer& offer() const { return implementation().offers.at(algorithm.name); }
  std::unique_ptr<Engine> make_engine(Settings settings = {}) const {
    return offer().make({chosen, team, std::move(settings), share});
  }
};

struct WorkloadSetup : Trial {
  uint64_t seed;
  const Key& key;
  const World& world;

  Trial on_items(size_t items) const { return {algorithm, chosen, registry, team, items / world.size() / team.size()}; }
};

struct Benchmark {
  std::string name;
  Algorithm (*declare)();  // The declaration, without the name and the implementations.
  Key (*make_key)(const Trial& trial, uint64_t seed);
  std::unique_ptr<Workload> (*make_workload)(const WorkloadSetup& setup);
  // Signatures and key exchanges have a Scheme, and `answer` takes any of its operations.
  Scheme (*scheme_of)(const Case& chosen) = nullptr;

  Algorithm algorithm(const std::vector<const Implementation*>& implementations) const;
};

const std::vector<Benchmark>& benchmarks();

inline Key no_key(const Trial&, uint64_t) { return {}; }

}  // namespace pkbench
