#include <crypto_mb/rsa.h>

#include "parallel/kernel.hpp"
#include "peers/crypto_mb.hpp"
#include "peers/engines.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

// One number of the key, the same in all eight lanes.
class KeyPart {
 public:
  KeyPart(const mpz_class& value, size_t bits) : words_(bits / 64) {
    if (bit_length(value) > bits) throw Unsupported("crypto_mb needs primes of half the key's size");
    mpz_export(words_.data(), nullptr, -1, sizeof(int64u), 0, 0, value.get_mpz_t());
    lanes_.fill(words_.data());
  }
  KeyPart(const KeyPart&) = delete;

  operator const int64u* const*() const { return lanes_.data(); }

 private:
  std::vector<int64u> words_;
  std::array<const int64u*, 8> lanes_;
};

class CryptoMbRsa final : public RsaEngine {
 public:
  CryptoMbRsa(const RsaKey& key, bool crt)
      : bits_(int(key.bits())),
        crt_(crt),
        n_(key.n, bits_),
        d_(key.d, bits_),
        p_(key.p, bits_ / 2),
        q_(key.q, bits_ / 2),
        dp_(key.dp, bits_ / 2),
        dq_(key.dq, bits_ / 2),
        q_inverse_(key.q_inverse, bits_ / 2) {}

  EngineInfo info() const override {
    return {std::string("mbx_rsa_public_mb8 and ") + (crt_ ? "mbx_rsa_private_crt_mb8" : "mbx_rsa_private_mb8"),
            crypto_mb_version(), "constant time, without blinding; prepares the key again for every eight items"};
  }

  void encrypt(Bytes messages, MutableBytes ciphertexts) const override {
    const mbx_RSA_Method* method = mbx_RSA_pub65537_Method(bits_);
    each_eight(method, messages, ciphertexts,
               [&](auto in, auto out, int8u* work) { return mbx_rsa_public_mb8(in, out, n_, bits_, method, work); });
  }

  void decrypt(Bytes ciphertexts, MutableBytes messages) const override {
    const mbx_RSA_Method* method = crt_ ? mbx_RSA_private_crt_Method(bits_) : mbx_RSA_private_Method(bits_);
    each_eight(method, ciphertexts, messages, [&](auto in, auto out, int8u* work) {
      return crt_ ? mbx_rsa_private_crt_mb8(in, out, p_, q_, dp_, dq_, q_inverse_, bits_, method, work)
                  : mbx_rsa_private_mb8(in, out, d_, n_, bits_, method, work);
    });
  }

 private:
  void each_eight(const mbx_RSA_Method* method, Bytes in, MutableBytes out, auto operation) const {
    const size_t size = bits_ / 8;
    const auto work = std::make_unique_for_overwrite<int8u[]>(mbx_RSA_Method_BufSize(method));
    in_chunks(in.size() / size, 8, [&](size_t first, size_t count) {
      const auto lanes_of = [&](auto items) {
        return mb::eight(count, [&](size_t i) { return &items[(first + i) * size]; });
      };
      mb::check(operation(lanes_of(in).data(), lanes_of(out).data(), work.get()));
    });
  }

  const int bits_;
  const bool crt_;
  const KeyPart n_, d_, p_, q_, dp_, dq_, q_inverse_;
};

}  // namespace

std::unique_ptr<RsaEngine> crypto_mb_rsa(const RsaSetup& setup) {
  static const std::vector<Value> sizes = crypto_mb_rsa_sizes();
  if (setup.key.e != 65537 || !std::ranges::count(sizes, Value(int64_t(setup.key.bits())))) {
    throw Unsupported("crypto_mb has only e = 65537, and keys of 1024, 2048, 3072 and 4096 bits");
  }
  return std::make_unique<CryptoMbRsa>(setup.key, setup.crt);
}

}  // namespace pkbench::peers
