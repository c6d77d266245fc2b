// rsa and rsa-pss.
#include "hash.hpp"
#include "keys.hpp"
#include "offers.hpp"

namespace plugin::openssl {
namespace {

Pkey import_rsa(Fields parts, bool crt) {
  static constexpr std::pair<const char*, const char*> names[] = {
      {"n", OSSL_PKEY_PARAM_RSA_N},          {"e", OSSL_PKEY_PARAM_RSA_E},
      {"d", OSSL_PKEY_PARAM_RSA_D},          {"p", OSSL_PKEY_PARAM_RSA_FACTOR1},
      {"q", OSSL_PKEY_PARAM_RSA_FACTOR2},    {"dp", OSSL_PKEY_PARAM_RSA_EXPONENT1},
      {"dq", OSSL_PKEY_PARAM_RSA_EXPONENT2}, {"q_inverse", OSSL_PKEY_PARAM_RSA_COEFFICIENT1}};
  const bool secret = !parts["d"].empty();
  const size_t count = !secret ? 2 : crt ? std::size(names) : 3;
  const Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  Integer numbers[std::size(names)];
  for (size_t i = 0; i < count; ++i) {
    numbers[i] = integer(parts[names[i].first]);
    check(OSSL_PARAM_BLD_push_BN(builder, names[i].second, numbers[i]));
  }
  if (BN_num_bits(numbers[0]) > OPENSSL_RSA_SMALL_MODULUS_BITS &&
      BN_num_bits(numbers[1]) > OPENSSL_RSA_MAX_PUBEXP_BITS) {
    decline("OpenSSL refuses a long public exponent with a long modulus");
  }
  const Owned<OSSL_PARAM, OSSL_PARAM_free> built(OSSL_PARAM_BLD_to_param(builder));
  return import_key(importer_of("RSA"), secret ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, built);
}

class Rsa {
 public:
  struct Key : Pkey {
    Key(const Rsa& rsa, Fields parts) : Pkey(import_rsa(parts, rsa.crt_)) {}
  };

  Rsa(Fields settings, pkbench_info& info)
      : crt_(settings.text("crt") != "false"), key_bits_(atoi(settings.text("key_bits").data())) {
    info.kernel = "EVP_PKEY_encrypt and EVP_PKEY_decrypt, without padding";
    info.work =
        crt_ ? "constant time, with blinding; checks each decryption by encrypting it" : "constant time, with blinding";
  }

  void encrypt(const Key& key, const Batch& batch) const { each(EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, key, batch); }
  void decrypt(const Key& key, const Batch& batch) const { each(EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, key, batch); }

  void keygen(const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const Pkey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", size_t(key_bits_)));
      write(number_of(key, OSSL_PKEY_PARAM_RSA_FACTOR1), batch.out(0, i));
      write(number_of(key, OSSL_PKEY_PARAM_RSA_FACTOR2), batch.out(1, i));
    }
  }

 private:
  static Integer number_of(const EVP_PKEY* key, const char* name) {
    BIGNUM* number = nullptr;
    check(EVP_PKEY_get_bn_param(key, name, &number));
    return Integer(number);
  }

  static void each(auto begin, auto transform, const Key& key, const Batch& batch) {
    const PkeyContext context = context_of(key);
    check(begin(context));
    check(EVP_PKEY_CTX_set_rsa_padding(context, RSA_NO_PADDING));
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes in = batch.in(0, i);
      size_t written = in.size();
      check(transform(context, batch.out(0, i).data(), &written, in.data(), in.size()));
    }
  }

  const bool crt_;
  const int key_bits_;
};

class RsaPss {
 public:
  struct Key : Pkey {
    Key(const RsaPss&, Fields parts) : Pkey(import_rsa(parts, true)) {}
  };

  RsaPss(Fields, pkbench_info& info) {
    info.kernel = "EVP_PKEY_sign and EVP_PKEY_verify, on a digest";
    info.work = "constant time, with blinding; checks each signature";
  }

  void sign(const Key& key, const Batch& batch) const {
    const PkeyContext context = begin(EVP_PKEY_sign_init, key);
    Hasher hash(sha256_);
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes digest = hash(batch.message(i));
      size_t size = batch.out(0, i).size();
      check(EVP_PKEY_sign(context, batch.out(0, i).data(), &size, digest.data(), digest.size()));
    }
  }

  void verify(const Key& key, const Batch& batch) const {
    const PkeyContext context = begin(EVP_PKEY_verify_init, key);
    Hasher hash(sha256_);
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes digest = hash(batch.message(i)), signature = batch.in(1, i);
      batch.out(0, i)[0] =
          verdict(EVP_PKEY_verify(context, signature.data(), signature.size(), digest.data(), digest.size()));
    }
  }

 private:
  // MGF1 uses the signature's hash unless it is told otherwise.
  PkeyContext begin(auto initialise, const Key& key) const {
    PkeyContext context = context_of(key);
    check(initialise(context));
    check(EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING));
    check(EVP_PKEY_CTX_set_signature_md(context, sha256_));
    check(EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST));
    return context;
  }

  const Hash sha256_ = hash_named("SHA-256");
};

}  // namespace

pkbench_offer rsa_offer() {
  return offer<Rsa>(
      "rsa", nullptr,
      {operation<&Rsa::encrypt>("encrypt"), operation<&Rsa::decrypt>("decrypt"), operation<&Rsa::keygen>("keygen")});
}

pkbench_offer rsa_pss_offer() {
  return offer<RsaPss>("rsa-pss", nullptr, {operation<&RsaPss::sign>("sign"), operation<&RsaPss::verify>("verify")});
}

}  // namespace plugin::openssl
