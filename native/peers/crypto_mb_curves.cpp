#include <crypto_mb/ec_nistp256.h>
#include <crypto_mb/ec_nistp384.h>
#include <crypto_mb/ec_nistp521.h>
#include <crypto_mb/x25519.h>

#include "batch/support/number.hpp"
#include "parallel/kernel.hpp"
#include "peers/crypto_mb.hpp"
#include "peers/engines.hpp"
#include "peers/x25519.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

void multiply_x25519_mb8(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  const auto lanes_of = [&](auto* items) { return mb::eight(count, [&](size_t i) { return items[i].data(); }); };
  const mbx_status status =
      points ? mbx_x25519_mb8(lanes_of(out).data(), lanes_of(scalars).data(), lanes_of(points).data())
             : mbx_x25519_public_key_mb8(lanes_of(out).data(), lanes_of(scalars).data());
  for (size_t i = 0; i < count; ++i) {
    if (MBX_GET_STS(status, int(i)) == MBX_STATUS_LOW_ORDER_ERR) {
      out[i] = {};
    } else {
      mb::check(MBX_GET_STS(status, int(i)));
    }
  }
}

class CryptoMbNist final : public MultiplyEngine {
 public:
  CryptoMbNist(const MultiplySetup& setup, decltype(mbx_nistp256_ecdh_mb8)* ecdh,
               decltype(mbx_nistp256_ecpublic_key_mb8)* public_key)
      : ecdh_(ecdh),
        public_key_(public_key),
        size_(setup.curve.field_bytes()),
        order_(to_bytes(setup.curve.n, size_)),
        zero_(size_),
        base_(setup.fixed_base.begin(), setup.fixed_base.end()),
        on_generator_(base_ == setup.curve.generator()) {
    if (setup.scalar_bytes != size_) throw Unsupported("crypto_mb takes no scalars longer than the order");
  }

  EngineInfo info() const override {
    return {on_generator_ ? "mbx_nistp*_ecpublic_key_mb8" : "mbx_nistp*_ecdh_mb8", crypto_mb_version(),
            std::string("constant time; one inversion for each point") + (on_generator_ ? "" : "; x only")};
  }

  bool computes_y() const override { return on_generator_; }

  void multiply(Bytes scalars, Bytes points, MutableBytes products) const override {
    in_chunks(scalars.size() / size_, 8, [&](size_t first, size_t count) {
      batch::Number k[8], x[8], y[8];
      const auto words = [&](batch::Number* numbers) {
        return mb::eight(count, [&](size_t i) { return reinterpret_cast<int64u*>(numbers[i].word); });
      };
      const auto product = [&](size_t i) { return slice(products, 2 * size_, first + i).data(); };
      for (size_t i = 0; i < count; ++i) {
        const Bytes scalar = slice(scalars, size_, first + i);
        if (std::ranges::equal(scalar, zero_) || !std::ranges::lexicographical_compare(scalar, order_)) {
          throw Unsupported("crypto_mb takes only scalars from 1 to n - 1");
        }
        read(k[i], scalar);
      }
      if (on_generator_) {
        mb::check(public_key_(words(x).data(), words(y).data(), nullptr, words(k).data(), nullptr));
        for (size_t i = 0; i < count; ++i) {
          batch::write_words(product(i), size_, x[i].word);
          batch::write_words(product(i) + size_, size_, y[i].word);
        }
        return;
      }
      for (size_t i = 0; i < count; ++i) {
        const Bytes point = base_.empty() ? slice(points, 2 * size_, first + i) : base_;
        read(x[i], point.first(size_));
        read(y[i], point.last(size_));
      }
      const mbx_status status =
          ecdh_(mb::eight(count, product).data(), words(k).data(), words(x).data(), words(y).data(), nullptr, nullptr);
      for (int lane = 0; lane < 8; ++lane) {
        if (MBX_GET_STS(status, lane) == MBX_STATUS_MISMATCH_PARAM_ERR) throw_off_curve();
      }
      mb::check(status);
    });
  }

 private:
  static void read(batch::Number& out, Bytes bytes) {
    batch::read_words(out.word, out.words, bytes.data(), bytes.size());
  }

  decltype(mbx_nistp256_ecdh_mb8)* const ecdh_;
  decltype(mbx_nistp256_ecpublic_key_mb8)* const public_key_;
  const size_t size_;
  const Buffer order_, zero_, base_;
  const bool on_generator_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> crypto_mb_multiply(const MultiplySetup& setup) {
  const std::string& name = setup.curve.name;
  if (!std::ranges::count(crypto_mb_curves(), Value(name))) throw Unsupported("crypto_mb lacks " + name + " here");
  if (name == "P-256")
    return std::make_unique<CryptoMbNist>(setup, mbx_nistp256_ecdh_mb8, mbx_nistp256_ecpublic_key_mb8);
  if (name == "P-384")
    return std::make_unique<CryptoMbNist>(setup, mbx_nistp384_ecdh_mb8, mbx_nistp384_ecpublic_key_mb8);
  if (name == "P-521")
    return std::make_unique<CryptoMbNist>(setup, mbx_nistp521_ecdh_mb8, mbx_nistp521_ecpublic_key_mb8);
  return x25519_engine(setup, {.kernel = "mbx_x25519_mb8", .library = crypto_mb_version()}, multiply_x25519_mb8);
}

}  // namespace pkbench::peers
