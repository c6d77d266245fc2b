// Four-word modular arithmetic for x86-64 CPUs with mulx, adcx and adox, which keep two chains of carries going at
// once. See word_arithmetic.hpp for what an arithmetic is. Assembly, because no compiler schedules two carry flags.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

// Tells the compiler that assembly reads the four words at a pointer.
#define READS_FOUR(pointer) "m"(*reinterpret_cast<const Word(*)[4]>(pointer))

// t[0..4] = t[0..3] + a b.
WORDS_INLINE void add_row(Word* t, const Word* a, Word b) {
  Word low, high;
  asm("xor %k[t4], %k[t4]\n"
      "mulx 0(%[a]), %[low], %[high]; adcx %[low], %[t0]; adox %[high], %[t1]\n"
      "mulx 8(%[a]), %[low], %[high]; adcx %[low], %[t1]; adox %[high], %[t2]\n"
      "mulx 16(%[a]), %[low], %[high]; adcx %[low], %[t2]; adox %[high], %[t3]\n"
      "mulx 24(%[a]), %[low], %[high]; adox %[t4], %[t4]; adc %[low], %[t3]; adc %[high], %[t4]"
      : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [t4] "=&r"(t[4]), [low] "=&r"(low),
        [high] "=&r"(high)
      : [a] "r"(a), "d"(b), READS_FOUR(a)
      : "cc");
}

// t[0..8) = a b.
WORDS_INLINE void multiply_four(Word* t, const Word* a, const Word* b) {
  Word low;
  asm("mulx 0(%[a]), %[t0], %[t1]\n"
      "mulx 8(%[a]), %[low], %[t2]; add %[low], %[t1]\n"
      "mulx 16(%[a]), %[low], %[t3]; adc %[low], %[t2]\n"
      "mulx 24(%[a]), %[low], %[t4]; adc %[low], %[t3]; adc $0, %[t4]"
      : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]), [t4] "=&r"(t[4]), [low] "=&r"(low)
      : [a] "r"(a), "d"(b[0]), READS_FOUR(a)
      : "cc");
  add_row(t + 1, a, b[1]);
  add_row(t + 2, a, b[2]);
  add_row(t + 3, a, b[3]);
}

// t[0..8) = a^2: the six cross terms, then one chain doubles them while the other adds the four squares.
WORDS_INLINE void square_four(Word* t, const Word* a) {
  Word low, high;
  asm("mov 0(%[a]), %%rdx\n"
      "mulx 8(%[a]), %[t1], %[t2]\n"
      "mulx 16(%[a]), %[low], %[t3]; add %[low], %[t2]\n"
      "mulx 24(%[a]), %[low], %[t4]; adc %[low], %[t3]\n"
      "mov 24(%[a]), %%rdx\n"
      "mulx 8(%[a]), %[low], %[t5]; adc %[low], %[t4]\n"
      "mulx 16(%[a]), %[low], %[t6]; adc %[low], %[t5]; adc $0, %[t6]\n"
      "mov 8(%[a]), %%rdx\n"
      "mulx 16(%[a]), %[low], %[high]; add %[low], %[t3]; adc %[high], %[t4]; adc $0, %[t5]; adc $0, %[t6]\n"
      "xor %k[t7], %k[t7]\n"
      "mov 0(%[a]), %%rdx; mulx %%rdx, %[t0], %[high]\n"
      "adcx %[t1], %[t1]; adox %[high], %[t1]\n"
      "mov 8(%[a]), %%rdx; mulx %%rdx, %[low], %[high]\n"
      "adcx %[t2], %[t2]; adox %[low], %[t2]; adcx %[t3], %[t3]; adox %[high], %[t3]\n"
      "mov 16(%[a]), %%rdx; mulx %%rdx, %[low], %[high]\n"
      "adcx %[t4], %[t4]; adox %[low], %[t4]; adcx %[t5], %[t5]; adox %[high], %[t5]\n"
      "mov 24(%[a]), %%rdx; mulx %%rdx, %[low], %[high]\n"
      "adcx %[t6], %[t6]; adox %[low], %[t6]; adcx %[t7], %[t7]; adox %[high], %[t7]"
      : [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]), [t4] "=&r"(t[4]), [t5] "=&r"(t[5]),
        [t6] "=&r"(t[6]), [t7] "=&r"(t[7]), [low] "=&r"(low), [high] "=&r"(high)
      : [a] "r"(a), READS_FOUR(a)
      : "rdx", "cc");
}

// Word by word: a vector copy would have to wait for the four stores before it.
WORDS_INLINE void copy_four(Word* to, const Word* from) {
  WORDS_UNROLL
  for (int i = 0; i < 4; ++i) to[i] = from[i];
}

// 2^256 - 2^224 + 2^192 + 2^96 - 1, with values in [0, p). A product takes 20 multiplications and a square 14.
struct P256Adx {
  static constexpr int words = 4, scale_bits = 256;
  static constexpr char name[] = "sparse Montgomery reduction, mulx and ADX";
  static constexpr Number p{{~Word{0}, 0xffffffff, 0, 0xffffffff00000001}};
  static bool suits(const Number& modulus) { return is_equal(modulus, p); }

  explicit P256Adx(const Number&) {}

  [[gnu::noinline]] static void mul(Word* out, const Word* a, const Word* b) {
    Word t[8];
    multiply_four(t, a, b);
    reduce(out, t);
  }

  [[gnu::noinline]] static void sqr(Word* out, const Word* a) {
    Word t[8];
    square_four(t, a);
    reduce(out, t);
  }

  WORDS_INLINE static void add(Word* out, const Word* a, const Word* b) {
    Word t[4], s[4], top;
    copy_four(t, a);
    asm("xor %k[top], %k[top]\n"
        "add %[b0], %[t0]; adc %[b1], %[t1]; adc %[b2], %[t2]; adc %[b3], %[t3]; adc $0, %k[top]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [top] "=&r"(top)
        : [b0] "rm"(b[0]), [b1] "rm"(b[1]), [b2] "rm"(b[2]), [b3] "rm"(b[3])
        : "cc");
    copy_four(s, t);
    asm("sub $-1, %[s0]; sbb %[p1], %[s1]; sbb $0, %[s2]; sbb %[p3], %[s3]; sbb $0, %k[top]\n"
        "cmovc %[t0], %[s0]; cmovc %[t1], %[s1]; cmovc %[t2], %[s2]; cmovc %[t3], %[s3]"
        : [s0] "+&r"(s[0]), [s1] "+&r"(s[1]), [s2] "+&r"(s[2]), [s3] "+&r"(s[3]), [top] "+&r"(top)
        : [t0] "r"(t[0]), [t1] "r"(t[1]), [t2] "r"(t[2]), [t3] "r"(t[3]), [p1] "m"(p.word[1]), [p3] "m"(p.word[3])
        : "cc");
    copy_four(out, s);
  }

  WORDS_INLINE static void sub(Word* out, const Word* a, const Word* b) {
    Word t[4], p0 = 0, p1, p3;  // The words of p if the difference is negative, else zero.
    copy_four(t, a);
    asm("sub %[b0], %[t0]; sbb %[b1], %[t1]; sbb %[b2], %[t2]; sbb %[b3], %[t3]; sbb %[p0], %[p0]\n"
        "mov %k[p0], %k[p1]; mov %[p1], %[p3]; neg %[p3]\n"
        "add %[p0], %[t0]; adc %[p1], %[t1]; adc $0, %[t2]; adc %[p3], %[t3]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [p0] "+r"(p0), [p1] "=r"(p1),
          [p3] "=r"(p3)
        : [b0] "rm"(b[0]), [b1] "rm"(b[1]), [b2] "rm"(b[2]), [b3] "rm"(b[3])
        : "cc");
    copy_four(out, t);
  }

  static void make_canonical(Word*) {}

 private:
  // (t1, t2, t3, t0) = (t + t0 p) / 2^64. As p = -1 mod 2^64, the multiplier is t0 itself.
  WORDS_INLINE static void divide_by_word(Word& t0, Word& t1, Word& t2, Word& t3) {
    Word low, up = t0, down = t0;
    asm("mulx %[p3], %[low], %[t0]; shl $32, %[up]; shr $32, %[down]\n"
        "add %[up], %[t1]; adc %[down], %[t2]; adc %[low], %[t3]; adc $0, %[t0]"
        : [t0] "=&r"(t0), [t1] "+&r"(t1), [t2] "+&r"(t2), [t3] "+&r"(t3), [low] "=&r"(low), [up] "+&r"(up),
          [down] "+&d"(down)
        : [p3] "m"(p.word[3])
        : "cc");
  }

  // The low half divided by 2^256 is at most p, and the high half is below p.
  WORDS_INLINE static void reduce(Word* out, Word* t) {
    WORDS_UNROLL
    for (int i = 0; i < 4; ++i) divide_by_word(t[i], t[(i + 1) % 4], t[(i + 2) % 4], t[(i + 3) % 4]);
    add(out, t, t + 4);
  }
};

// A prime for which c = 2^256 mod p is small and 2^256 < 3p: secp256k1's and Curve25519's. Values are anywhere in
// [0, 2^256), and a carry out of them is worth c. A product takes 21 multiplications and a square 15.
struct FoldingAdx {
  static constexpr int words = 4, scale_bits = 0;
  static constexpr char name[] = "folding reduction, mulx and ADX";
  static bool suits(const Number& p) {
    return (bit_size(p) == 255 || bit_size(p) == 256) && bit_size(power_of_two(256, p)) <= 40;
  }

  explicit FoldingAdx(const Number& modulus) : p(modulus), c(power_of_two(256, modulus).word[0]) {}

  [[gnu::noinline]] void mul(Word* out, const Word* a, const Word* b) const {
    Word t[8];
    multiply_four(t, a, b);
    reduce(out, t);
  }

  [[gnu::noinline]] void sqr(Word* out, const Word* a) const {
    Word t[8];
    square_four(t, a);
    reduce(out, t);
  }

  WORDS_INLINE void mul_small(Word* out, const Word* a, Word factor) const {
    Word t[5] = {};
    add_row(t, a, factor);
    fold_top(out, t);
  }

  // After a second carry the value is below c, so adding c again cannot carry.
  WORDS_INLINE void add(Word* out, const Word* a, const Word* b) const {
    Word t[4], worth = 0;
    copy_four(t, a);
    asm("add %[b0], %[t0]; adc %[b1], %[t1]; adc %[b2], %[t2]; adc %[b3], %[t3]; cmovc %[c], %[worth]\n"
        "add %[worth], %[t0]; adc $0, %[t1]; adc $0, %[t2]; adc $0, %[t3]\n"
        "sbb %[worth], %[worth]; and %[c], %[worth]; add %[worth], %[t0]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [worth] "+&r"(worth)
        : [b0] "rm"(b[0]), [b1] "rm"(b[1]), [b2] "rm"(b[2]), [b3] "rm"(b[3]), [c] "m"(c)
        : "cc");
    copy_four(out, t);
  }

  WORDS_INLINE void sub(Word* out, const Word* a, const Word* b) const {
    Word t[4], worth = 0;
    copy_four(t, a);
    asm("sub %[b0], %[t0]; sbb %[b1], %[t1]; sbb %[b2], %[t2]; sbb %[b3], %[t3]; cmovc %[c], %[worth]\n"
        "sub %[worth], %[t0]; sbb $0, %[t1]; sbb $0, %[t2]; sbb $0, %[t3]\n"
        "sbb %[worth], %[worth]; and %[c], %[worth]; sub %[worth], %[t0]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [worth] "+&r"(worth)
        : [b0] "rm"(b[0]), [b1] "rm"(b[1]), [b2] "rm"(b[2]), [b3] "rm"(b[3]), [c] "m"(c)
        : "cc");
    copy_four(out, t);
  }

  void make_canonical(Word* a) const {
    subtract_if_possible<4>(a, a, 0, p.word);
    subtract_if_possible<4>(a, a, 0, p.word);
  }

  Number p;

 private:
  WORDS_INLINE void reduce(Word* out, Word* t) const {
    Word low;
    asm("xor %k[low], %k[low]\n"
        "mulx %[t4], %[low], %[t4]; adcx %[low], %[t0]; adox %[t4], %[t1]\n"
        "mulx %[t5], %[low], %[t5]; adcx %[low], %[t1]; adox %[t5], %[t2]\n"
        "mulx %[t6], %[low], %[t6]; adcx %[low], %[t2]; adox %[t6], %[t3]\n"
        "mulx %[t7], %[low], %[t4]; mov $0, %k[t7]; adox %[t7], %[t4]; adc %[low], %[t3]; adc $0, %[t4]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [t4] "+&r"(t[4]), [t5] "+&r"(t[5]),
          [t6] "+&r"(t[6]), [t7] "+&r"(t[7]), [low] "=&r"(low)
        : "d"(c)
        : "cc");
    fold_top(out, t);
  }

  // Reduces t[0..5), whose top word is below 2^41. After a carry the value is below 2^81.
  WORDS_INLINE void fold_top(Word* out, Word* t) const {
    Word low;
    asm("mulx %[t4], %[low], %[t4]\n"
        "add %[low], %[t0]; adc %[t4], %[t1]; adc $0, %[t2]; adc $0, %[t3]\n"
        "sbb %[low], %[low]; and %%rdx, %[low]; add %[low], %[t0]; adc $0, %[t1]"
        : [t0] "+&r"(t[0]), [t1] "+&r"(t[1]), [t2] "+&r"(t[2]), [t3] "+&r"(t[3]), [t4] "+&r"(t[4]), [low] "=&r"(low)
        : "d"(c)
        : "cc");
    copy_four(out, t);
  }

  Word c;
};

}  // namespace
}  // namespace pkbench::batch
