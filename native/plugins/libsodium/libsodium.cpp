#include <sodium.h>

#include "x25519.hpp"

namespace plugin {
namespace {

void multiply_x25519(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int status = points ? crypto_scalarmult_curve25519(out[i].data(), scalars[i].data(), points[i].data())
                              : crypto_scalarmult_curve25519_base(out[i].data(), scalars[i].data());
    if (status != 0) out[i] = {};  // It refuses only where the product is infinity.
  }
}

struct Multiply : X25519Multiply {
  Multiply(Fields settings, pkbench_info& info)
      : X25519Multiply(settings, info, "crypto_scalarmult_curve25519", multiply_x25519) {}
};

void check(int status, const char* cause) {
  if (status != 0) fail(cause);
}

// The library has no key objects.
template <size_t secret_bytes, size_t public_bytes>
struct RawKey {
  RawKey(const auto&, Fields parts) {
    copy(parts["secret"], secret);
    copy(parts["public"], public_key);
  }

  uint8_t secret[secret_bytes] = {}, public_key[public_bytes] = {};
};

struct Ed25519 {
  // The library's secret key is the seed and then the public key.
  struct Key : RawKey<crypto_sign_SECRETKEYBYTES, crypto_sign_PUBLICKEYBYTES> {
    Key(const Ed25519& state, Fields parts) : RawKey(state, parts) {
      copy(public_key, MutableBytes(secret).last(sizeof public_key));
      if (parts["public"].empty()) crypto_sign_seed_keypair(public_key, secret, parts["secret"].data());
    }
  };

  Ed25519(Fields, pkbench_info& info) {
    info.kernel = "crypto_sign_detached and crypto_sign_verify_detached";
    info.work = "signs in constant time; also refuses keys and signatures of small order";
  }

  void sign(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes message = batch.message(i);
      crypto_sign_detached(batch.out(0, i).data(), nullptr, message.data(), message.size(), key.secret);
    }
  }

  void verify(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes message = batch.message(i);
      batch.out(0, i)[0] =
          crypto_sign_verify_detached(batch.in(1, i).data(), message.data(), message.size(), key.public_key) == 0;
    }
  }

  void keypair_from_seed(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      uint8_t secret[crypto_sign_SECRETKEYBYTES];
      crypto_sign_seed_keypair(batch.out(1, i).data(), secret, batch.in(0, i).data());
      copy(batch.in(0, i), batch.out(0, i));
    }
  }
};

struct Ecdh {
  using Key = RawKey<crypto_scalarmult_SCALARBYTES, crypto_scalarmult_BYTES>;

  Ecdh(Fields, pkbench_info& info) {
    info.kernel = "crypto_kx_keypair and crypto_scalarmult";
    info.work = "constant time; asks the operating system for each secret";
  }

  void keypair(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) crypto_kx_keypair(batch.out(1, i).data(), batch.out(0, i).data());
  }

  void keypair_from_seed(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      copy(batch.in(0, i), batch.out(0, i));
      crypto_scalarmult_base(batch.out(1, i).data(), batch.in(0, i).data());
    }
  }

  void derive(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      check(crypto_scalarmult(batch.out(0, i).data(), key.secret, batch.in(0, i).data()), "a point has small order");
    }
  }
};

#ifdef crypto_kem_mlkem768_SEEDBYTES
struct MlKem {
  // The library leaves the hash check of FIPS 203, section 7.3, to its caller. A working key is whole and right, so
  // only a known answer's lone secret key is looked at.
  struct Key : RawKey<crypto_kem_mlkem768_SECRETKEYBYTES, crypto_kem_mlkem768_PUBLICKEYBYTES> {
    Key(const MlKem& state, Fields parts) : RawKey(state, parts) {
      if (!parts["public"].empty()) return;
      uint8_t hash[crypto_hash_sha3256_BYTES];
      const uint8_t* stated = std::end(secret) - 2 * sizeof hash;
      crypto_hash_sha3256(hash, stated - sizeof public_key, sizeof public_key);
      if (sodium_memcmp(hash, stated, sizeof hash) != 0) decline("libsodium does not check a decapsulation key");
    }
  };

  MlKem(Fields, pkbench_info& info) {
    info.kernel = "crypto_kem_mlkem768_keypair, _enc and _dec";
    info.work = "constant time; expands the key again for each operation";
  }

  void keypair(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      crypto_kem_mlkem768_keypair(batch.out(1, i).data(), batch.out(0, i).data());
    }
  }

  void keypair_from_seed(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      crypto_kem_mlkem768_seed_keypair(batch.out(1, i).data(), batch.out(0, i).data(), batch.in(0, i).data());
    }
  }

  void encapsulate(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      check(crypto_kem_mlkem768_enc(batch.out(0, i).data(), batch.out(1, i).data(), key.public_key), bad_key);
    }
  }

  void encapsulate_with_nonce(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      check(crypto_kem_mlkem768_enc_deterministic(batch.out(0, i).data(), batch.out(1, i).data(), key.public_key,
                                                  batch.in(0, i).data()),
            bad_key);
    }
  }

  void decapsulate(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      check(crypto_kem_mlkem768_dec(batch.out(0, i).data(), batch.in(0, i).data(), key.secret), bad_key);
    }
  }

  static constexpr const char* bad_key = "libsodium refused the key";
};

pkbench_offer ml_kem_offer(const char* unavailable) {
  return offer<MlKem>("ml-kem", "768",
                      {operation<&MlKem::keypair>("keypair"), operation<&MlKem::keypair_from_seed>("keypair_from_seed"),
                       operation<&MlKem::encapsulate>("encapsulate"),
                       operation<&MlKem::encapsulate_with_nonce>("encapsulate_with_nonce"),
                       operation<&MlKem::decapsulate>("decapsulate")},
                      unavailable);
}
#else
pkbench_offer ml_kem_offer(const char*) {
  pkbench_offer missing{};
  missing.algorithm = "ml-kem";
  missing.unavailable = "ML-KEM needs libsodium 1.0.22 or later, and this was built with " SODIUM_VERSION_STRING;
  return missing;
}
#endif

}  // namespace
}  // namespace plugin

const pkbench_plugin* pkbench_describe() {
  using namespace plugin;
  // This is also what picks its fastest code for the CPU.
  static const char* unavailable = sodium_init() < 0 ? "libsodium did not start" : nullptr;
  static const std::string library = std::string("libsodium ") + sodium_version_string();
  static const pkbench_offer offers[] = {
      offer<Multiply>("ec-multiply", "Curve25519", {operation<&Multiply::multiply>("multiply")}, unavailable),
      offer<Ed25519>("ed25519", nullptr,
                     {operation<&Ed25519::sign>("sign"), operation<&Ed25519::verify>("verify"),
                      operation<&Ed25519::keypair_from_seed>("keypair_from_seed")},
                     unavailable),
      offer<Ecdh>("ecdh", "Curve25519",
                  {operation<&Ecdh::keypair>("keypair"), operation<&Ecdh::keypair_from_seed>("keypair_from_seed"),
                   operation<&Ecdh::derive>("derive")},
                  unavailable),
      ml_kem_offer(unavailable)};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, library.c_str(),
                                          "libsodium, the portable successor of NaCl", offers, std::size(offers)};
  return &description;
}
