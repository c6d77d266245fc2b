#pragma once

#include "harness/workload.hpp"

namespace pkbench {

// The memory behind the arrays of a workload's phases, on one rank.
class Arrays {
 public:
  // Throws if the arrays would take more than half of the machine's memory. Otherwise the kernel would kill some
  // process, not necessarily this one.
  Arrays(const std::vector<Phase>& phases, size_t items);

  MutableBytes operator[](const std::string& name) { return buffers_[name]; }
  Batch batch_of(const Phase& phase);

 private:
  size_t items_;
  std::map<std::string, Buffer> buffers_;
};

}  // namespace pkbench
