#include "curve/curve.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace pkbench {

Buffer Curve::point(const mpz_class& x, const mpz_class& y) const {
  Buffer bytes(point_bytes());
  write_integer(x, slice(bytes, field_bytes(), 0));
  write_integer(y, slice(bytes, field_bytes(), 1));
  return bytes;
}

const Curve& curve_named(std::string_view name) {
  const auto found = std::ranges::find(named_curves(), name, &Curve::name);
  if (found == named_curves().end()) throw BadRequest("curve: there is none named " + std::string(name));
  return *found;
}

bool is_infinity(Bytes point) {
  return std::ranges::all_of(point, [](uint8_t byte) { return byte == 0xff; });
}

void write_infinity(MutableBytes point) { std::ranges::fill(point, 0xff); }

void throw_off_curve() { throw BadRequest("a point is not on the curve"); }

}  // namespace pkbench
