// ec-multiply on Curve25519 by a library that has only RFC 7748's function: x alone, for clamped scalars.
#pragma once

#include <array>

#include "plugin.hpp"

namespace plugin {

using X25519Bytes = std::array<uint8_t, 32>;  // Little-endian.

class X25519Multiply {
 public:
  static constexpr size_t chunk = 8;
  // Multiplies up to `chunk` points, or the generator if `points` is null. Infinity is zero.
  using Function = void(X25519Bytes* products, const X25519Bytes* scalars, const X25519Bytes* points, size_t count);

  X25519Multiply(Fields settings, pkbench_info& info, const char* kernel, Function* function)
      : function_(function), fixed_(!settings["fixed_base"].empty()), on_generator_(base_is_generator(settings)) {
    if (fixed_) base_ = reversed(settings["fixed_base"]);
    info.kernel = kernel;
    info.work = "constant time; x only; does not check that a point is on the curve";
    info.x_only = true;
  }

  void multiply(const Batch& batch) const {
    if (batch.arrays.in[0].size != base_.size()) decline("X25519 takes only scalars of 32 bytes");
    batch.in_chunks(chunk, [&](size_t first, size_t count) {
      X25519Bytes k[chunk]{}, u[chunk]{}, out[chunk];
      for (size_t i = 0; i < count; ++i) {
        k[i] = reversed(batch.in(0, first + i));
        if (k[i].front() % 8 != 0 || k[i].back() >> 6 != 1) decline("X25519 takes only clamped scalars");
        u[i] = fixed_ ? base_ : reversed(batch.in(1, first + i));
      }
      function_(out, k, on_generator_ ? nullptr : u, count);
      for (size_t i = 0; i < count; ++i) {
        copy(reversed(out[i]), batch.out(0, first + i));
        // A multiple of 8 never gives the point (0, 0).
        if (out[i] == X25519Bytes{}) write_infinity(batch.out(0, first + i));
      }
    });
  }

 private:
  // The first 32 bytes, in the other order.
  static X25519Bytes reversed(Bytes bytes) {
    X25519Bytes result;
    std::reverse_copy(bytes.begin(), bytes.begin() + result.size(), result.begin());
    return result;
  }

  Function* const function_;
  const bool fixed_, on_generator_;
  X25519Bytes base_{};
};

}  // namespace plugin
