// Tables for a point of one's own, and a shared inversion, are deprecated in OpenSSL 3 and have no successors.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/ec.h>
#include <openssl/objects.h>

#include "parallel/kernel.hpp"
#include "peers/encoder.hpp"
#include "peers/engines.hpp"
#include "peers/openssl.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

using ossl::check;
using EcGroup = ossl::Owned<EC_GROUP, EC_GROUP_free>;
using EcPoint = ossl::Owned<EC_POINT, EC_POINT_free>;

constexpr size_t points_per_inversion = 256;

// One thread's points and temporaries on one curve.
class PointBatch {
 public:
  PointBatch(const EC_GROUP* group, size_t count) : group_(group) {
    for (size_t i = 0; i < std::min(count, points_per_inversion); ++i) {
      points_.push_back(owned_.emplace_back(EC_POINT_new(group)));
    }
  }

  EC_POINT* operator[](size_t i) const { return points_[i]; }

  EC_POINT* parse(Bytes bytes, EC_POINT* point) {
    if (is_infinity(bytes)) return check(EC_POINT_set_to_infinity(group_, point)), point;
    ossl::read(bytes.first(bytes.size() / 2), x_);
    ossl::read(bytes.last(bytes.size() / 2), y_);
    const BIGNUM* p = EC_GROUP_get0_field(group_);
    if (BN_ucmp(x_, p) >= 0 || BN_ucmp(y_, p) >= 0 ||
        !EC_POINT_set_affine_coordinates(group_, point, x_, y_, context_)) {
      ERR_clear_error();
      throw_off_curve();
    }
    return point;
  }

  // Point i = scalar * base; without a base, the generator of `group`, a copy of this batch's group.
  void multiply(size_t i, const EC_GROUP* group, Bytes scalar, const EC_POINT* base) {
    const BIGNUM* k = ossl::read(scalar, x_);
    check(EC_POINT_mul(group, points_[i], base ? nullptr : k, base, base ? k : nullptr, context_));
  }

  void add(size_t i, const EC_POINT* term) { check(EC_POINT_add(group_, points_[i], points_[i], term, context_)); }

  // The first points, as many as `out` holds. EC_POINT_get_affine_coordinates would invert again, even for Z = 1.
  void write(MutableBytes out, size_t point_bytes) {
    const size_t count = out.size() / point_bytes, field = point_bytes / 2;
    check(EC_POINTs_make_affine(group_, count, points_.data(), context_));
    for (size_t i = 0; i < count; ++i) {
      if (EC_POINT_is_at_infinity(group_, points_[i])) {
        write_infinity(slice(out, point_bytes, i));
        continue;
      }
      check(EC_POINT_get_Jprojective_coordinates_GFp(group_, points_[i], x_, y_, nullptr, context_));
      check(BN_bn2binpad(x_, &out[2 * i * field], int(field)));
      check(BN_bn2binpad(y_, &out[(2 * i + 1) * field], int(field)));
    }
  }

 private:
  const EC_GROUP* group_;
  const ossl::Owned<BN_CTX, BN_CTX_free> context_{BN_CTX_new()};
  const ossl::Integer x_{BN_new()}, y_{BN_new()};
  std::vector<EcPoint> owned_;
  std::vector<EC_POINT*> points_;
};

EcPoint parse_point(const EC_GROUP* group, Bytes bytes) {
  EcPoint point(EC_POINT_new(group));
  PointBatch(group, 0).parse(bytes, point);
  return point;
}

// By name where OpenSSL knows it, since only then does it use its special code for the curve.
EcGroup group_of(const Curve& curve) {
  if (curve.is_montgomery()) throw Unsupported("OpenSSL has no general arithmetic on Montgomery curves");
  const int nist = EC_curve_nist2nid(curve.name.c_str()), id = nist ? nist : OBJ_sn2nid(curve.name.c_str());
  if (EC_GROUP* named = id ? EC_GROUP_new_by_curve_name(id) : nullptr) return EcGroup(named);
  EcGroup group(
      EC_GROUP_new_curve_GFp(ossl::integer(curve.p), ossl::integer(curve.a), ossl::integer(curve.b), nullptr));
  check(EC_GROUP_set_generator(group, parse_point(group, curve.generator()), ossl::integer(curve.n),
                               ossl::integer(curve.h)));
  return group;
}

// The general code multiplies a secret scalar by a ladder, and ignores any table.
bool has_special_code(const EC_GROUP* group) {
  const EC_METHOD* method = EC_GROUP_method_of(group);
  return method != EC_GFp_mont_method() && method != EC_GFp_nist_method() && method != EC_GFp_simple_method();
}

// The same curve, with this point as its generator and a table for it.
EcGroup generated_by(const EC_GROUP* group, Bytes point) {
  EcGroup copy(EC_GROUP_dup(group));
  check(EC_GROUP_set_generator(copy, parse_point(group, point), EC_GROUP_get0_order(group),
                               EC_GROUP_get0_cofactor(group)));
  if (has_special_code(group)) check(EC_GROUP_precompute_mult(copy, nullptr));
  return copy;
}

EngineInfo curve_info(const EC_GROUP* group) {
  if (has_special_code(group)) return {"EC_POINT_mul, special code for this curve", ossl::version(), "constant time"};
  return {"EC_POINT_mul, general ladder", ossl::version(), "constant time, with blinded coordinates; no tables"};
}

class OpensslMultiply final : public MultiplyEngine {
 public:
  explicit OpensslMultiply(const MultiplySetup& setup)
      : group_(group_of(setup.curve)), scalar_bytes_(setup.scalar_bytes), point_bytes_(setup.curve.point_bytes()) {
    if (!setup.fixed_base.empty()) group_ = generated_by(group_, setup.fixed_base);
  }

  EngineInfo info() const override { return curve_info(group_); }

  void multiply(Bytes scalars, Bytes points, MutableBytes products) const override {
    const size_t total = products.size() / point_bytes_;
    PointBatch batch(group_, total);
    const EcPoint base(EC_POINT_new(group_));
    in_chunks(total, points_per_inversion, [&](size_t first, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        batch.multiply(i, group_, slice(scalars, scalar_bytes_, first + i),
                       points.empty() ? nullptr : batch.parse(slice(points, point_bytes_, first + i), base));
      }
      batch.write(slice(products, point_bytes_, first, count), point_bytes_);
    });
  }

 private:
  EcGroup group_;
  const size_t scalar_bytes_, point_bytes_;
};

class OpensslElGamal final : public ElGamalEngine {
 public:
  explicit OpensslElGamal(const ElGamalSetup& setup)
      : curve_(setup.curve),
        group_(group_of(curve_)),
        block_bytes_(setup.block_bytes),
        encoder_(setup, [this](Bytes bytes) { return parse_point(group_, bytes); }) {}

  EngineInfo info() const override { return curve_info(group_); }
  std::unique_ptr<ElGamalKey> make_key(Bytes secret) const override { return std::make_unique<Key>(*this, secret); }

 private:
  class Key final : public ElGamalKey {
   public:
    Key(const OpensslElGamal& engine, Bytes secret)
        : engine_(engine),
          point_(engine.curve_.point_bytes()),
          block_(engine.block_bytes_),
          minus_secret_(to_bytes(engine.curve_.n - to_integer(secret), secret.size())),
          public_point_(point_) {
      PointBatch batch(engine.group_, 1);
      batch.multiply(0, engine.group_, secret, nullptr);
      batch.write(public_point_, point_);
      public_group_ = generated_by(engine.group_, public_point_);
    }

    Buffer public_point() const override { return public_point_; }

    void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const override {
      PointBatch batch(engine_.group_, ciphertexts.size() / point_);
      EcPoint scratch;
      in_chunks(blocks.size() / block_, points_per_inversion / 2, [&](size_t first, size_t count) {
        // One table at a time, so that it stays in the cache.
        const auto nonce = [&](size_t i) { return slice(nonces, minus_secret_.size(), first + i); };
        for (size_t i = 0; i < count; ++i) batch.multiply(2 * i, engine_.group_, nonce(i), nullptr);
        for (size_t i = 0; i < count; ++i) {
          batch.multiply(2 * i + 1, public_group_, nonce(i), nullptr);
          batch.add(2 * i + 1, engine_.encoder_.encode(slice(blocks, block_, first + i), scratch));
        }
        batch.write(slice(ciphertexts, 2 * point_, first, count), point_);
      });
    }

    void decrypt(Bytes ciphertexts, MutableBytes blocks) const override {
      PointBatch batch(engine_.group_, blocks.size() / block_);
      const EcPoint parsed(EC_POINT_new(engine_.group_));
      Buffer messages;
      in_chunks(blocks.size() / block_, points_per_inversion, [&](size_t first, size_t count) {
        for (size_t i = 0; i < count; ++i) {
          const Bytes pair = slice(ciphertexts, 2 * point_, first + i);
          batch.multiply(i, engine_.group_, minus_secret_, batch.parse(pair.first(point_), parsed));
          batch.add(i, batch.parse(pair.last(point_), parsed));
        }
        messages.resize(count * point_);
        batch.write(messages, point_);
        for (size_t i = 0; i < count; ++i) {
          decode_block(slice(messages, point_ / 2, 2 * i), slice(blocks, block_, first + i));
        }
      });
    }

   private:
    const OpensslElGamal& engine_;
    const size_t point_, block_;
    const Buffer minus_secret_;
    Buffer public_point_;
    EcGroup public_group_;
  };

  const Curve& curve_;
  const EcGroup group_;
  const size_t block_bytes_;
  const Encoder<EcPoint> encoder_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> openssl_multiply(const MultiplySetup& setup) {
  if (setup.curve.name == "Curve25519") return openssl_x25519(setup);
  return std::make_unique<OpensslMultiply>(setup);
}

std::unique_ptr<ElGamalEngine> openssl_elgamal(const ElGamalSetup& setup) {
  return std::make_unique<OpensslElGamal>(setup);
}

}  // namespace pkbench::peers
