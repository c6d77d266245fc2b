#pragma once

#include <crypto_mb/rsa.h>

#include <memory>

#include "crypto_mb.hpp"

namespace plugin::crypto_mb {

constexpr size_t longest_rsa_bytes = 512;

inline Bytes without_leading_zeros(Bytes number) {
  while (!number.empty() && number.front() == 0) number = number.subspan(1);
  return number;
}

// The RSA primitive on up to eight items at once. `in` and `out` give item i's big-endian bytes.
class RsaKey {
 public:
  explicit RsaKey(Fields parts)
      : bits_(modulus_bits(parts)),
        n_(parts["n"], bits_),
        d_(parts["d"], bits_),
        p_(parts["p"], bits_ / 2),
        q_(parts["q"], bits_ / 2),
        dp_(parts["dp"], bits_ / 2),
        dq_(parts["dq"], bits_ / 2),
        q_inverse_(parts["q_inverse"], bits_ / 2) {}

  enum class Direction { public_key, private_key, private_crt };

  // One thread's working memory for one direction.
  struct Work {
    Work(const RsaKey& key, Direction direction)
        : direction(direction),
          method(direction == Direction::public_key    ? mbx_RSA_pub65537_Method(key.bits_)
                 : direction == Direction::private_key ? mbx_RSA_private_Method(key.bits_)
                                                       : mbx_RSA_private_crt_Method(key.bits_)),
          buffer(new int8u[mbx_RSA_Method_BufSize(method)]) {}

    const Direction direction;
    const mbx_RSA_Method* const method;
    const std::unique_ptr<int8u[]> buffer;
  };

  void apply(const Work& work, size_t count, auto in, auto out) const {
    const auto from = lane_pointers(count, [&](size_t i) { return Bytes(in(i)).data(); });
    const auto to = lane_pointers(count, [&](size_t i) { return out(i).data(); });
    int8u* const buffer = work.buffer.get();
    switch (work.direction) {
      case Direction::public_key:
        return check(mbx_rsa_public_mb8(from.data(), to.data(), n_, bits_, work.method, buffer));
      case Direction::private_key:
        return check(mbx_rsa_private_mb8(from.data(), to.data(), d_, n_, bits_, work.method, buffer));
      case Direction::private_crt:
        return check(
            mbx_rsa_private_crt_mb8(from.data(), to.data(), p_, q_, dp_, dq_, q_inverse_, bits_, work.method, buffer));
    }
  }

 private:
  // One number of the key, the same in all eight lanes.
  class Part {
   public:
    Part(Bytes value, size_t bits) {
      value = without_leading_zeros(value);
      if (value.size() > bits / 8) decline("crypto_mb needs primes of half the key's size");
      number_ = Number<longest_rsa_bytes / 8>(value);
      lanes_.fill(number_.words);
    }
    Part(const Part&) = delete;

    operator const int64u* const*() const { return lanes_.data(); }

   private:
    Number<longest_rsa_bytes / 8> number_;
    std::array<const int64u*, lanes> lanes_;
  };

  static int modulus_bits(Fields parts) {
    const Bytes n = without_leading_zeros(parts["n"]);
    const uint8_t usual_exponent[] = {1, 0, 1};
    if (!equal(without_leading_zeros(parts["e"]), usual_exponent) || n.empty() || n.size() % 128 != 0 ||
        n.size() > longest_rsa_bytes || n.front() < 0x80) {
      decline("crypto_mb has only e = 65537, and keys of 1024, 2048, 3072 and 4096 bits");
    }
    return int(8 * n.size());
  }

  const int bits_;
  const Part n_, d_, p_, q_, dp_, dq_, q_inverse_;
};

}  // namespace plugin::crypto_mb
