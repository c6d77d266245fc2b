#include "harness/arrays.hpp"

#include "harness/machine.hpp"

namespace pkbench {

Arrays::Arrays(const std::vector<Phase>& phases, size_t items) : items_(items) {
  std::map<std::string, size_t> sizes;
  for (const Phase& phase : phases) {
    for (const auto* arrays : {&phase.reads, &phase.writes}) {
      for (const Array& array : *arrays) sizes[array.name] = items * array.item_bytes;
    }
  }
  size_t total = 0;
  for (const auto& [_, size] : sizes) total += size;
  if (total > memory_bytes() / 2) {
    throw std::runtime_error("message_length: input and output need " + std::to_string(total >> 20) +
                             " MiB, more than half of this machine's memory");
  }
  for (const auto& [name, size] : sizes) buffers_[name].resize(size);
}

Batch Arrays::batch_of(const Phase& phase) {
  Batch batch;
  batch.count = items_;
  const auto data_of = [&](const Array& array) { return buffers_.at(array.name).data(); };
  for (size_t i = 0; i < phase.reads.size(); ++i) batch.in[i] = {data_of(phase.reads[i]), phase.reads[i].item_bytes};
  for (size_t i = 0; i < phase.writes.size(); ++i)
    batch.out[i] = {data_of(phase.writes[i]), phase.writes[i].item_bytes};
  return batch;
}

}  // namespace pkbench
