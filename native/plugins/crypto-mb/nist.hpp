// The library's routines for one NIST curve.
#pragma once

#include <crypto_mb/ec_nistp256.h>
#include <crypto_mb/ec_nistp384.h>
#include <crypto_mb/ec_nistp521.h>

#include "crypto_mb.hpp"

namespace plugin::crypto_mb {

using CurveNumber = Number<9>;

inline auto words_of(size_t count, auto* numbers) {
  return lane_pointers(count, [&](size_t i) { return +numbers[i].words; });
}

struct NistCurve {
  std::string_view name;
  decltype(mbx_nistp256_ecpublic_key_mb8)* public_key;
  decltype(mbx_nistp256_ecdh_mb8)* ecdh;
  decltype(mbx_nistp256_ecdsa_sign_mb8)* sign;
  decltype(mbx_nistp256_ecdsa_verify_mb8)* verify;

  // Writes x then y of scalars[i] * G to out(i).
  void times_generator(size_t count, const CurveNumber* scalars, auto out) const {
    CurveNumber x[lanes], y[lanes];
    check(public_key(words_of(count, x).data(), words_of(count, y).data(), nullptr, words_of(count, scalars).data(),
                     nullptr));
    for (size_t i = 0; i < count; ++i) {
      const MutableBytes point = out(i);
      x[i].write(point.first(point.size() / 2));
      y[i].write(point.last(point.size() / 2));
    }
  }

  // Writes x of scalars[i] * point(i) to out(i).
  void times(size_t count, const CurveNumber* scalars, auto point, auto out) const {
    CurveNumber x[lanes], y[lanes];
    for (size_t i = 0; i < count; ++i) {
      const Bytes bytes = point(i);
      x[i] = CurveNumber(bytes.first(bytes.size() / 2));
      y[i] = CurveNumber(bytes.last(bytes.size() / 2));
    }
    const mbx_status status =
        ecdh(lane_pointers(count, [&](size_t i) { return out(i).data(); }).data(), words_of(count, scalars).data(),
             words_of(count, x).data(), words_of(count, y).data(), nullptr, nullptr);
    for (int lane = 0; lane < int(lanes); ++lane) {
      if (MBX_GET_STS(status, lane) == MBX_STATUS_MISMATCH_PARAM_ERR) fail_off_curve();
    }
    check(status);
  }
};

// The routines for the case's curve, or null if that is not a NIST curve.
inline const NistCurve* nist_curve(Fields settings) {
  static constexpr NistCurve curves[] = {{"P-256", mbx_nistp256_ecpublic_key_mb8, mbx_nistp256_ecdh_mb8,
                                          mbx_nistp256_ecdsa_sign_mb8, mbx_nistp256_ecdsa_verify_mb8},
                                         {"P-384", mbx_nistp384_ecpublic_key_mb8, mbx_nistp384_ecdh_mb8,
                                          mbx_nistp384_ecdsa_sign_mb8, mbx_nistp384_ecdsa_verify_mb8},
                                         {"P-521", mbx_nistp521_ecpublic_key_mb8, mbx_nistp521_ecdh_mb8,
                                          mbx_nistp521_ecdsa_sign_mb8, mbx_nistp521_ecdsa_verify_mb8}};
  for (const NistCurve& curve : curves) {
    if (curve.name == settings.text("curve")) return &curve;
  }
  return nullptr;
}

inline const Sizes& all_curves() {
  static const Sizes curves{{MBX_ALGO_X25519, "Curve25519"},
                            {MBX_ALGO_EC_NIST_P256, "P-256"},
                            {MBX_ALGO_EC_NIST_P384, "P-384"},
                            {MBX_ALGO_EC_NIST_P521, "P-521"}};
  return curves;
}

}  // namespace plugin::crypto_mb
