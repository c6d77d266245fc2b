// ecdh and ml-kem.
#include "keys.hpp"
#include "offers.hpp"

namespace plugin::openssl {
namespace {

struct Ecdh : KeyType {
  using Key = LoadedKey;

  Ecdh(Fields settings, pkbench_info& info)
      : KeyType(settings.text("curve") == "Curve25519" ? KeyType("X25519") : KeyType("EC", settings.text("curve"))) {
    info.kernel = "EVP_PKEY_generate and EVP_PKEY_derive";
    info.work = describe_work(on_curve() ? "constant time; checks that each point is on the curve" : "constant time");
  }

  void derive(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    check(EVP_PKEY_derive_init(context));
    const Pkey peer(EVP_PKEY_new());
    check(EVP_PKEY_copy_parameters(peer, key));
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes given = batch.in(0, i);
      if (on_curve()) coordinates_of(given);
      if (EVP_PKEY_set1_encoded_public_key(peer, given.data(), given.size()) <= 0) {
        ERR_clear_error();
        fail_off_curve();
      }
      // Decoding has put the point on the curve, which has no cofactor. OpenSSL's own check would multiply it by n.
      check(EVP_PKEY_derive_set_peer_ex(context, peer, false));
      size_t size = batch.out(0, i).size();
      check(EVP_PKEY_derive(context, batch.out(0, i).data(), &size));
    }
  }
};

struct MlKem : KeyType {
  using Key = LoadedKey;

  MlKem(Fields settings, pkbench_info& info) : KeyType("ML-KEM-" + std::string(settings.text("parameter_set"))) {
    info.kernel = "EVP_PKEY_generate, EVP_PKEY_encapsulate and EVP_PKEY_decapsulate";
    info.work = "constant time; a loaded key keeps its expanded matrix";
  }

  void encapsulate(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    check(EVP_PKEY_encapsulate_init(context, nullptr));
    for (size_t i = 0; i < batch.count; ++i) encapsulate_item(context, batch, i);
  }

  void encapsulate_with_nonce(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    for (size_t i = 0; i < batch.count; ++i) {
      const OSSL_PARAM nonce[] = {octets("ikme", batch.in(0, i)), OSSL_PARAM_END};
      check(EVP_PKEY_encapsulate_init(context, nonce));
      encapsulate_item(context, batch, i);
    }
  }

  void decapsulate(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    check(EVP_PKEY_decapsulate_init(context, nullptr));
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes ciphertext = batch.in(0, i);
      size_t size = batch.out(0, i).size();
      check(EVP_PKEY_decapsulate(context, batch.out(0, i).data(), &size, ciphertext.data(), ciphertext.size()));
    }
  }

  static void encapsulate_item(EVP_PKEY_CTX* context, const Batch& batch, size_t i) {
    const MutableBytes ciphertext = batch.out(0, i), secret = batch.out(1, i);
    size_t ciphertext_size = ciphertext.size(), secret_size = secret.size();
    check(EVP_PKEY_encapsulate(context, ciphertext.data(), &ciphertext_size, secret.data(), &secret_size));
  }
};

}  // namespace

pkbench_offer ecdh_offer() {
  return offer<Ecdh>("ecdh", "P-256 P-384 P-521 Curve25519",
                     {operation<&Ecdh::keypair>("keypair"), operation<&Ecdh::keypair_from_seed>("keypair_from_seed"),
                      operation<&Ecdh::derive>("derive")});
}

pkbench_offer ml_kem_offer() {
  return offer<MlKem>("ml-kem", nullptr,
                      {operation<&MlKem::keypair>("keypair"), operation<&MlKem::keypair_from_seed>("keypair_from_seed"),
                       operation<&MlKem::encapsulate>("encapsulate"),
                       operation<&MlKem::encapsulate_with_nonce>("encapsulate_with_nonce"),
                       operation<&MlKem::decapsulate>("decapsulate")},
                      why_unavailable("ML-KEM-768"));
}

}  // namespace plugin::openssl
