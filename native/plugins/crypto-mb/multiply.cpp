#include <crypto_mb/x25519.h>

#include <optional>
#include <vector>

#include "nist.hpp"
#include "x25519.hpp"

namespace plugin::crypto_mb {
namespace {

void multiply_x25519(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  const auto lanes_of = [&](auto* items) { return lane_pointers(count, [&](size_t i) { return items[i].data(); }); };
  const mbx_status status =
      points ? mbx_x25519_mb8(lanes_of(out).data(), lanes_of(scalars).data(), lanes_of(points).data())
             : mbx_x25519_public_key_mb8(lanes_of(out).data(), lanes_of(scalars).data());
  for (size_t i = 0; i < count; ++i) {
    if (MBX_GET_STS(status, int(i)) == MBX_STATUS_LOW_ORDER_ERR) {
      out[i] = {};
    } else {
      check(MBX_GET_STS(status, int(i)));
    }
  }
}

class Multiply {
 public:
  Multiply(Fields settings, pkbench_info& info)
      : curve_(nist_curve(settings)),
        order_(settings["n"].begin(), settings["n"].end()),
        base_(settings["fixed_base"].begin(), settings["fixed_base"].end()),
        on_generator_(base_is_generator(settings)) {
    info.batch = lanes;
    if (!curve_) {
      x25519_.emplace(settings, info, "mbx_x25519_mb8", multiply_x25519);
      return;
    }
    info.kernel = on_generator_ ? "mbx_nistp*_ecpublic_key_mb8" : "mbx_nistp*_ecdh_mb8";
    info.work = on_generator_ ? "constant time; one inversion for each point"
                              : "constant time; one inversion for each point; x only";
    info.x_only = !on_generator_;
  }

  void multiply(const Batch& batch) const {
    if (x25519_) return x25519_->multiply(batch);
    if (batch.arrays.in[0].size != order_.size()) decline("crypto_mb takes no scalars longer than the order");
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      CurveNumber k[lanes];
      for (size_t i = 0; i < count; ++i) {
        const Bytes scalar = batch.in(0, first + i);
        if (!in_range(scalar, order_)) decline("crypto_mb takes only scalars from 1 to n - 1");
        k[i] = CurveNumber(scalar);
      }
      const auto product = [&](size_t i) { return batch.out(0, first + i); };
      if (on_generator_) return curve_->times_generator(count, k, product);
      curve_->times(count, k, [&](size_t i) { return base_.empty() ? batch.in(1, first + i) : Bytes(base_); }, product);
    });
  }

 private:
  const NistCurve* const curve_;
  const std::vector<uint8_t> order_, base_;
  const bool on_generator_;
  std::optional<X25519Multiply> x25519_;
};

}  // namespace

pkbench_offer multiply_offer() {
  return offer<Multiply>("ec-multiply", all_curves().names(), {operation<&Multiply::multiply>("multiply")},
                         all_curves().unavailable());
}

}  // namespace plugin::crypto_mb
