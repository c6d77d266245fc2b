#pragma once

#include "curve/curve.hpp"

namespace pkbench {

// Fills `points` with sG, (s + 1)G and so on: an addition each, where unrelated points would take longer to make than
// to multiply.
void write_multiples_of_generator(const Curve& curve, const mpz_class& s, MutableBytes points);

// Multiples of the generator from an s that the seed gives, which is small enough that no message reaches infinity.
void write_seeded_points(const Curve& curve, uint64_t seed, MutableBytes points);

}  // namespace pkbench
