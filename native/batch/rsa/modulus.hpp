// Powers modulo one odd number, on any of the wide arithmetics (lane_integers.hpp, word_integers.hpp).
//
// An arithmetic A has numbers of n limbs, a whole bundle of `A::lanes` at a time, and R = 2^(n A::radix_bits). Its
// `reduce` divides by R: it keeps values small enough to multiply again, and gives less than three times the modulus
// for anything below R times the modulus.
#pragma once

#include "batch/rsa/kernel.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

template <class A>
class Modulus {
  using Limb = A::Limb;

 public:
  Modulus(BigNumber value, int limb_count)
      : n(limb_count), value_(value), bits_(bit_size(value)), limbs_(new Limb[(3 + A::prepared_numbers) * n]) {
    A::load(limbs_, n, value.bytes, value.size, 1);
    Word low;
    const std::size_t low_size = value.size < sizeof low ? value.size : sizeof low;
    read_words(&low, 1, value.bytes + value.size - low_size, low_size);
    inverse_ = negated_inverse(low);
    if constexpr (A::prepared_numbers > 0) A::prepare(limbs_, inverse_, n);
    const std::uint8_t one = 1;
    load_times_r(r_squared(), {&one, 1}, 2);
    load_times_r(r_cubed(), {&one, 1}, 3);
  }
  Modulus(const Modulus&) = delete;
  ~Modulus() { delete[] limbs_; }

  const Limb* limbs() const { return limbs_; }

  // x R^power mod the modulus, in every lane.
  void load_times_r(Limb* out, BigNumber x, int power) const {
    const Scratch<std::uint8_t> bytes(value_.size);
    shift_left_mod(bytes, x, power * n * A::radix_bits, value_);
    A::load(out, n, bytes, value_.size, 1);
  }

  // out = a b / R. Here and below, `wide` is scratch of 2 n limbs, and outputs may alias inputs.
  void mul(Limb* out, const Limb* a, const Limb* b, Limb* wide) const {
    A::multiply(wide, a, b, n);
    A::reduce(out, wide, limbs_, inverse_, n);
  }

  void sqr(Limb* x, Limb* wide) const {
    A::square(wide, x, n);
    A::reduce(x, wide, limbs_, inverse_, n);
  }

  // Fully reduces a number that is below three times the modulus.
  void make_canonical(Limb* x) const {
    for (int i = 0; i < 2; ++i) A::subtract_mod(x, limbs_, limbs_, n);
  }

  // out = x R, for the x in `wide`.
  void enter(Limb* out, Limb* wide) const {
    A::reduce(out, wide, limbs_, inverse_, n);
    mul(out, out, r_cubed(), wide);
  }

  // x = x / R, fully reduced.
  void leave(Limb* x, Limb* wide) const {
    for (int i = 0; i < n; ++i) wide[i] = x[i], wide[n + i] = Limb{};
    A::reduce(x, wide, limbs_, inverse_, n);
    make_canonical(x);
  }

  // x = x^exponent, neither times R, for a public exponent. If that is odd, the last product is by x itself, which also
  // divides out the R.
  void raise_to_public(Limb* x, BigNumber exponent, Limb* wide) const {
    const int bits = bit_size(exponent);
    const Scratch<Limb> base(n), power(n);
    mul(base, x, r_squared(), wide);
    for (int i = 0; i < n; ++i) power[i] = bits > 1 ? base[i] : r_squared()[i];
    if (bits <= 1) leave(power, wide);
    for (int bit = bits - 2; bit >= 0; --bit) {
      sqr(power, wide);
      if (bit > 0 && bits_at(exponent, bit, 1)) mul(power, power, base, wide);
    }
    if (bits_at(exponent, 0, 1)) {
      mul(x, power, x, wide);
      return make_canonical(x);
    }
    for (int i = 0; i < n; ++i) x[i] = power[i];
    leave(x, wide);
  }

  // x = x^exponent, both times R, for an exponent below the modulus. Fixed windows, and the whole table is read for
  // each.
  void raise_to_secret(Limb* x, BigNumber exponent, Limb* wide) const {
    const int window = A::window(n), entries = 1 << window;
    const Scratch<Limb> table(entries * n), entry(n);
    for (int i = 0; i < n; ++i) table[i] = r_squared()[i], table[n + i] = x[i];
    leave(table, wide);
    for (int e = 2; e < entries; e += 2) {
      for (int i = 0; i < n; ++i) table[e * n + i] = table[e / 2 * n + i];
      sqr(table + e * n, wide);
      mul(table + (e + 1) * n, table + e * n, x, wide);
    }
    if constexpr (requires { &A::pack; }) A::pack(table, entries, n);
    int bit = (bits_ - 1) / window * window;
    A::scan(x, table, entries, bits_at(exponent, bit, window), n);
    while ((bit -= window) >= 0) {
      for (int i = 0; i < window; ++i) sqr(x, wide);
      A::scan(entry, table, entries, bits_at(exponent, bit, window), n);
      mul(x, x, entry, wide);
    }
  }

  const int n;

 private:
  Limb* r_squared() const { return limbs_ + (1 + A::prepared_numbers) * n; }
  Limb* r_cubed() const { return r_squared() + n; }

  // Up to eight bits of x, from this one upwards.
  static Word bits_at(BigNumber x, int first, int count) {
    const auto byte = [&](std::size_t i) -> Word { return i < x.size ? x.bytes[x.size - 1 - i] : 0; };
    return (byte(first / 8) | byte(first / 8 + 1) << 8) >> first % 8 & ((1 << count) - 1);
  }

  const BigNumber value_;
  const int bits_;
  Limb* const limbs_;  // The modulus, what A::prepare adds to it, R^2 and R^3.
  Word inverse_;
};

}  // namespace
}  // namespace pkbench::batch
