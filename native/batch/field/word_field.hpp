// A prime field on 64-bit words: a field of one lane. See field.hpp for the operations.
#pragma once

#include <cstring>

#include "batch/field/field.hpp"
#include "field/words.hpp"

namespace pkbench::batch {
namespace {

// out = entries[index], reading them all, 16 bytes at a time as every 64-bit CPU can (SSE2, NEON).
template <int count, class Pair>
[[gnu::noinline]] void scan_entries(Pair& out, const Pair* entries, int index) {
  using Block [[gnu::vector_size(16), gnu::may_alias]] = std::int32_t;
  constexpr int blocks = sizeof(Pair) / sizeof(Block);
  Block found[blocks] = {}, distance = Block{} + index;
#pragma GCC unroll 4
  for (int entry = 0; entry < count; ++entry, distance -= 1) {
    const Block wanted = distance == 0;
    WORDS_UNROLL
    for (int i = 0; i < blocks; ++i) found[i] |= reinterpret_cast<const Block*>(entries + entry)[i] & wanted;
  }
  WORDS_UNROLL
  for (int i = 0; i < blocks; ++i) reinterpret_cast<Block*>(&out)[i] = found[i];
}

// Every item reads the whole row, so it is short.
template <class Pair>
struct ScannedRow {
  static constexpr int window = 6, count = 1 << (window - 1);

  void set(int entry, const Pair& from, int) { entries[entry] = from; }

  void gather(Pair* out, const std::uint8_t* digits, std::size_t items) const {
    for (std::size_t i = 0; i < items; ++i) scan_entries<count>(out[i], entries, digits[i] & (count - 1));
  }

  Pair entries[count];
};

template <class Arithmetic, template <class> class RowOf = ScannedRow>
class WordField : public StepByStep<WordField<Arithmetic, RowOf>> {
  static constexpr int n = Arithmetic::words;

 public:
  static constexpr int lanes = 1, limbs = n, radix_bits = 64;
  static constexpr const char* reduction = Arithmetic::name;

  struct Element {
    Word word[n];
  };
  struct alignas(16) Pair {
    Element x, y;
  };
  using Factor = Element;
  using Entry = Pair;
  using Row = RowOf<Pair>;

  static bool suits(const Number& p) { return Arithmetic::suits(p); }

  explicit WordField(const Number& p) : arithmetic_(p), scale_squared_(power_of_two(2 * Arithmetic::scale_bits, p)) {}

  void load(Element& out, const Number* number) const {
    if constexpr (Arithmetic::scale_bits > 0) {
      arithmetic_.mul(out.word, number->word, scale_squared_.word);
    } else {
      std::memcpy(out.word, number->word, sizeof out);
    }
  }

  void store(Number* number, const Element& a) const {
    static constexpr Element one{{1}};
    *number = {};
    arithmetic_.mul(number->word, a.word, one.word);
    arithmetic_.make_canonical(number->word);
  }

  void mul(Element& out, const Element& a, const Element& b) const { arithmetic_.mul(out.word, a.word, b.word); }
  void sqr(Element& out, const Element& a) const { arithmetic_.sqr(out.word, a.word); }

  void mul_small(Element& out, const Element& a, const Element& factor, Word small_factor) const {
    if constexpr (requires { &Arithmetic::mul_small; }) {
      arithmetic_.mul_small(out.word, a.word, small_factor);
    } else {
      mul(out, a, factor);
    }
  }

  template <class... Terms>
  [[gnu::noinline]] void add(Element& out, const Element& a, const Terms&... terms) const {
    Element sum = a;
    (arithmetic_.add(sum.word, sum.word, terms.word), ...);
    assign(out, sum);
  }

  template <class... Terms>
  [[gnu::noinline]] void sub(Element& out, const Element& a, const Terms&... terms) const {
    Element difference = a;
    (arithmetic_.sub(difference.word, difference.word, terms.word), ...);
    assign(out, difference);
  }

  // a + (a or a + p, whichever is even) / 2.
  [[gnu::noinline]] void three_halves(Element& out, const Element& a) const {
    Word half[n + 1];
    half[n] = add_words_if<n>(a.word[0] & 1, half, a.word, arithmetic_.p.word);
    WORDS_UNROLL
    for (int i = 0; i < n; ++i) half[i] = half[i] >> 1 | half[i + 1] << 63;
    arithmetic_.add(out.word, half, a.word);
  }

  [[gnu::noinline]] void negate_where(Mask mask, Element& a) const {
    Element negated{};
    arithmetic_.sub(negated.word, negated.word, a.word);
    select(a, mask, negated, a);
  }

  static void select(Element& out, Mask mask, const Element& set, const Element& clear) {
    const Word all = opaque(-Word{mask & 1});
    WORDS_UNROLL
    for (int i = 0; i < n; ++i) out.word[i] = clear.word[i] ^ ((set.word[i] ^ clear.word[i]) & all);
  }

  Mask is_zero(Element a) const {
    arithmetic_.make_canonical(a.word);
    Word any = 0;
    for (Word word : a.word) any |= word;
    return static_cast<Mask>(~(any | -any) >> 63);
  }

  static void exchange(Element& out, const Element& a, int) { out = a; }

  static Mask bit_of(const std::uint8_t* bytes, int bit) { return *bytes >> bit & 1; }

  template <int count>
  static void scan(Pair& out, const Pair* entries, const std::uint8_t* digits) {
    scan_entries<count>(out, entries, *digits & (count - 1));
  }

 private:
  WORDS_INLINE static void assign(Element& out, const Element& from) {
    WORDS_UNROLL
    for (int i = 0; i < n; ++i) out.word[i] = from.word[i];
  }

  Arithmetic arithmetic_;
  Number scale_squared_;
};

}  // namespace
}  // namespace pkbench::batch
