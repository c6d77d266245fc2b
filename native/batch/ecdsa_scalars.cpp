#include "batch/ecdsa_scalars.hpp"

#include "batch/field/word_arithmetic.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

// A Montgomery product divides by R. Nothing is converted: one factor of each product carries an R instead.
template <int words>
class EcdsaScalarsOn final : public EcdsaScalars {
 public:
  explicit EcdsaScalarsOn(const Number& n) : modulo_(n), r_squared_(power_of_two(2 * 64 * words, n)) {}

  void reduce(Number& x) const override { subtract_if_possible<words>(x.word, x.word, 0, modulo_.p.word); }

  void sign(Number* s, const Number* z, const Number* r, const Number* k, const Number& d,
            size_t count) const override {
    const Number scaled_d = product(d, r_squared_);
    scaled_inverses(s, k, count);
    for (size_t i = 0; i < count; ++i) {
      Number sum = product(r[i], scaled_d);
      modulo_.add(sum.word, sum.word, z[i].word);
      s[i] = product(s[i], sum);
    }
  }

  void divide(Number* z, Number* r, const Number* s, size_t count) const override {
    const Scratch<Number> w(count);
    scaled_inverses(w, s, count);
    for (size_t i = 0; i < count; ++i) {
      z[i] = product(z[i], w[i]);
      r[i] = product(r[i], w[i]);
    }
  }

 private:
  Number product(const Number& a, const Number& b) const {
    Number out{};
    modulo_.mul(out.word, a.word, b.word);
    return out;
  }

  // out = R / x, by Montgomery's trick. The powers of R that gather in the running product cancel on the way back.
  void scaled_inverses(Number* out, const Number* x, size_t count) const {
    out[0] = x[0];
    for (size_t i = 1; i < count; ++i) out[i] = product(out[i - 1], x[i]);
    Number rest = product(inverse(out[count - 1], modulo_.p), r_squared_);
    for (size_t i = count - 1; i > 0; --i) {
      out[i] = product(rest, out[i - 1]);
      rest = product(rest, x[i]);
    }
    out[0] = rest;
  }

  const MontgomeryWords<words> modulo_;
  const Number r_squared_;
};

}  // namespace

std::unique_ptr<EcdsaScalars> make_ecdsa_scalars(const Number& n) {
  if (bit_size(n) <= 256) return std::make_unique<EcdsaScalarsOn<4>>(n);
  return std::make_unique<EcdsaScalarsOn<Number::words>>(n);
}

}  // namespace pkbench::batch
