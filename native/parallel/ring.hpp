#pragma once

#include <atomic>
#include <vector>

#include "parallel/waiting.hpp"

namespace pkbench {

// A circular buffer from one thread to one other. Each slot says for itself when it is full, and the writer looks at
// the reader's position only when it runs out of slots, so hardly anything but the items moves between the cores.
template <class Item>
class Ring {
 public:
  Ring(size_t slots, bool crowded) : slots_(slots), crowded_(crowded) {}

  // Waits for a free slot, and has fill(item) write into it.
  template <class Fill>
  void push(Fill fill) {
    if (pushed_ - last_seen_popped_ == slots_.size()) {
      poll_until(crowded_, [&] {
        last_seen_popped_ = popped_.load(std::memory_order_acquire);
        return pushed_ - last_seen_popped_ < slots_.size();
      });
    }
    Slot& slot = slots_[pushed_ % slots_.size()];
    fill(slot.item);
    slot.number.store(++pushed_, std::memory_order_release);
  }

  // Waits for the next item, and lends it to use(item).
  template <class Use>
  void pop(Use use) {
    const size_t popped = popped_.load(std::memory_order_relaxed);
    const Slot& slot = slots_[popped % slots_.size()];
    poll_until(crowded_, [&] { return slot.number.load(std::memory_order_acquire) == popped + 1; });
    use(slot.item);
    popped_.store(popped + 1, std::memory_order_release);
  }

 private:
  struct alignas(kNoSharing) Slot {
    Item item;
    std::atomic<size_t> number = 0;  // Of the item in it, from 1.
  };

  std::vector<Slot> slots_;
  bool crowded_;
  alignas(kNoSharing) size_t pushed_ = 0;
  size_t last_seen_popped_ = 0;
  alignas(kNoSharing) std::atomic<size_t> popped_ = 0;
};

}  // namespace pkbench
