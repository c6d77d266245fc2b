// A workload is one case made ready to time: its inputs from the seed, and a kernel for each phase.
#pragma once

#include "engine/engine.hpp"
#include "harness/metrics.hpp"
#include "parallel/kernel.hpp"

namespace pkbench {

// A named array with one entry for each item of the workload. A phase may read the message and whatever earlier phases
// wrote.
struct Array {
  std::string name;
  size_t item_bytes;
};

inline constexpr const char* kMessage = "message";

struct Phase {
  std::string name;
  std::vector<Array> reads, writes;
  Kernel kernel;
  // An item's outputs as the checker sees them. Runs outside the clock.
  std::function<Buffer(size_t index, Bytes item)> present = [](size_t, Bytes item) {
    return Buffer(item.begin(), item.end());
  };
  // How much of each presented item every implementation computes. Any more goes into a second digest.
  size_t digested_bytes = SIZE_MAX;
  // The engine is given one item at a time, whatever its batch.
  bool one_by_one = false;
  // The phase draws random numbers or reads what was drawn, so runs differ: it has no digest and needs a check.
  bool randomised = false;
  // Checks every item, on the root and outside the clock. Says what it did, or throws WrongOutput.
  std::function<std::string(const Batch&)> check{};
};

struct Workload {
  virtual ~Workload() = default;
  virtual EngineInfo info() const = 0;
  virtual size_t items() const = 0;
  // Fills in the message, which starts as zeros. Only the root calls it.
  virtual void write_message(MutableBytes message) const = 0;
  virtual std::vector<Phase> phases() const = 0;
  // The metrics `public_key_bytes` and `output_bytes`, where they apply.
  virtual Metrics sizes() const { return {}; }
  // What the keygen phase times: a key, and whatever the implementation builds for it.
  virtual Key generate_key(uint64_t /*seed*/) const { return {}; }
  // False if the library draws a new key from random numbers of its own.
  virtual bool generates_key_from_seed() const { return true; }
};

}  // namespace pkbench
