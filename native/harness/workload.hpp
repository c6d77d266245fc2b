// A workload is one case made ready to time: its inputs from the seed, and a kernel for each phase.
#pragma once

#include "engine/engine.hpp"
#include "harness/metrics.hpp"
#include "parallel/kernel.hpp"

namespace pkbench {

// One item for each of the workload's. A phase may read the message and whatever earlier phases wrote.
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
  // It draws random numbers, or reads what was drawn. Two runs then differ, so it has no digest and needs a check.
  bool randomised = false;
  // Checks every item, on the root and outside the clock. Says what it did, or throws WrongOutput.
  std::function<std::string(const Batch&)> check{};
};

struct Workload {
  virtual ~Workload() = default;
  virtual EngineInfo info() const = 0;
  virtual size_t items() const = 0;
  // Only the root makes the message. It starts as zeros.
  virtual void write_message(MutableBytes message) const = 0;
  virtual std::vector<Phase> phases() const = 0;
  // Of `public_key_bytes` and `output_bytes`, those that apply.
  virtual Metrics sizes() const { return {}; }
  // What the keygen phase times: a key, and whatever the implementation builds for it.
  virtual Key generate_key(uint64_t /*seed*/) const { return {}; }
  // If not, the library draws it from random numbers of its own.
  virtual bool generates_key_from_seed() const { return true; }
};

}  // namespace pkbench
