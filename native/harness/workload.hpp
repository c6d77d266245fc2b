// A workload is one case made ready to time: its inputs from the seed, and a kernel for each phase.
#pragma once

#include "engine/engine.hpp"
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
  // How much of each presented item goes into the digest.
  size_t digested_bytes = SIZE_MAX;
};

struct Workload {
  virtual ~Workload() = default;
  virtual EngineInfo info() const = 0;
  virtual size_t items() const = 0;
  // Only the root makes the message. It starts as zeros.
  virtual void write_message(MutableBytes message) const = 0;
  virtual std::vector<Phase> phases() const = 0;
  // What the keygen phase times: a key, and whatever the implementation builds for it.
  virtual Key generate_key(uint64_t /*seed*/) const { return {}; }
};

}  // namespace pkbench
