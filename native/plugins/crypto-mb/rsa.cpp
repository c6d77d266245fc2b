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

}  // namespace

pkbench_offer rsa_offer() {
  static const Sizes sizes{
      {MBX_ALGO_RSA_1K, "1024"}, {MBX_ALGO_RSA_2K, "2048"}, {MBX_ALGO_RSA_3K, "3072"}, {MBX_ALGO_RSA_4K, "4096"}};
  return offer<Rsa>("rsa", sizes.names(), {operation<&Rsa::encrypt>("encrypt"), operation<&Rsa::decrypt>("decrypt")},
                    sizes.unavailable());
}

}  // namespace plugin::crypto_mb
