#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include "peers/engines.hpp"
#include "peers/openssl.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

class OpensslRsa final : public RsaEngine {
 public:
  explicit OpensslRsa(const RsaSetup& setup) : size_(setup.key.bytes()), crt_(setup.crt) {
    const RsaKey& key = setup.key;
    if (key.bits() > OPENSSL_RSA_SMALL_MODULUS_BITS && bit_length(key.e) > OPENSSL_RSA_MAX_PUBEXP_BITS) {
      throw Unsupported("OpenSSL refuses a long public exponent with a long modulus");
    }
    const ossl::Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
    std::vector<ossl::Integer> kept;
    const auto add = [&](const char* name, const mpz_class& value) {
      ossl::check(OSSL_PARAM_BLD_push_BN(builder, name, kept.emplace_back(ossl::integer(value))));
    };
    add(OSSL_PKEY_PARAM_RSA_N, key.n);
    add(OSSL_PKEY_PARAM_RSA_E, key.e);
    add(OSSL_PKEY_PARAM_RSA_D, key.d);
    if (crt_) {
      add(OSSL_PKEY_PARAM_RSA_FACTOR1, key.p);
      add(OSSL_PKEY_PARAM_RSA_FACTOR2, key.q);
      add(OSSL_PKEY_PARAM_RSA_EXPONENT1, key.dp);
      add(OSSL_PKEY_PARAM_RSA_EXPONENT2, key.dq);
      add(OSSL_PKEY_PARAM_RSA_COEFFICIENT1, key.q_inverse);
    }
    const ossl::Owned<OSSL_PARAM, OSSL_PARAM_free> parts(OSSL_PARAM_BLD_to_param(builder));
    key_ = ossl::import_key(ossl::importer_of("RSA"), EVP_PKEY_KEYPAIR, parts);
  }

  EngineInfo info() const override {
    return {"EVP_PKEY_encrypt and EVP_PKEY_decrypt, without padding", ossl::version(),
            std::string("constant time, with blinding") + (crt_ ? "; checks each decryption by encrypting it" : "")};
  }

  void encrypt(Bytes in, MutableBytes out) const override { each(EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, in, out); }
  void decrypt(Bytes in, MutableBytes out) const override { each(EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, in, out); }

 private:
  void each(auto begin, auto operation, Bytes in, MutableBytes out) const {
    const ossl::KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key_, nullptr));
    ossl::check(begin(context));
    ossl::check(EVP_PKEY_CTX_set_rsa_padding(context, RSA_NO_PADDING));
    for (size_t offset = 0; offset < in.size(); offset += size_) {
      size_t written = size_;
      ossl::check(operation(context, &out[offset], &written, &in[offset], size_));
    }
  }

  const size_t size_;
  const bool crt_;
  ossl::Key key_;
};

}  // namespace

std::unique_ptr<RsaEngine> openssl_rsa(const RsaSetup& setup) { return std::make_unique<OpensslRsa>(setup); }

}  // namespace pkbench::peers
