#include "peers/x25519.hpp"

#include <algorithm>

#include "parallel/kernel.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

class X25519Engine final : public MultiplyEngine {
 public:
  X25519Engine(const MultiplySetup& setup, EngineInfo info, X25519 function)
      : info_(std::move(info)),
        function_(std::move(function)),
        base_(setup.fixed_base.begin(), setup.fixed_base.end()),
        on_generator_(base_ == setup.curve.generator()) {
    if (setup.curve.name != "Curve25519" || setup.scalar_bytes != size) {
      throw Unsupported("X25519 takes only scalars of 32 bytes on Curve25519");
    }
    info_.work = "constant time; x only; does not check that a point is on the curve";
  }

  EngineInfo info() const override { return info_; }
  bool computes_y() const override { return false; }

  void multiply(Bytes scalars, Bytes points, MutableBytes products) const override {
    in_chunks(scalars.size() / size, x25519_batch, [&](size_t first, size_t count) {
      X25519Bytes k[x25519_batch], u[x25519_batch], out[x25519_batch];
      for (size_t i = 0; i < count; ++i) {
        std::ranges::reverse_copy(slice(scalars, size, first + i), k[i].begin());
        if (k[i].front() % 8 != 0 || k[i].back() >> 6 != 1) throw Unsupported("X25519 takes only clamped scalars");
        const Bytes point = base_.empty() ? slice(points, 2 * size, first + i) : base_;
        std::ranges::reverse_copy(point.first(size), u[i].begin());
      }
      function_(out, k, on_generator_ ? nullptr : u, count);
      for (size_t i = 0; i < count; ++i) {
        const MutableBytes product = slice(products, 2 * size, first + i);
        std::ranges::reverse_copy(out[i], product.begin());
        // A multiple of 8 never gives the point (0, 0).
        if (out[i] == X25519Bytes{}) write_infinity(product);
      }
    });
  }

 private:
  static constexpr size_t size = 32;

  EngineInfo info_;
  const X25519 function_;
  const Buffer base_;
  const bool on_generator_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> x25519_engine(const MultiplySetup& setup, EngineInfo info, X25519 function) {
  return std::make_unique<X25519Engine>(setup, std::move(info), std::move(function));
}

}  // namespace pkbench::peers
