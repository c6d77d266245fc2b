#pragma once

#include <secp256k1.h>

#include <array>
#include <optional>

#include "plugin.hpp"

namespace plugin::secp256k1 {

constexpr size_t scalar_bytes = 32, point_bytes = 64;

// The library's points are public keys, which cannot be infinity.
using Point = std::optional<secp256k1_pubkey>;

// A context, and the arithmetic that the library's functions on keys amount to.
class Library {
 public:
  Library() = default;
  Library(const Library&) = delete;
  ~Library() { secp256k1_context_destroy(context); }

  Point parse(Bytes point) const {
    if (is_infinity(point)) return {};
    std::array<uint8_t, 1 + point_bytes> tagged{SECP256K1_TAG_PUBKEY_UNCOMPRESSED};
    copy(point, MutableBytes(tagged).last(point_bytes));
    secp256k1_pubkey parsed;
    if (!secp256k1_ec_pubkey_parse(context, &parsed, tagged.data(), tagged.size())) fail_off_curve();
    return parsed;
  }

  void write(const Point& point, MutableBytes out) const {
    if (!point) return write_infinity(out);
    std::array<uint8_t, 1 + point_bytes> tagged;
    size_t size = tagged.size();
    secp256k1_ec_pubkey_serialize(context, tagged.data(), &size, &*point, SECP256K1_EC_UNCOMPRESSED);
    copy(Bytes(tagged).last(point_bytes), out);
  }

  Point times_generator(Bytes scalar) const {
    secp256k1_pubkey product;
    require_in_range(secp256k1_ec_pubkey_create(context, &product, scalar.data()));
    return product;
  }

  // Faster than secp256k1_ecdh, which is the constant-time way.
  Point times(Bytes scalar, Point point) const {
    if (point) require_in_range(secp256k1_ec_pubkey_tweak_mul(context, &*point, scalar.data()));
    return point;
  }

  Point add(const Point& p, const Point& q) const {
    if (!p || !q) return p ? p : q;
    const secp256k1_pubkey* terms[] = {&*p, &*q};
    secp256k1_pubkey sum;
    return secp256k1_ec_pubkey_combine(context, &sum, terms, 2) ? Point(sum) : Point();
  }

  static void require_in_range(int status) {
    if (!status) decline("libsecp256k1 takes only scalars from 1 to n - 1");
  }

  secp256k1_context* const context = secp256k1_context_create(SECP256K1_CONTEXT_NONE);
};

}  // namespace plugin::secp256k1
