// Constant-time inversion by division steps: Bernstein and Yang, "Fast constant-time gcd computation and modular
// inversion" (2019). It is several times faster than Fermat's power, and every batch step waits for one.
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

// Thirty steps, decided by the low bits of f and g. A row of the matrix fits the two halves of one word.
Transition half_round(long& delta, Word f, Word g) {
  Word top_row = 1, bottom_row = Word{1} << 32;
  long minus_delta = -delta;
  for (int step = 0; step < steps_per_round / 2; ++step) {
    const Word positive = static_cast<Word>(minus_delta >> 63), odd = -(g & 1), swap = positive & odd;
    g += ((f ^ positive) - positive) & odd;
    bottom_row += ((top_row ^ positive) - positive) & odd;
    f += g & swap;
    top_row = (top_row + (bottom_row & swap)) << 1;
    g >>= 1;
    minus_delta = (minus_delta ^ static_cast<long>(swap)) + static_cast<long>(~swap);
  }
  delta = -minus_delta;
  const auto low = [](Word row) -> long { return static_cast<std::int32_t>(row); };
  const auto high = [&](Word row) { return (static_cast<long>(row) - low(row)) >> 32; };
  return {low(top_row), high(top_row), low(bottom_row), high(bottom_row)};
}

Transition full_round(long& delta, long f, long g) {
  const Transition a = half_round(delta, f, g);
  const auto apply = [&](Word of_f, Word of_g) { return (of_f * f + of_g * g) >> (steps_per_round / 2); };
  const Transition b = half_round(delta, apply(a.u, a.v), apply(a.q, a.r));
  return {b.u * a.u + b.v * a.q, b.u * a.v + b.v * a.r, b.q * a.u + b.r * a.q, b.q * a.v + b.r * a.r};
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
  const int steps = (49 * bits + 80) / 17;  // Enough for any x, by the paper's Theorem 11.2.
  const Signed p = to_signed(prime, limbs);
  const Word p_inverse = negated_inverse(prime.word[0]);

  // Throughout, d x = f and e x = g mod p. In the end f is 1 or -1.
  Signed f = p, g = to_signed(x, limbs), d{}, e{{1}};
  long delta = 1;
  for (int done = 0; done < steps; done += steps_per_round) {
    const Transition t = full_round(delta, f.limb[0], g.limb[0]);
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
