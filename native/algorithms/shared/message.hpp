#pragma once

#include "harness/workload.hpp"
#include "support/seeded.hpp"

namespace pkbench {

// The seeded message of a cipher, cut into blocks. Zeros fill up the last one.
struct Message {
  uint64_t seed;
  size_t length, block_bytes;

  size_t blocks() const { return (length + block_bytes - 1) / block_bytes; }
  void write(MutableBytes zeroed) const { Seeded(seed).fill("message", 0, zeroed.first(length)); }

  // The phases of a cipher. `decrypt` presents the last block without the zeros that fill it up.
  std::vector<Phase> phases(size_t ciphertext_bytes, Kernel encrypt, Kernel decrypt) const {
    const Array ciphertext{"ciphertext", ciphertext_bytes};
    const auto unfilled = [*this](size_t index, Bytes block) {
      return Buffer(block.begin(), block.begin() + std::min(block_bytes, length - index * block_bytes));
    };
    return {{"encrypt", {{kMessage, block_bytes}}, {ciphertext}, encrypt},
            {"decrypt", {ciphertext}, {{"recovered", block_bytes}}, decrypt, unfilled}};
  }
};

// A value for each item of this rank's share. It is drawn by item index, so no output depends on the partition.
class Nonces {
 public:
  // draw(index, out) writes one item's value.
  template <class Draw>
  Nonces(Range share, size_t nonce_bytes, Draw draw)
      : first_(share.begin), nonce_bytes_(nonce_bytes), nonces_(share.size() * nonce_bytes) {
    for (size_t i = 0; i < share.size(); ++i) draw(first_ + i, slice(nonces_, nonce_bytes, i));
  }

  Bytes of(Range items) const { return slice(nonces_, nonce_bytes_, items.begin - first_, items.size()); }

 private:
  size_t first_, nonce_bytes_;
  Buffer nonces_;
};

}  // namespace pkbench
