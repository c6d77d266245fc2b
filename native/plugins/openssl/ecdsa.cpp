#include "hash.hpp"
#include "keys.hpp"
#include "offers.hpp"

namespace plugin::openssl {
namespace {

class Ecdsa : public KeyType {
 public:
  using Key = LoadedKey;

  Ecdsa(Fields settings, pkbench_info& info)
      : KeyType("EC", settings.text("curve")), hash_(hash_named(settings.text("hash"))) {
    info.kernel = "EVP_PKEY_sign and EVP_PKEY_verify, on a digest";
    info.work = describe_work("signs in constant time; converts each signature from or to DER");
  }

  void sign(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    check(EVP_PKEY_sign_init(context));
    Hasher hash(hash_);
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes digest = hash(batch.message(i));
      Der der;
      size_t size = sizeof der;
      check(EVP_PKEY_sign(context, der, &size, digest.data(), digest.size()));
      const uint8_t* next = der;
      write_signature(Signature(d2i_ECDSA_SIG(nullptr, &next, long(size))), batch.out(0, i));
    }
  }

  void verify(const Key& key, const Batch& batch) const {
    const PkeyContext context = context_of(key);
    check(EVP_PKEY_verify_init(context));
    Hasher hash(hash_);
    const Signature signature(ECDSA_SIG_new());
    BIGNUM *const r = check(BN_new()), *const s = check(BN_new());
    check(ECDSA_SIG_set0(signature, r, s));
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes digest = hash(batch.message(i)), given = batch.in(1, i);
      read(given.first(given.size() / 2), r);
      read(given.last(given.size() / 2), s);
      Der der;
      uint8_t* end = der;
      check(i2d_ECDSA_SIG(signature, &end));
      batch.out(0, i)[0] = verdict(EVP_PKEY_verify(context, der, end - der, digest.data(), digest.size()));
    }
  }

  // Only the older interface takes a nonce, as its inverse and the r that it gives.
  void sign_with_nonce(const Key& key, const Batch& batch) const {
    const Owned<EC_KEY, EC_KEY_free> ec_key(EVP_PKEY_get1_EC_KEY(key));
    const EC_GROUP* group = EC_KEY_get0_group(ec_key);
    const Owned<BN_CTX, BN_CTX_free> context(BN_CTX_new());
    const EcPoint point(EC_POINT_new(group));
    Hasher hash(hash_);
    for (size_t i = 0; i < batch.count; ++i) {
      const Integer k = integer(batch.in(1, i)), r(BN_new());
      check(EC_POINT_mul(group, point, k, nullptr, nullptr, context));
      check(EC_POINT_get_affine_coordinates(group, point, r, nullptr, context));
      check(BN_nnmod(r, r, EC_GROUP_get0_order(group), context));
      const Integer inverse(BN_mod_inverse(nullptr, k, EC_GROUP_get0_order(group), context));
      const Bytes digest = hash(batch.message(i));
      write_signature(Signature(ECDSA_do_sign_ex(digest.data(), int(digest.size()), inverse, r, ec_key)),
                      batch.out(0, i));
    }
  }

 private:
  using Signature = Owned<ECDSA_SIG, ECDSA_SIG_free>;
  using Der = uint8_t[144];  // P-521's takes up to 141 bytes.

  static void write_signature(const ECDSA_SIG* signature, MutableBytes out) {
    write(ECDSA_SIG_get0_r(signature), out.first(out.size() / 2));
    write(ECDSA_SIG_get0_s(signature), out.last(out.size() / 2));
  }

  const Hash hash_;
};

}  // namespace

pkbench_offer ecdsa_offer() {
  return offer<Ecdsa>("ecdsa", "P-256 P-384 P-521 secp256k1",
                      {operation<&Ecdsa::sign>("sign"), operation<&Ecdsa::verify>("verify"),
                       operation<&Ecdsa::sign_with_nonce>("sign_with_nonce"),
                       operation<&Ecdsa::keypair_from_seed>("keypair_from_seed")});
}

}  // namespace plugin::openssl
