// ed25519 and ml-dsa, which sign the message itself and not a digest.
#include "keys.hpp"
#include "offers.hpp"

namespace plugin::openssl {
namespace {

class WholeMessageSignature : public KeyType {
 public:
  using Key = LoadedKey;

  WholeMessageSignature(std::string key_type, pkbench_info& info) : KeyType(std::move(key_type)) {
    info.kernel = "EVP_DigestSign and EVP_DigestVerify";
  }

  void sign(const Key& key, const Batch& batch) const {
    const DigestContext context = begin(EVP_DigestSignInit_ex, key);
    for (size_t i = 0; i < batch.count; ++i) {
      if (i > 0 && must_restart_) check(EVP_DigestSignInit(context, nullptr, nullptr, nullptr, nullptr));
      sign_item(context, batch, i);
    }
  }

  void verify(const Key& key, const Batch& batch) const {
    const DigestContext context = begin(EVP_DigestVerifyInit_ex, key);
    for (size_t i = 0; i < batch.count; ++i) {
      if (i > 0 && must_restart_) check(EVP_DigestVerifyInit(context, nullptr, nullptr, nullptr, nullptr));
      verify_item(context, batch, i);
    }
  }

 protected:
  static DigestContext begin(auto initialise, const Key& key, const OSSL_PARAM* options = nullptr) {
    DigestContext context(EVP_MD_CTX_new());
    check(initialise(context, nullptr, nullptr, nullptr, nullptr, key, options));
    return context;
  }

  static void sign_item(EVP_MD_CTX* context, const Batch& batch, size_t i) {
    const Bytes message = batch.message(i);
    size_t size = batch.out(0, i).size();
    check(EVP_DigestSign(context, batch.out(0, i).data(), &size, message.data(), message.size()));
  }

  static void verify_item(EVP_MD_CTX* context, const Batch& batch, size_t i) {
    const Bytes message = batch.message(i), signature = batch.in(1, i);
    batch.out(0, i)[0] =
        verdict(EVP_DigestVerify(context, signature.data(), signature.size(), message.data(), message.size()));
  }

 private:
  // Before 3.2 a context serves any number of messages, and early versions cannot restart one without its key.
  const bool must_restart_ = OpenSSL_version_num() >= 0x30200000;
};

struct Ed25519 : WholeMessageSignature {
  Ed25519(Fields, pkbench_info& info) : WholeMessageSignature("ED25519", info) { info.work = "signs in constant time"; }
};

// ML-DSA's options are spelled out, since headers before 3.5 lack their names.
struct MlDsa : WholeMessageSignature {
  MlDsa(Fields settings, pkbench_info& info)
      : WholeMessageSignature("ML-DSA-" + std::string(settings.text("parameter_set")), info) {
    info.work = "hedged; signing repeats until a candidate passes";
  }

  void sign_mu(const Key& key, const Batch& batch) const {
    for (size_t i = 0; i < batch.count; ++i) {
      const OSSL_PARAM options[] = {input_is_mu(), octets("test-entropy", batch.in(1, i)), OSSL_PARAM_END};
      sign_item(begin(EVP_DigestSignInit_ex, key, options), batch, i);
    }
  }

  void verify_mu(const Key& key, const Batch& batch) const {
    const OSSL_PARAM options[] = {input_is_mu(), OSSL_PARAM_END};
    for (size_t i = 0; i < batch.count; ++i) verify_item(begin(EVP_DigestVerifyInit_ex, key, options), batch, i);
  }

  static OSSL_PARAM input_is_mu() {
    static int yes = 1;
    return OSSL_PARAM_construct_int("mu", &yes);
  }
};

}  // namespace

pkbench_offer ed25519_offer() {
  return offer<Ed25519>("ed25519", nullptr,
                        {operation<&Ed25519::sign>("sign"), operation<&Ed25519::verify>("verify"),
                         operation<&Ed25519::keypair_from_seed>("keypair_from_seed")});
}

pkbench_offer ml_dsa_offer() {
  return offer<MlDsa>(
      "ml-dsa", nullptr,
      {operation<&MlDsa::sign>("sign"), operation<&MlDsa::verify>("verify"), operation<&MlDsa::sign_mu>("sign_mu"),
       operation<&MlDsa::verify_mu>("verify_mu"), operation<&MlDsa::keypair_from_seed>("keypair_from_seed")},
      why_unavailable("ML-DSA-65"));
}

}  // namespace plugin::openssl
