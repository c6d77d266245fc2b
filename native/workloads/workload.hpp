// A workload is one case made ready to time: its inputs from the seed, and a kernel for each phase.
#pragma once

#include "catalogue/implementations.hpp"
#include "parallel/world.hpp"

namespace pkbench {

using Key = std::map<std::string, mpz_class>;

// Throws BadRequest if the key lacks it.
mpz_class key_part(const Key& key, const std::string& name);

struct Phase {
  std::string name;
  Kernel kernel;
  // An output item as the checker sees it. Runs outside the clock.
  std::function<Buffer(size_t index, Bytes item)> present = [](size_t, Bytes item) {
    return Buffer(item.begin(), item.end());
  };
  // How much of each presented item goes into the digest.
  size_t digested_bytes = SIZE_MAX;
};

struct Workload {
  virtual ~Workload() = default;
  virtual EngineInfo info() const = 0;
  virtual size_t items() const = 0;
  // The first phase's input. Only the root makes it; each later phase reads the output of the one before.
  virtual void write_input(MutableBytes input) const = 0;
  virtual std::vector<Phase> phases() const = 0;
  // What the keygen phase times: a key, and whatever the implementation builds for it.
  virtual Key generate_key(uint64_t /*seed*/) const { return {}; }
};

struct WorkloadSetup {
  Options options;
  uint64_t seed;
  const Key& key;
  const World& world;
};

template <class Kind>
std::unique_ptr<Workload> make_workload(const WorkloadSetup& setup) {
  return std::make_unique<Kind>(setup);
}

inline Key no_key(const Case&, uint64_t) { return {}; }

// An algorithm of the catalogue, and the code behind it.
struct Benchmark {
  Algorithm algorithm;
  Key (*make_key)(const Case& chosen, uint64_t seed);
  std::unique_ptr<Workload> (*make_workload)(const WorkloadSetup& setup);
};

const std::vector<Benchmark>& benchmarks();

Benchmark ec_elgamal_benchmark();
Benchmark rsa_benchmark();
Benchmark ec_multiply_benchmark();

}  // namespace pkbench
