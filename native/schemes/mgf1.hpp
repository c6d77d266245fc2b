#pragma once

#include <algorithm>

#include "support/hash.hpp"

namespace pkbench {

// target ^= MGF1(source), of RFC 8017, appendix B.2.1.
inline void apply_mgf1(Hash& hash, Bytes source, MutableBytes target) {
  uint8_t mask[Hash::kLongest];
  for (size_t block = 0; !target.empty(); ++block) {
    const uint8_t counter[] = {0, 0, uint8_t(block >> 8), uint8_t(block)};
    hash.update(source).update(counter).finish({mask, hash.size()});
    const size_t count = std::min(hash.size(), target.size());
    for (size_t i = 0; i < count; ++i) target[i] ^= mask[i];
    target = target.subspan(count);
  }
}

}  // namespace pkbench
