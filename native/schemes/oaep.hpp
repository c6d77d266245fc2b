#pragma once

#include <optional>

#include "support/hash.hpp"

namespace pkbench {

// EME-OAEP of RFC 8017, section 7.1, with an empty label and MGF1 on the same hash. Use one per thread.
// Decoding takes variable time: it is here to be measured, not to guard a key.
class Oaep {
 public:
  explicit Oaep(const char* hash_name);

  size_t seed_bytes() const { return label_hash_.size(); }
  // How much of the modulus's length the padding takes.
  size_t overhead() const { return 2 * seed_bytes() + 2; }

  // `encoded` is as long as the modulus.
  void encode(Bytes message, Bytes seed, MutableBytes encoded);
  // Unmasks in place, and returns the message within `encoded` if the padding is right.
  std::optional<Bytes> decode(MutableBytes encoded);

 private:
  Hash hash_;
  Buffer label_hash_;
};

}  // namespace pkbench
