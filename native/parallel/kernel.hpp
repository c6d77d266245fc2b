// All that a batch strategy knows of cryptography.
#pragma once

#include <algorithm>
#include <functional>

#include "support/bytes.hpp"

namespace pkbench {

struct Range {
  size_t begin, end;

  size_t size() const { return end - begin; }
  // Parts differ in size by at most one item, and are empty when there are more parts than items.
  Range share(size_t part, size_t parts) const {
    return {begin + size() * part / parts, begin + size() * (part + 1) / parts};
  }
  Range first(size_t count) const { return {begin, begin + std::min(count, size())}; }
};

// Calls visit(first, count) on consecutive chunks of [0, total), so that scratch space need not grow with a batch.
template <class Visit>
void in_chunks(size_t total, size_t chunk, Visit visit) {
  for (size_t first = 0; first < total; first += chunk) visit(first, std::min(chunk, total - first));
}

// Turns each input item into an output item.
struct Kernel {
  size_t input_bytes, output_bytes;
  // `input` and `output` hold just these items of the message. Disjoint ranges may run concurrently.
  std::function<void(Range items, Bytes input, MutableBytes output)> run;
};

}  // namespace pkbench
