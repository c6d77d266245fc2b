// ec-multiply and ec-elgamal.
#include <optional>

#include "keys.hpp"
#include "offers.hpp"
#include "points.hpp"
#include "x25519.hpp"

#define WEIERSTRASS_CURVES \
  "toy-32 toy-64 toy-96 secp128r1 secp160r1 P-192 P-224 P-256 secp256k1 P-384 brainpoolP512r1 P-521"

namespace plugin::openssl {
namespace {

void describe_multiplication(const EC_GROUP* group, pkbench_info& info) {
  const bool special = has_special_code(group);
  info.kernel = special ? "EC_POINT_mul, special code for this curve" : "EC_POINT_mul, general ladder";
  info.work = special ? "constant time" : "constant time, with blinded coordinates; no tables";
}

void multiply_x25519(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  const PkeyContext importer = importer_of("X25519");
  for (size_t i = 0; i < count; ++i) {
    size_t size = out[i].size();
    OSSL_PARAM parts[3] = {octets(OSSL_PKEY_PARAM_PRIV_KEY, scalars[i])};
    // A secret alone has its public key computed, a second multiplication. Given the point as that key, the one
    // object serves as both sides of the exchange.
    if (points) parts[1] = octets(OSSL_PKEY_PARAM_PUB_KEY, points[i]);
    const Pkey key = import_key(importer, EVP_PKEY_KEYPAIR, parts);
    if (!points) {
      check(EVP_PKEY_get_raw_public_key(key, out[i].data(), &size));
      continue;
    }
    const PkeyContext exchange = context_of(key);
    check(EVP_PKEY_derive_init(exchange));
    check(EVP_PKEY_derive_set_peer_ex(exchange, key, 0));
    if (EVP_PKEY_derive(exchange, out[i].data(), &size) > 0) continue;
    out[i] = {};  // It refuses where the product is infinity.
    ERR_clear_error();
  }
}

class Multiply {
 public:
  Multiply(Fields settings, pkbench_info& info) : fixed_(!settings["fixed_base"].empty()) {
    if (settings.text("curve") == "Curve25519") {
      x25519_.emplace(settings, info, "X25519 through EVP_PKEY", multiply_x25519);
      return;
    }
    group_ = group_of(settings);
    if (fixed_) group_ = generated_by(group_, settings["fixed_base"]);
    describe_multiplication(group_, info);
  }

  void multiply(const Batch& batch) const {
    if (x25519_) return x25519_->multiply(batch);
    PointBatch points(group_, batch.count);
    batch.in_chunks(points_per_inversion, [&](size_t first, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        points.multiply(i, group_, batch.in(0, first + i), fixed_ ? nullptr : points.parse(batch.in(1, first + i)));
      }
      points.write_all(count, batch.out(0, first).data());
    });
  }

 private:
  const bool fixed_;
  std::optional<X25519Multiply> x25519_;
  EcGroup group_;
};

class ElGamal {
 public:
  struct Key {
    Key(const ElGamal& elgamal, Fields parts)
        : minus_secret(parts["secret"].size()), public_point(elgamal.point_bytes_) {
      const EC_GROUP* group = elgamal.group_;
      const Integer secret = integer(parts["secret"]);
      check(BN_sub(secret, EC_GROUP_get0_order(group), secret));
      write(secret, minus_secret);
      PointBatch points(group, 1);
      points.multiply(0, group, parts["secret"], nullptr);
      points.write_all(1, public_point.data());
      public_group = generated_by(group, public_point);
    }

    std::vector<uint8_t> minus_secret, public_point;
    EcGroup public_group;
  };

  ElGamal(Fields settings, pkbench_info& info) : group_(group_of(settings)), point_bytes_(2 * settings["p"].size()) {
    describe_multiplication(group_, info);
  }

  void public_key(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) copy(key.public_point, batch.out(0, i));
  }

  void encrypt(const Key& key, const Batch& batch) const {
    PointBatch points(group_, 2 * batch.count);
    batch.in_chunks(points_per_inversion / 2, [&](size_t first, size_t count) {
      // One table at a time, so that it stays in the cache.
      for (size_t i = 0; i < count; ++i) points.multiply(2 * i, group_, batch.in(1, first + i), nullptr);
      for (size_t i = 0; i < count; ++i) {
        points.multiply(2 * i + 1, key.public_group, batch.in(1, first + i), nullptr);
        points.add(2 * i + 1, points.parse_trusted(batch.in(0, first + i)));
      }
      points.write_all(2 * count, batch.out(0, first).data());
    });
  }

  void decrypt(const Key& key, const Batch& batch) const {
    PointBatch points(group_, batch.count);
    batch.in_chunks(points_per_inversion, [&](size_t first, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        const Bytes pair = batch.in(0, first + i);
        points.multiply(i, group_, key.minus_secret, points.parse(pair.first(point_bytes_)));
        points.add(i, points.parse(pair.last(point_bytes_)));
      }
      points.write_all(count, batch.out(0, first).data());
    });
  }

 private:
  const EcGroup group_;
  const size_t point_bytes_;
};

}  // namespace

pkbench_offer multiply_offer() {
  return offer<Multiply>("ec-multiply", WEIERSTRASS_CURVES " Curve25519", {operation<&Multiply::multiply>("multiply")});
}

pkbench_offer elgamal_offer() {
  return offer<ElGamal>("ec-elgamal", WEIERSTRASS_CURVES,
                        {operation<&ElGamal::public_key>("public_key"), operation<&ElGamal::encrypt>("encrypt_points"),
                         operation<&ElGamal::decrypt>("decrypt_points")});
}

}  // namespace plugin::openssl
