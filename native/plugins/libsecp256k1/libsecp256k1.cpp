#include "library.hpp"
#include "openssl/hash.hpp"

namespace plugin::secp256k1 {
namespace {

class Multiply : Library {
 public:
  Multiply(Fields settings, pkbench_info& info) : on_generator_(base_is_generator(settings)) {
    if (!settings["fixed_base"].empty()) base_ = parse(settings["fixed_base"]);
    info.kernel = on_generator_ ? "secp256k1_ec_pubkey_create" : "secp256k1_ec_pubkey_tweak_mul";
    info.work =
        on_generator_ ? "constant time; one inversion for each point" : "variable time; one inversion for each point";
  }

  void multiply(const Batch& batch) const {
    if (batch.arrays.in[0].size != scalar_bytes) decline("libsecp256k1 takes scalars of 32 bytes");
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes k = batch.in(0, i);
      write(on_generator_ ? times_generator(k) : times(k, base_ ? base_ : parse(batch.in(1, i))), batch.out(0, i));
    }
  }

 private:
  const bool on_generator_;
  Point base_;
};

class ElGamal : Library {
 public:
  struct Key {
    Key(const ElGamal& elgamal, Fields parts) : public_point(elgamal.times_generator(parts["secret"])) {
      copy(parts["secret"], minus_secret);
      require_in_range(secp256k1_ec_seckey_negate(elgamal.context, minus_secret));
    }

    const Point public_point;
    uint8_t minus_secret[scalar_bytes];
  };

  ElGamal(Fields, pkbench_info& info) {
    info.kernel = "secp256k1_ec_pubkey_create, _tweak_mul and _combine";
    info.work = "variable time; no table for the public key; one inversion for each point";
  }

  void public_key(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) write(key.public_point, batch.out(0, i));
  }

  void encrypt(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes k = batch.in(1, i);
      write(times_generator(k), batch.out(0, i).first(point_bytes));
      write(add(parse(batch.in(0, i)), times(k, key.public_point)), batch.out(0, i).last(point_bytes));
    }
  }

  void decrypt(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes pair = batch.in(0, i);
      const Point mask = times(key.minus_secret, parse(pair.first(point_bytes)));
      write(add(mask, parse(pair.last(point_bytes))), batch.out(0, i));
    }
  }
};

class Ecdsa : Library {
 public:
  struct Key {
    Key(const Ecdsa& ecdsa, Fields parts) {
      copy(parts["secret"], secret);
      if (!parts["public"].empty()) public_point = ecdsa.parse(coordinates_of(parts["public"]));
    }

    uint8_t secret[scalar_bytes] = {};
    Point public_point;
  };

  Ecdsa(Fields settings, pkbench_info& info) : hash_(openssl::hash_named(settings.text("hash"))) {
    info.kernel = "secp256k1_ecdsa_sign and secp256k1_ecdsa_verify";
    info.work = "signs in constant time, with RFC 6979's nonces; OpenSSL hashes the message";
  }

  void sign(const Key& key, const Batch& batch) const {
    openssl::Hasher hash(hash_);
    for (size_t i = 0; i < batch.count; ++i) {
      uint8_t digest[scalar_bytes];
      hash.as_number(batch.message(i), digest);
      secp256k1_ecdsa_signature signature;
      require_in_range(secp256k1_ecdsa_sign(context, &signature, digest, key.secret, nullptr, nullptr));
      secp256k1_ecdsa_signature_serialize_compact(context, batch.out(0, i).data(), &signature);
    }
  }

  void verify(const Key& key, const Batch& batch) const {
    if (!key.public_point) fail_off_curve();
    openssl::Hasher hash(hash_);
    for (size_t i = 0; i < batch.count; ++i) {
      uint8_t digest[scalar_bytes];
      hash.as_number(batch.message(i), digest);
      secp256k1_ecdsa_signature signature;
      const bool parsed = secp256k1_ecdsa_signature_parse_compact(context, &signature, batch.in(1, i).data());
      // The library follows Bitcoin in refusing a high s, which ECDSA allows.
      secp256k1_ecdsa_signature_normalize(context, &signature, &signature);
      batch.out(0, i)[0] = parsed && secp256k1_ecdsa_verify(context, &signature, digest, &*key.public_point);
    }
  }

  void keypair_from_seed(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      copy(batch.in(0, i), batch.out(0, i));
      batch.out(1, i)[0] = SECP256K1_TAG_PUBKEY_UNCOMPRESSED;
      write(times_generator(batch.in(0, i)), batch.out(1, i).subspan(1));
    }
  }

 private:
  const openssl::Hash hash_;
};

}  // namespace
}  // namespace plugin::secp256k1

const pkbench_plugin* pkbench_describe() {
  using namespace plugin;
  using namespace secp256k1;
  static const pkbench_offer offers[] = {
      offer<Multiply>("ec-multiply", "secp256k1", {operation<&Multiply::multiply>("multiply")}),
      offer<ElGamal>("ec-elgamal", "secp256k1",
                     {operation<&ElGamal::public_key>("public_key"), operation<&ElGamal::encrypt>("encrypt_points"),
                      operation<&ElGamal::decrypt>("decrypt_points")}),
      offer<Ecdsa>("ecdsa", "secp256k1",
                   {operation<&Ecdsa::sign>("sign"), operation<&Ecdsa::verify>("verify"),
                    operation<&Ecdsa::keypair_from_seed>("keypair_from_seed")})};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, "libsecp256k1 " PKBENCH_SECP256K1_VERSION,
                                          "Bitcoin Core's library for secp256k1", offers, std::size(offers)};
  return &description;
}
