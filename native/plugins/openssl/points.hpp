// Arithmetic on Weierstrass curves through EC_POINT.
#pragma once

#include <vector>

#include "openssl.hpp"

namespace plugin::openssl {

constexpr size_t points_per_inversion = 256;

// One thread's points and temporaries on one curve.
class PointBatch {
 public:
  PointBatch(const EC_GROUP* group, size_t count) : group_(group) {
    for (size_t i = 0; i < std::min(count, points_per_inversion); ++i) points_.push_back(check(EC_POINT_new(group)));
  }
  ~PointBatch() { std::for_each(points_.begin(), points_.end(), EC_POINT_free); }

  // Reads a point and checks that it is on the curve. The result lasts until the next point is parsed.
  const EC_POINT* parse(Bytes bytes) {
    if (is_infinity(bytes)) return check(EC_POINT_set_to_infinity(group_, parsed_)), parsed_;
    read_coordinates(bytes);
    const BIGNUM* p = EC_GROUP_get0_field(group_);
    if (BN_ucmp(x_, p) >= 0 || BN_ucmp(y_, p) >= 0 ||
        !EC_POINT_set_affine_coordinates(group_, parsed_, x_, y_, context_)) {
      ERR_clear_error();
      fail_off_curve();
    }
    return parsed_;
  }

  // As parse(), for a finite point that is known to be on the curve.
  const EC_POINT* parse_trusted(Bytes bytes) {
    read_coordinates(bytes);
    check(EC_POINT_set_Jprojective_coordinates_GFp(group_, parsed_, x_, y_, BN_value_one(), context_));
    return parsed_;
  }

  // Point i = scalar * base; without a base, the generator of `group`, a copy of this batch's group.
  void multiply(size_t i, const EC_GROUP* group, Bytes scalar, const EC_POINT* base) {
    const BIGNUM* k = read(scalar, x_);
    check(EC_POINT_mul(group, points_[i], base ? nullptr : k, base, base ? k : nullptr, context_));
  }

  void add(size_t i, const EC_POINT* term) { check(EC_POINT_add(group_, points_[i], points_[i], term, context_)); }

  // The first `count` points, back to back. EC_POINT_get_affine_coordinates would invert again, even for Z = 1.
  void write_all(size_t count, uint8_t* out) {
    const size_t field = BN_num_bytes(EC_GROUP_get0_field(group_));
    check(EC_POINTs_make_affine(group_, count, points_.data(), context_));
    for (size_t i = 0; i < count; ++i) {
      const MutableBytes point(out + 2 * i * field, 2 * field);
      if (EC_POINT_is_at_infinity(group_, points_[i])) {
        write_infinity(point);
        continue;
      }
      check(EC_POINT_get_Jprojective_coordinates_GFp(group_, points_[i], x_, y_, nullptr, context_));
      write(x_, point.first(field));
      write(y_, point.last(field));
    }
  }

 private:
  void read_coordinates(Bytes bytes) {
    read(bytes.first(bytes.size() / 2), x_);
    read(bytes.last(bytes.size() / 2), y_);
  }

  const EC_GROUP* group_;
  const Owned<BN_CTX, BN_CTX_free> context_{BN_CTX_new()};
  const Integer x_{BN_new()}, y_{BN_new()};
  const EcPoint parsed_{EC_POINT_new(group_)};
  std::vector<EC_POINT*> points_;
};

// The case's curve, by name where OpenSSL knows it, since only then does it use its special code for the curve.
inline EcGroup group_of(Fields settings) {
  if (!settings["montgomery_a"].empty()) decline("OpenSSL has no general arithmetic on Montgomery curves");
  if (EC_GROUP* named = EC_GROUP_new_by_curve_name(curve_id(settings.text("curve").data()))) return EcGroup(named);
  ERR_clear_error();
  const auto number = [&](const char* name) { return integer(settings[name]); };
  EcGroup group(EC_GROUP_new_curve_GFp(number("p"), number("a"), number("b"), nullptr));
  const EcPoint generator(EC_POINT_new(group));
  check(EC_POINT_set_affine_coordinates(group, generator, number("gx"), number("gy"), nullptr));
  check(EC_GROUP_set_generator(group, generator, number("n"), number("h")));
  return group;
}

// Whether OpenSSL has code of its own for this curve. Its general code multiplies a secret scalar by a ladder, and
// ignores any table.
inline bool has_special_code(const EC_GROUP* group) {
  const EC_METHOD* method = EC_GROUP_method_of(group);
  return method != EC_GFp_mont_method() && method != EC_GFp_nist_method() && method != EC_GFp_simple_method();
}

// The same curve, with this point as its generator and a table for it.
inline EcGroup generated_by(const EC_GROUP* group, Bytes point) {
  EcGroup result(EC_GROUP_dup(group));
  check(EC_GROUP_set_generator(result, PointBatch(group, 0).parse(point), EC_GROUP_get0_order(group),
                               EC_GROUP_get0_cofactor(group)));
  if (has_special_code(group)) check(EC_GROUP_precompute_mult(result, nullptr));
  return result;
}

}  // namespace plugin::openssl
