// Constant-time inversion by division steps: Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion" (2019), with Wuille's start at delta = 1/2. It is several times faster than Fermat's power, and every
// batch step waits for one.
#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

constexpr int steps_per_round = 60;
constexpr Word limb_mask = (Word{1} << steps_per_round) - 1;

// Radix 2^60, so that dividing by a round's 2^60 drops one limb. Only the top limb in use is signed.
struct Signed {
  long limb[10];
};

// After some steps, (f, g) has become (u f + v g, q f + r g) / 2^steps.
struct Transition {
  long u, v, q, r;
};

// Fifteen steps, decided by the low bits of f and g. Each shares a word with its row of the matrix, in fields of twenty
// bits, so that one addition serves all three. zeta is -delta - 1/2.
Transition quarter_round(long& zeta, Word low_f, Word low_g) {
  constexpr int steps = steps_per_round / 4, field = 20;
  constexpr long unit = 1 << steps;
  long f = static_cast<long>(low_f % unit) + (unit << field), g = static_cast<long>(low_g % unit) + (unit << 2 * field);
#pragma GCC unroll 15
  for (int step = 0; step < steps; ++step) {
    const long positive = zeta >> 63, odd = -(g & 1), swap = positive & odd;
    const long term = ((f ^ positive) - positive) & odd;
    f ^= (f ^ g) & swap;
    g = (g + term) >> 1;
    zeta = (zeta ^ swap) - 1;
  }
  const auto from = [](long row, int bit) { return (row + (1L << (bit - 1))) >> bit; };
  const auto middle = [&](long row) { return from(row, field) - from(row, 2 * field) * (1 << field); };
  return {middle(f), from(f, 2 * field), middle(g), from(g, 2 * field)};
}

Transition full_round(long& zeta, Word f, Word g) {
  Transition a{1, 0, 0, 1};
#pragma GCC unroll 4
  for (int done = 0; done < steps_per_round; done += steps_per_round / 4) {
    const Transition b = quarter_round(zeta, (a.u * f + a.v * g) >> done, (a.q * f + a.r * g) >> done);
    a = {b.u * a.u + b.v * a.q, b.u * a.v + b.v * a.r, b.q * a.u + b.r * a.q, b.q * a.v + b.r * a.r};
  }
  return a;
}

// (x, y) = (u x + v y + j p, q x + r y + k p) / 2^60, which must be exact.
inline void advance(Signed& x, Signed& y, const Transition& t, long j, long k, const Signed& p, int limbs) {
  using Wide = SignedDoubleWord;
  Wide new_x = 0, new_y = 0;
  for (int i = 0; i < limbs; ++i) {
    new_x += Wide{t.u} * x.limb[i] + Wide{t.v} * y.limb[i] + Wide{j} * p.limb[i];
    new_y += Wide{t.q} * x.limb[i] + Wide{t.r} * y.limb[i] + Wide{k} * p.limb[i];
    if (i > 0) x.limb[i - 1] = static_cast<long>(new_x & limb_mask);
    if (i > 0) y.limb[i - 1] = static_cast<long>(new_y & limb_mask);
    new_x >>= steps_per_round;
    new_y >>= steps_per_round;
  }
  x.limb[limbs - 1] = static_cast<long>(new_x);
  y.limb[limbs - 1] = static_cast<long>(new_y);
}

// x = sign * x + factor * p.
void combine(Signed& x, long sign, long factor, const Signed& p, int limbs) {
  SignedDoubleWord sum = 0;
  for (int i = 0; i < limbs; ++i) {
    sum += SignedDoubleWord{factor} * p.limb[i] + sign * x.limb[i];
    x.limb[i] = static_cast<long>(i + 1 < limbs ? sum & limb_mask : sum);
    sum >>= steps_per_round;
  }
}

Signed to_signed(const Number& x, int limbs) {
  Signed result{};
  for (int i = 0; i < limbs; ++i) {
    const int word = steps_per_round * i / 64;
    const DoubleWord pair = DoubleWord{word + 1 < Number::words ? x.word[word + 1] : 0} << 64 | x.word[word];
    result.limb[i] = static_cast<long>(pair >> (steps_per_round * i % 64) & limb_mask);
  }
  return result;
}

Number from_signed(const Signed& x, int limbs) {
  Number result{};
  for (int i = 0; i < limbs; ++i) {
    const int word = steps_per_round * i / 64;
    const DoubleWord pair = static_cast<DoubleWord>(x.limb[i]) << (steps_per_round * i % 64);
    result.word[word] |= static_cast<Word>(pair);
    if (word + 1 < Number::words) result.word[word + 1] |= static_cast<Word>(pair >> 64);
  }
  return result;
}

}  // namespace

Number inverse(const Number& x, const Number& prime) {
  const int bits = bit_size(prime), limbs = bits / steps_per_round + 1;
  const int steps = 9437 * bits / 4096 + 1;  // Enough for any x, by Harrison's proof in HOL Light.
  const Signed p = to_signed(prime, limbs);
  const Word p_inverse = negated_inverse(prime.word[0]);

  // Throughout, d x = f and e x = g mod p. In the end f is 1 or -1.
  Signed f = p, g = to_signed(x, limbs), d{}, e{{1}};
  long zeta = -1;
  for (int done = 0; done < steps; done += steps_per_round) {
    const Transition t = full_round(zeta, f.limb[0], g.limb[0]);
    advance(f, g, t, 0, 0, p, limbs);
    // The multiple of p that makes the division exact. It counts a negative d or e as d + p or e + p and is at most
    // that, which keeps both in (-2p, p).
    const auto multiple = [&](long of_d, long of_e) {
      const Word lift = (of_d & d.limb[limbs - 1] >> 63) + (of_e & e.limb[limbs - 1] >> 63);
      const Word exact = (static_cast<Word>(of_d) * d.limb[0] + static_cast<Word>(of_e) * e.limb[0]) * p_inverse;
      return static_cast<long>(lift - ((lift - exact) & limb_mask));
    };
    advance(d, e, t, multiple(t.u, t.v), multiple(t.q, t.r), p, limbs);
  }
  const auto is_negative = [&](const Signed& value) { return value.limb[limbs - 1] >> 63 & 1; };
  combine(d, 1, is_negative(d), p, limbs);
  combine(d, 1 - 2 * is_negative(f), 0, p, limbs);
  combine(d, 1, is_negative(d), p, limbs);
  return from_signed(d, limbs);
}

}  // namespace pkbench::batch
