// What the offers of Intel's crypto_mb share.
#pragma once

#include <crypto_mb/cpu_features.h>
#include <crypto_mb/status.h>

#include <array>

#include "plugin.hpp"

namespace plugin::crypto_mb {

pkbench_offer multiply_offer(), rsa_offer(), ecdsa_offer(), ed25519_offer(), rsa_pss_offer(), ecdh_offer();

constexpr size_t lanes = 8;

// Every call takes eight pointers for each argument. A short batch repeats its last item.
template <class Pointer>
auto lane_pointers(size_t count, Pointer pointer_to) {
  std::array<decltype(pointer_to(size_t{})), lanes> pointers;
  for (size_t lane = 0; lane < lanes; ++lane) pointers[lane] = pointer_to(std::min(lane, count - 1));
  return pointers;
}

inline void check(mbx_status status) {
  if (status != MBX_STATUS_OK) fail("crypto_mb failed with status " + std::to_string(status));
}

// Whether a lane's signature is valid. A verifier reports a number that is out of range in one way, and a wrong
// signature in another.
inline bool accepted(mbx_status status, size_t lane) {
  const mbx_status own = MBX_GET_STS(status, int(lane));
  check(own & MBX_STATUS_NULL_PARAM_ERR);
  return own == MBX_STATUS_OK;
}

// Whether 0 < number < limit, both big-endian and of one length.
inline bool in_range(Bytes number, Bytes limit) {
  return memcmp(number.data(), limit.data(), limit.size()) < 0 &&
         std::any_of(number.begin(), number.end(), [](uint8_t byte) { return byte != 0; });
}

// The library takes most numbers as 64-bit words, the lowest first.
template <size_t size>
struct Number {
  Number() = default;
  explicit Number(Bytes big_endian) {
    std::reverse_copy(big_endian.begin(), big_endian.end(), reinterpret_cast<uint8_t*>(words));
  }

  void write(MutableBytes big_endian) const {
    const uint8_t* bytes = reinterpret_cast<const uint8_t*>(words);
    std::reverse_copy(bytes, bytes + big_endian.size(), big_endian.begin());
  }

  int64u words[size] = {};
};

// The sizes of an offer that this CPU can run.
class Sizes {
 public:
  Sizes(std::initializer_list<std::pair<MBX_ALGO, const char*>> candidates) {
    for (const auto& [algorithm, name] : candidates) {
      if (mbx_get_algo_info(algorithm)) names_.append(names_.empty() ? "" : " ").append(name);
    }
  }

  const char* names() const { return names_.empty() ? nullptr : names_.c_str(); }
  const char* unavailable() const {
    return names_.empty() ? "crypto_mb needs a CPU with AVX-512 IFMA or AVX-IFMA" : nullptr;
  }

 private:
  std::string names_;
};

}  // namespace plugin::crypto_mb
