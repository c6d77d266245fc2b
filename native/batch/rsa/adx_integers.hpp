// Wide Montgomery arithmetic on mulx, adcx and adox; see modulus.hpp. Values stay below R.
//
// Numbers are whole blocks of eight words. A product is a series of strips, each one block times a whole number, with
// the eight columns that a row adds to in registers.
#pragma once

#include "batch/rsa/word_integers.hpp"

namespace pkbench::batch {
namespace {

struct AdxIntegers : WordIntegers {
  static constexpr int block = 8, prepared_numbers = 1;
  static constexpr char name[] = "blocks of 8 x 64 bits, mulx and ADX";

  static int window(int n) { return n <= block ? 4 : 5; }
  static int limbs_for(int bits) { return (bits + 64 * block - 1) / (64 * block) * block; }

  // Puts R - p after p.
  static void prepare(Limb* p, Word, int n) { mpn_neg(p + n, p, n); }

  [[gnu::noinline]] static void multiply(Limb* t, const Limb* a, const Limb* b, long n) {
    clear(t, n);
    for (long i = 0; i < n; i += block) {
      Strip strip{};
      strip.add_rows(t + i, b, a + i, n);
      strip.store(t + i + n);
    }
  }

  [[gnu::noinline]] static void square(Limb* t, const Limb* a, long n) {
    clear(t, n);
    for (long i = 0; i < n; i += block) {
      Strip strip = Strip::load(t + 2 * i);
      strip.add_cross_terms(t + 2 * i, a + i);
      strip.add_rows(t + 2 * i + block, a + i + block, a + i, n - i - block);
      strip.store(t + i + n);
    }
    double_and_add_squares(t, a, n);
  }

  [[gnu::noinline]] static void reduce(Limb* out, Limb* t, const Limb* p, Word inverse, long n) {
    Word carried = 0;
    for (long i = 0; i < n; i += block) {
      Word m[block];
      Strip strip = Strip::load(t + i);
      WORDS_UNROLL
      for (Word& multiplier : m) strip.add_row<0, false>(multiplier = strip.w[0] * inverse, p, *m);
      strip.add_rows(t + i + block, p + block, m, n - block);
      carried = strip.add(t + i + n, carried);
      strip.store(t + i + n);
    }
    // Where that passed R, adding R - p takes p away.
    const Word mask = carried;
    carried = 0;
    for (long i = 0; i < n; i += block) {
      Strip strip = Strip::load(p + n + i);
      WORDS_UNROLL
      for (Word& word : strip.w) word &= mask;
      carried = strip.add(t + n + i, carried);
      strip.store(out + i);
    }
  }

  // As in word_field.hpp, sixteen bytes at a time.
  [[gnu::noinline]] static void scan(Limb* out, const Limb* table, int entries, Word index, int n) {
    using Block [[gnu::vector_size(16), gnu::may_alias]] = std::int32_t;
    for (int first = 0; first < n; first += block) {
      Block found[block / 2] = {}, distance = Block{} + static_cast<int>(index);
      _Pragma("GCC unroll 2") for (const Word* entry = table + first; entry < table + entries * n;
                                   entry += n, distance -= 1) {
        const Block wanted = distance == 0;
        WORDS_UNROLL
        for (int j = 0; j < block / 2; ++j) found[j] |= reinterpret_cast<const Block*>(entry)[j] & wanted;
      }
      WORDS_UNROLL
      for (int j = 0; j < block / 2; ++j) reinterpret_cast<Block*>(out + first)[j] = found[j];
    }
  }

 private:
  struct Strip {
    WORDS_INLINE static Strip load(const Word* t) { return {{t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]}}; }

    WORDS_INLINE void store(Word* t) const {
      WORDS_UNROLL
      for (int j = 0; j < block; ++j) t[j] = w[j];
    }

    // Adds a block and a carry, and returns the carry. A carry is all ones, or zero.
    WORDS_INLINE Word add(const Word* t, Word carried) {
      asm("neg %[carried]\n adc (%[t]), %0; adc 8(%[t]), %1; adc 16(%[t]), %2; adc 24(%[t]), %3\n"
          "adc 32(%[t]), %4; adc 40(%[t]), %5; adc 48(%[t]), %6; adc 56(%[t]), %7\n sbb %[carried], %[carried]"
          : "+&r"(w[0]), "+&r"(w[1]), "+&r"(w[2]), "+&r"(w[3]), "+&r"(w[4]), "+&r"(w[5]), "+&r"(w[6]),
            "+&r"(w[7]), [carried] "+&r"(carried)
          : [t] "r"(t)
          : "cc", "memory");
      return carried;
    }

// Word j of a row. Column j moves down a register, and the product's high half starts column j + 1 in its place.
#define ROW_STEP(j, below, above)                                                              \
  ".if " #j " <= %c[first]; mov %[w" #j "], %[" #below                                         \
  "]; .endif\n"                                                                                \
  ".if " #j                                                                                    \
  " == 0 && %c[with_term]; adox %[term], %[done]; .endif\n"                                    \
  ".if " #j " >= %c[first]; mulx 8 * " #j "(%[a]), %[low], %[w" #j "]; adcx %[low], %[" #below \
  "]\n"                                                                                        \
  "adox %[" #above "], %[w" #j "]; .endif\n"

    // Adds factor times a[first..8), and perhaps a term, and returns the lowest column.
    template <int first, bool with_term>
    WORDS_INLINE Word add_row(Word factor, const Word* a, const Word& term) {
      static constexpr Word zero = 0;
      Word low, done;
      // clang-format off
      asm("xor %k[low], %k[low]\n"
          ROW_STEP(0, done, w1) ROW_STEP(1, w0, w2) ROW_STEP(2, w1, w3) ROW_STEP(3, w2, w4)
          ROW_STEP(4, w3, w5) ROW_STEP(5, w4, w6) ROW_STEP(6, w5, w7) ROW_STEP(7, w6, zero)
          "adcx %[zero], %[w7]"
          // clang-format on
          : [w0] "+&r"(w[0]), [w1] "+&r"(w[1]), [w2] "+&r"(w[2]), [w3] "+&r"(w[3]), [w4] "+&r"(w[4]), [w5] "+&r"(w[5]),
            [w6] "+&r"(w[6]), [w7] "+&r"(w[7]), [done] "=&r"(done), [low] "=&r"(low)
          : "d"(factor), [a] "r"(a), [term] "m"(term), [zero] "m"(zero), [first] "i"(first),
            [with_term] "i"(int{with_term})
          : "cc", "memory");
      return done;
    }

    WORDS_INLINE void add_rows(Word* t, const Word* factors, const Word* a, long count) {
      for (const Word* const end = t + count; t != end; t += 4, factors += 4) {
        WORDS_UNROLL
        for (int j = 0; j < 4; ++j) t[j] = add_row<0, true>(factors[j], a, t[j]);
      }
    }

    // The products of two different words of one block.
    template <int row = 0>
    WORDS_INLINE void add_cross_terms(Word* t, const Word* a) {
      if constexpr (row + 1 < block) {
        t[row] = add_row<row + 1, false>(a[row], a, *a);
        add_cross_terms<row + 1>(t, a);
      } else {
        t[row] = w[0];
        *this = {{w[1], w[2], w[3], w[4], w[5], w[6], w[7], 0}};
      }
    }

    Word w[block];
  };

  WORDS_INLINE static void clear(Word* t, int n) {
    for (long i = 0; i < n; i += block) Strip{{opaque(0)}}.store(t + i);
  }

  // One chain of carries doubles while the other adds. lea and jrcxz leave both alone.
  WORDS_INLINE static void double_and_add_squares(Word* t, const Word* a, long n) {
    Word low, high;
    asm volatile(
        "xor %k[low], %k[low]\n"
        "0: .irp j, 0, 1, 2, 3\n"
        "mov 8 * \\j(%[a]), %%rdx; mulx %%rdx, %[low], %[high]\n"
        "mov 16 * \\j(%[t]), %%rdx; adcx %%rdx, %%rdx; adox %[low], %%rdx; mov %%rdx, 16 * \\j(%[t])\n"
        "mov 16 * \\j + 8(%[t]), %%rdx; adcx %%rdx, %%rdx; adox %[high], %%rdx; mov %%rdx, 16 * \\j + 8(%[t])\n"
        ".endr\n"
        "lea 32(%[a]), %[a]; lea 64(%[t]), %[t]; lea -4(%[n]), %[n]; jrcxz 1f; jmp 0b; 1:"
        : [t] "+r"(t), [a] "+r"(a), [n] "+c"(n), [low] "=&r"(low), [high] "=&r"(high)
        :
        : "rdx", "cc", "memory");
  }
};

}  // namespace
}  // namespace pkbench::batch
