#include <crypto_mb/x25519.h>

#include <optional>

#include "nist_keys.hpp"

namespace plugin::crypto_mb {
namespace {

class Ecdh {
 public:
  struct Key {
    Key(const Ecdh& ecdh, Fields parts) {
      if (ecdh.nist_) {
        std::fill_n(scalars, lanes, ecdh.nist_->scalar(parts["secret"]));
      } else {
        copy(parts["secret"], x25519_secret);
      }
    }

    CurveNumber scalars[lanes];
    uint8_t x25519_secret[32];
  };

  Ecdh(Fields settings, pkbench_info& info) {
    if (nist_curve(settings)) nist_.emplace(settings);
    info.kernel = nist_ ? "mbx_nistp*_ecpublic_key_mb8 and _ecdh_mb8" : "mbx_x25519_public_key_mb8 and mbx_x25519_mb8";
    info.work = "constant time; OpenSSL draws the secrets";
    info.batch = lanes;
  }

  void keypair(const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const MutableBytes secrets(batch.out(0, first).data(), count * batch.out(0, first).size());
      nist_ ? nist_->draw(secrets) : openssl::check(RAND_priv_bytes(secrets.data(), int(secrets.size())));
    });
    complete_keypairs(batch);
  }

  void keypair_from_seed(const Batch& batch) const {
    copy_seeds_to_secrets(batch);
    complete_keypairs(batch);
  }

  void derive(const Key& key, const Batch& batch) const {
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const auto shared = [&](size_t i) { return batch.out(0, first + i); };
      if (nist_) {
        const auto point = [&](size_t i) { return coordinates_of(batch.in(0, first + i)); };
        return nist_->curve.times(count, key.scalars, point, shared);
      }
      const mbx_status status =
          mbx_x25519_mb8(lane_pointers(count, [&](size_t i) { return shared(i).data(); }).data(),
                         lane_pointers(count, [&](size_t) { return +key.x25519_secret; }).data(),
                         lane_pointers(count, [&](size_t i) { return batch.in(0, first + i).data(); }).data());
      if (status & MBX_SET_STS_ALL(MBX_STATUS_LOW_ORDER_ERR)) fail("a point has small order");
      check(status);
    });
  }

 private:
  void complete_keypairs(const Batch& batch) const {
    if (nist_) return nist_->complete_keypairs(batch);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const auto output = [&](int array) {
        return lane_pointers(count, [&](size_t i) { return batch.out(array, first + i).data(); });
      };
      check(mbx_x25519_public_key_mb8(output(1).data(), output(0).data()));
    });
  }

  std::optional<NistKeys> nist_;
};

}  // namespace

pkbench_offer ecdh_offer() {
  return offer<Ecdh>("ecdh", all_curves().names(),
                     {operation<&Ecdh::keypair>("keypair"), operation<&Ecdh::keypair_from_seed>("keypair_from_seed"),
                      operation<&Ecdh::derive>("derive")},
                     all_curves().unavailable());
}

}  // namespace plugin::crypto_mb
