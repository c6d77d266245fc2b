// Keys on a NIST curve. The library has no random numbers and gives no constants, so they come from OpenSSL.
#pragma once

#include <vector>

#include "nist.hpp"
#include "openssl/openssl.hpp"

namespace plugin::crypto_mb {

class NistKeys {
 public:
  explicit NistKeys(Fields settings)
      : curve(*nist_curve(settings)),
        group(EC_GROUP_new_by_curve_name(openssl::curve_id(curve.name.data()))),
        order(BN_num_bytes(EC_GROUP_get0_order(group))) {
    openssl::write(EC_GROUP_get0_order(group), order);
  }

  CurveNumber scalar(Bytes bytes) const {
    if (!in_range(bytes, order)) decline("crypto_mb takes only scalars from 1 to n - 1");
    return CurveNumber(bytes);
  }

  // Fills `scalars`, which are back to back, with one draw for all but the rare one that is out of range.
  void draw(MutableBytes scalars) const {
    const uint8_t top_mask = order.front() == 1 ? 1 : 0xff;
    openssl::check(RAND_priv_bytes(scalars.data(), int(scalars.size())));
    for (size_t offset = 0; offset < scalars.size(); offset += order.size()) {
      const MutableBytes one = scalars.subspan(offset, order.size());
      one.front() &= top_mask;
      if (!in_range(one, order)) draw(one);
    }
  }

  // Writes the public keys of the secrets that are in the batch's first output.
  void complete_keypairs(const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      CurveNumber secrets[lanes];
      for (size_t i = 0; i < count; ++i) {
        secrets[i] = scalar(batch.out(0, first + i));
        batch.out(1, first + i).front() = POINT_CONVERSION_UNCOMPRESSED;
      }
      curve.times_generator(count, secrets, [&](size_t i) { return batch.out(1, first + i).subspan(1); });
    });
  }

  const NistCurve& curve;
  const openssl::EcGroup group;
  std::vector<uint8_t> order;
};

inline void copy_seeds_to_secrets(const Batch& batch) {
  for (size_t i = 0; i < batch.count; ++i) copy(batch.in(0, i), batch.out(0, i));
}

}  // namespace plugin::crypto_mb
