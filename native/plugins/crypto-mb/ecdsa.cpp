#include "nist_keys.hpp"
#include "openssl/hash.hpp"

namespace plugin::crypto_mb {
namespace {

// Digests and signatures are big-endian bytes, and keys and nonces are words.
class Ecdsa : NistKeys {
 public:
  struct Key {
    Key(const Ecdsa& ecdsa, Fields parts) {
      if (!parts["secret"].empty()) secret = ecdsa.scalar(parts["secret"]);
      const Bytes encoded = parts["public"];
      if (encoded.empty()) return;
      const Bytes point = coordinates_of(encoded);
      // The library's verifier does not check it.
      const openssl::EcPoint parsed(EC_POINT_new(ecdsa.group));
      openssl::check(EC_POINT_oct2point(ecdsa.group, parsed, encoded.data(), encoded.size(), nullptr));
      x = CurveNumber(point.first(point.size() / 2));
      y = CurveNumber(point.last(point.size() / 2));
    }

    CurveNumber secret, x, y;
  };

  Ecdsa(Fields settings, pkbench_info& info) : NistKeys(settings), hash_(openssl::hash_named(settings.text("hash"))) {
    info.kernel = "mbx_nistp*_ecdsa_sign_mb8 and _verify_mb8";
    info.work = "constant time; OpenSSL hashes the message and draws the nonce";
    info.batch = lanes;
  }

  void sign(const Key& key, const Batch& batch) const {
    openssl::Hasher hash(hash_);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      uint8_t nonces[lanes * sizeof(CurveNumber)];
      draw({nonces, count * order.size()});
      sign_chunk(key, batch, first, count, hash, nonces);
    });
  }

  void sign_with_nonce(const Key& key, const Batch& batch) const {
    openssl::Hasher hash(hash_);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      sign_chunk(key, batch, first, count, hash, batch.in(1, first).data());
    });
  }

  void verify(const Key& key, const Batch& batch) const {
    openssl::Hasher hash(hash_);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      const auto r = [&](size_t i) { return batch.in(1, first + i).first(order.size()); };
      const auto s = [&](size_t i) { return batch.in(1, first + i).last(order.size()); };
      Digest digests[lanes];
      const mbx_status status = curve.verify(lane_pointers(count, [&](size_t i) { return r(i).data(); }).data(),
                                             lane_pointers(count, [&](size_t i) { return s(i).data(); }).data(),
                                             hashed(batch, first, count, hash, digests).data(),
                                             in_all_lanes(key.x).data(), in_all_lanes(key.y).data(), nullptr, nullptr);
      for (size_t i = 0; i < count; ++i) {
        // On P-521 the library ignores the bits above the order's.
        batch.out(0, first + i)[0] = accepted(status, i) && in_range(r(i), order) && in_range(s(i), order);
      }
    });
  }

  void keypair_from_seed(const Batch& batch) const {
    copy_seeds_to_secrets(batch);
    complete_keypairs(batch);
  }

 private:
  using Digest = uint8_t[sizeof(CurveNumber)];

  static std::array<const int64u*, lanes> in_all_lanes(const CurveNumber& number) {
    return lane_pointers(1, [&](size_t) { return +number.words; });
  }

  // The messages' digests, reduced modulo the order, since the library refuses larger ones.
  std::array<uint8_t*, lanes> hashed(const Batch& batch, size_t first, size_t count, openssl::Hasher& hash,
                                     Digest* digests) const {
    for (size_t i = 0; i < count; ++i) {
      const MutableBytes digest(digests[i], order.size());
      hash.as_number(batch.message(first + i), digest);
      if (memcmp(digest.data(), order.data(), order.size()) < 0) continue;
      const openssl::Integer number = openssl::integer(digest);
      openssl::check(BN_sub(number, number, EC_GROUP_get0_order(group)));
      openssl::write(number, digest);
    }
    return lane_pointers(count, [&](size_t i) { return +digests[i]; });
  }

  void sign_chunk(const Key& key, const Batch& batch, size_t first, size_t count, openssl::Hasher& hash,
                  const uint8_t* nonces) const {
    CurveNumber k[lanes];
    for (size_t i = 0; i < count; ++i) k[i] = scalar({nonces + i * order.size(), order.size()});
    const auto halves = [&](size_t offset) {
      return lane_pointers(count, [&](size_t i) { return batch.out(0, first + i).data() + offset; });
    };
    Digest digests[lanes];
    check(curve.sign(halves(0).data(), halves(order.size()).data(), hashed(batch, first, count, hash, digests).data(),
                     words_of(count, k).data(), in_all_lanes(key.secret).data(), nullptr));
  }

  const openssl::Hash hash_;
};

}  // namespace

pkbench_offer ecdsa_offer() {
  static const Sizes curves{
      {MBX_ALGO_ECDSA_NIST_P256, "P-256"}, {MBX_ALGO_ECDSA_NIST_P384, "P-384"}, {MBX_ALGO_ECDSA_NIST_P521, "P-521"}};
  return offer<Ecdsa>("ecdsa", curves.names(),
                      {operation<&Ecdsa::sign>("sign"), operation<&Ecdsa::verify>("verify"),
                       operation<&Ecdsa::sign_with_nonce>("sign_with_nonce"),
                       operation<&Ecdsa::keypair_from_seed>("keypair_from_seed")},
                      curves.unavailable());
}

}  // namespace plugin::crypto_mb
