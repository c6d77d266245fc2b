// All that a batch strategy knows of cryptography.
#pragma once

#include <algorithm>
#include <functional>

#include "support/batch.hpp"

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

// Turns inputs into outputs. The batch holds just these items of the message. Disjoint ranges may run concurrently,
// each with a `thread` of its own, counted within the rank.
using Kernel = std::function<void(Range items, const Batch& batch, int thread)>;

}  // namespace pkbench
