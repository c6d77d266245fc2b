#pragma once

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>
#include <vector>

#include "parallel/waiting.hpp"

namespace pkbench {

// A circular buffer from one thread to one other.
//
// Taking a cache line from a core that polls it can cost half a point doubling. So each side tells the other its
// position only once in several items, nobody polls a slot, and slots are fetched before they are needed.
template <class Item>
class Ring {
 public:
  Ring(size_t slots, bool crowded)
      : slots_(slots),
        stride_(stride_for(slots)),
        batch_(std::clamp<size_t>(slots / 4, 1, kLargestBatch)),
        crowded_(crowded) {}

  // Waits for a free slot, and has fill(item) write into it. The reader may not see it until flush().
  template <class Fill>
  void push(Fill fill) {
    if (writer_.position - writer_.other == slots_.size()) {
      flush();
      wait(writer_, popped_, [&] { return writer_.position - writer_.other < slots_.size(); });
    }
    if (writer_.position + kAhead - writer_.other < slots_.size()) prefetch<true>(writer_.position + kAhead);
    fill(at(writer_.position));
    if (++writer_.position % batch_ == 0) flush();
  }

  void flush() { pushed_.store(writer_.position, std::memory_order_release); }

  // Waits for the next item, and lends it to use(item).
  template <class Use>
  void pop(Use use) {
    if (reader_.position == reader_.other) wait(reader_, pushed_, [&] { return reader_.position < reader_.other; });
    if (reader_.position + 1 < reader_.other) prefetch<false>(reader_.position + 1);
    use(std::as_const(at(reader_.position)));
    if (++reader_.position % batch_ == 0) popped_.store(reader_.position, std::memory_order_release);
  }

 private:
  static constexpr size_t kLargestBatch = 16, kAhead = 2, kCacheLine = 64;

  struct alignas(kNoSharing) Slot {
    Item item;
  };

  // What only one thread touches: its own position, and the other's as it last saw it.
  struct alignas(kNoSharing) Side {
    size_t position = 0, other = 0;
  };

  // Successive items lie far apart. In a row, the reader's hardware prefetcher would run ahead of it, and take the
  // lines that the writer is about to fill.
  Item& at(size_t position) { return slots_[position * stride_ % slots_.size()].item; }

  static size_t stride_for(size_t slots) {
    size_t stride = slots * 3 / 8 + 1;
    while (std::gcd(stride, slots) != 1) ++stride;
    return stride;
  }

  template <class Ready>
  void wait(Side& side, const std::atomic<size_t>& other, Ready ready) {
    poll_until(crowded_, [&] {
      side.other = other.load(std::memory_order_acquire);
      return ready();
    });
  }

  template <bool kForWriting>
  void prefetch(size_t position) {
    const char* item = reinterpret_cast<const char*>(&at(position));
    for (size_t offset = 0; offset < sizeof(Item); offset += kCacheLine) {
#if defined(__x86_64__)
      // The builtin emits this only under a flag, though every x86-64 CPU of the last decade has it or ignores it.
      if constexpr (kForWriting) {
        asm volatile("prefetchw %0" : : "m"(item[offset]));
        continue;
      }
#endif
      __builtin_prefetch(item + offset, kForWriting);
    }
  }

  std::vector<Slot> slots_;
  size_t stride_, batch_;
  bool crowded_;
  Side writer_, reader_;
  alignas(kNoSharing) std::atomic<size_t> pushed_ = 0;
  alignas(kNoSharing) std::atomic<size_t> popped_ = 0;
};

}  // namespace pkbench
