// rsa and rsa-pss.
#include <vector>

#include "openssl/hash.hpp"
#include "rsa_key.hpp"

namespace plugin::crypto_mb {
namespace {

class Rsa {
 public:
  struct Key : RsaKey {
    Key(const Rsa&, Fields parts) : RsaKey(parts) {}
  };

  Rsa(Fields settings, pkbench_info& info) : crt_(settings.text("crt") != "false") {
    info.kernel =
        crt_ ? "mbx_rsa_public_mb8 and mbx_rsa_private_crt_mb8" : "mbx_rsa_public_mb8 and mbx_rsa_private_mb8";
    info.work = "constant time, without blinding; prepares the key again for every eight items";
    info.batch = lanes;
  }

  void encrypt(const Key& key, const Batch& batch) const { each(Key::Direction::public_key, key, batch); }
  void decrypt(const Key& key, const Batch& batch) const {
    each(crt_ ? Key::Direction::private_crt : Key::Direction::private_key, key, batch);
  }

 private:
  static void each(Key::Direction direction, const Key& key, const Batch& batch) {
    const Key::Work work(key, direction);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      key.apply(
          work, count, [&](size_t i) { return batch.in(0, first + i); },
          [&](size_t i) { return batch.out(0, first + i); });
    });
  }

  const bool crt_;
};

// The library has no padding, so OpenSSL's is put around its primitive.
class RsaPss {
 public:
  struct Key : RsaKey {
    Key(const RsaPss&, Fields parts) : RsaKey(parts), modulus(parts["n"].begin(), parts["n"].end()) {
      openssl::check(
          RSA_set0_key(for_padding, openssl::read(modulus, nullptr), openssl::read(parts["e"], nullptr), nullptr));
    }

    const std::vector<uint8_t> modulus;
    const openssl::Owned<RSA, RSA_free> for_padding{RSA_new()};
  };

  RsaPss(Fields, pkbench_info& info) {
    info.kernel = "mbx_rsa_private_crt_mb8 and mbx_rsa_public_mb8";
    info.work =
        "constant time, without blinding; prepares the key again for every eight items; OpenSSL hashes and pads";
    info.batch = lanes;
  }

  void sign(const Key& key, const Batch& batch) const {
    const Key::Work work(key, Key::Direction::private_crt);
    openssl::Hasher hash(sha256_);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      Padded padded[lanes];
      for (size_t i = 0; i < count; ++i) {
        openssl::check(RSA_padding_add_PKCS1_PSS(
            key.for_padding, padded[i].data(), hash(batch.message(first + i)).data(), sha256_, RSA_PSS_SALTLEN_DIGEST));
      }
      key.apply(
          work, count, [&](size_t i) { return Bytes(padded[i]); }, [&](size_t i) { return batch.out(0, first + i); });
    });
  }

  void verify(const Key& key, const Batch& batch) const {
    const Key::Work work(key, Key::Direction::public_key);
    openssl::Hasher hash(sha256_);
    const Bytes modulus = without_leading_zeros(key.modulus);
    batch.in_chunks(lanes, [&](size_t first, size_t count) {
      Padded padded[lanes];
      key.apply(
          work, count, [&](size_t i) { return batch.in(1, first + i); },
          [&](size_t i) { return MutableBytes(padded[i]); });
      for (size_t i = 0; i < count; ++i) {
        const int status = RSA_verify_PKCS1_PSS(key.for_padding, hash(batch.message(first + i)).data(), sha256_,
                                                padded[i].data(), RSA_PSS_SALTLEN_DIGEST);
        batch.out(0, first + i)[0] = openssl::verdict(status) && in_range(batch.in(1, first + i), modulus);
      }
    });
  }

 private:
  using Padded = std::array<uint8_t, longest_rsa_bytes>;

  const openssl::Hash sha256_ = openssl::hash_named("SHA-256");
};

}  // namespace

pkbench_offer rsa_offer() {
  static const Sizes sizes{
      {MBX_ALGO_RSA_1K, "1024"}, {MBX_ALGO_RSA_2K, "2048"}, {MBX_ALGO_RSA_3K, "3072"}, {MBX_ALGO_RSA_4K, "4096"}};
  return offer<Rsa>("rsa", sizes.names(), {operation<&Rsa::encrypt>("encrypt"), operation<&Rsa::decrypt>("decrypt")},
                    sizes.unavailable());
}

pkbench_offer rsa_pss_offer() {
  static const Sizes sizes{{MBX_ALGO_RSA_2K, "2048"}, {MBX_ALGO_RSA_3K, "3072"}, {MBX_ALGO_RSA_4K, "4096"}};
  return offer<RsaPss>("rsa-pss", sizes.names(),
                       {operation<&RsaPss::sign>("sign"), operation<&RsaPss::verify>("verify")}, sizes.unavailable());
}

}  // namespace plugin::crypto_mb
