#pragma once

#include "support/hash.hpp"

namespace pkbench {

// EMSA-PSS of RFC 8017, section 9.1, with SHA-256 throughout and a salt as long as the hash. Use one per thread.
// A number here is as long as the modulus.
class Pss {
 public:
  static constexpr size_t kHashBytes = 32;

  explicit Pss(size_t modulus_bits) : encoded_bits_(modulus_bits - 1) {}

  void encode(Bytes message, Bytes salt, MutableBytes number);
  // Whether `number` encodes the message. Unmasks it in place.
  bool verify(Bytes message, MutableBytes number);

 private:
  // The masked data, and the hash after it.
  std::pair<MutableBytes, MutableBytes> parts_of(MutableBytes number) const;
  uint8_t first_byte_mask() const { return 0xff >> (-encoded_bits_ % 8); }
  void hash_with_salt(Bytes message, Bytes salt, MutableBytes out);

  size_t encoded_bits_;
  Hash hash_{"SHA256"};
};

}  // namespace pkbench
