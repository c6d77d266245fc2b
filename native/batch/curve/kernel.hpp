// The batch curve kernels, as the rest of the program sees them. Plain types only: the vector files include this.
//
// A point is x then y, each big-endian in the field's bytes; infinity is all 0xff. A call takes from 1 to max_batch
// items, and any number of threads may call at once. No branch or address depends on a scalar or a result.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {

// The kernels work on y^2 = x^3 + a x + b. A Montgomery curve y^2 = u^3 + A u^2 + u takes that form with x = u + A/3.
struct CurveConstants {
  Number p, a, b;
  Number a_third;
  Number n;           // An odd prime above 2^7: the number of points, or on a Montgomery curve the generator's order.
  Number gx, gy;      // The generator, as it travels.
  Word montgomery_a;  // A = 2 mod 4, or zero on a Weierstrass curve.
  Number x_shift;     // A / 3.
  bool a_is_minus_three;
  bool is_secp256k1;
  Number root_exponent;  // (p + 1) / 4 if p = 3 mod 4, (p - 5) / 8 if p = 5 mod 8.
};

// Item i starts at first + i * stride. With a stride of zero, all share one item.
template <class Byte>
struct Strided {
  Byte* first = nullptr;
  std::size_t stride = 0;
};
using PointsIn = Strided<const std::uint8_t>;
using PointsOut = Strided<std::uint8_t>;

// Big-endian scalars of `size` bytes each, which may be any number.
struct Scalars : Strided<const std::uint8_t> {
  std::size_t size;
};

// The most items in a call: enough to spread the cost of an inversion thin, and few enough for a core's cache.
constexpr std::size_t max_batch = 512;

// A table of multiples of one point. Its kernel must outlive it.
struct FixedBase {
  FixedBase();
  virtual ~FixedBase();
  // out = addend + scalar * base, or without addends, just the product. Addends are trusted to be on the curve.
  virtual void multiply(PointsOut out, Scalars scalars, PointsIn addends, std::size_t count) const = 0;
};

struct CurveKernel {
  CurveKernel(int lanes, int limbs, int limb_bits, const char* reduction);
  virtual ~CurveKernel();

  // out = minuend - scalar * point, or without minuends, just the product. False if an input is not on the curve.
  [[nodiscard]] virtual bool multiply(PointsOut out, Scalars scalars, PointsIn points, PointsIn minuends,
                                      std::size_t count) const = 0;

  // On a Montgomery curve, x = the x of scalar * (x, y), for any x below p: on the curve or its twist. Infinity is 0.
  virtual void multiply_x(PointsOut xs, Scalars scalars, std::size_t count) const = 0;

  // A table for a base of order n. The caller owns the result.
  [[nodiscard]] virtual FixedBase* tabulate(const std::uint8_t* base) const = 0;

  // Gives each point the even y of its x, and says where there is one. Not for p = 1 mod 8.
  virtual void lift_vartime(PointsOut points, bool* found, std::size_t count) const = 0;

  const int lanes, limbs, limb_bits;
  const char* const reduction;
};

// A kernel in each form of the arithmetic. The caller owns the result, which is null if the form has nothing for this
// prime, and must know that the CPU has the form's instructions.
CurveKernel* new_word_curve(const CurveConstants& curve);
CurveKernel* new_adx_curve(const CurveConstants& curve);
CurveKernel* new_avx2_curve(const CurveConstants& curve);
CurveKernel* new_ifma_curve(const CurveConstants& curve);
CurveKernel* new_plain_curve(const CurveConstants& curve);

}  // namespace pkbench::batch
