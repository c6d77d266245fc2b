#pragma once

#include <crypto_mb/cpu_features.h>
#include <crypto_mb/status.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace pkbench::peers::mb {

// Every call takes eight pointers for each argument. A short batch repeats its last item.
template <class Pointer>
auto eight(size_t count, Pointer pointer_to) {
  std::array<decltype(pointer_to(size_t{})), 8> pointers;
  for (size_t lane = 0; lane < 8; ++lane) pointers[lane] = pointer_to(std::min(lane, count - 1));
  return pointers;
}

inline void check(mbx_status status) {
  if (status != MBX_STATUS_OK) throw std::runtime_error("crypto_mb failed with status " + std::to_string(status));
}

}  // namespace pkbench::peers::mb
