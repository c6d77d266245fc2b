// Wide Montgomery arithmetic on GMP's side-channel-silent routines; see modulus.hpp. Values stay below R.
#pragma once

#include <gmp.h>

#include "batch/support/number.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

struct WordIntegers {
  using Limb = Word;
  static constexpr int lanes = 1, radix_bits = 64, prepared_numbers = 0;
  static constexpr char name[] = "GMP's constant-time products";

  static int limbs_for(int bits) { return (bits + 63) / 64; }
  static int window(int n) { return n <= 2 ? 3 : n <= 8 ? 4 : n <= 24 ? 5 : 6; }

  static void load(Limb* out, int n, const std::uint8_t* bytes, std::size_t size, std::size_t) {
    read_words(out, n, bytes, size);
  }
  static void store(std::uint8_t* bytes, std::size_t size, std::size_t, const Limb* x, int) {
    write_words(bytes, size, x);
  }

  // GMP's product and square need no scratch space, as new_word_rsa checks.
  static void multiply(Limb* t, const Limb* a, const Limb* b, int n) { mpn_sec_mul(t, a, n, b, n, nullptr); }
  static void square(Limb* t, const Limb* a, int n) { mpn_sec_sqr(t, a, n, nullptr); }

  // Each row's carry waits in the word that the row has cleared.
  static void reduce(Limb* out, Limb* t, const Limb* p, Word inverse, int n) {
    for (int i = 0; i < n; ++i) t[i] = mpn_addmul_1(t + i, p, n, t[i] * inverse);
    mpn_cnd_sub_n(mpn_add_n(out, t + n, t, n), out, out, p, n);
  }

  static void subtract_mod(Limb* x, const Limb* y, const Limb* p, int n) {
    mpn_cnd_add_n(mpn_sub_n(x, x, y, n), x, x, p, n);
  }

  static void add_to_product(Limb* t, const Limb* a, int n) {
    const Scratch<Limb> scratch(mpn_sec_add_1_itch(n));
    mpn_sec_add_1(t + n, t + n, n, mpn_add_n(t, t, a, n), scratch);
  }

  static void scan(Limb* out, const Limb* table, int entries, Word index, int n) {
    mpn_sec_tabselect(out, table, n, entries, static_cast<mp_size_t>(index));
  }
};

}  // namespace
}  // namespace pkbench::batch
