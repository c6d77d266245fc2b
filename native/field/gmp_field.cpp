#include "field/field.hpp"

namespace pkbench {
namespace {

static_assert(std::same_as<mp_limb_t, Word>, "GMP must have 64-bit limbs");

class GmpField final : public AnyField {
 public:
  explicit GmpField(const mpz_class& p) : p_(to_limbs<kMaxLimbs>(p)), size_(mpz_size(p.get_mpz_t())) {}

  Element add(const Element& x, const Element& y) const override {
    Element sum{};
    if (mpn_add_n(sum.data(), x.data(), y.data(), size_) || mpn_cmp(sum.data(), p_.data(), size_) >= 0) {
      mpn_sub_n(sum.data(), sum.data(), p_.data(), size_);
    }
    return sum;
  }

  Element sub(const Element& x, const Element& y) const override {
    Element difference{};
    if (mpn_sub_n(difference.data(), x.data(), y.data(), size_)) {
      mpn_add_n(difference.data(), difference.data(), p_.data(), size_);
    }
    return difference;
  }

  Element mul(const Element& x, const Element& y) const override {
    Product product;
    mpn_mul_n(product.data(), x.data(), y.data(), size_);
    return reduce(product);
  }

  Element sqr(const Element& x) const override {
    Product product;
    mpn_sqr(product.data(), x.data(), size_);
    return reduce(product);
  }

  Element invert_vartime(const Element& x) const override {
    Element inverse{};
    invert_limbs_vartime({inverse.data(), size_}, {x.data(), size_}, {p_.data(), size_});
    return inverse;
  }

  Element one() const override { return {1}; }
  Element load(Bytes in) const override { return load_limbs<kMaxLimbs>(in); }
  void store(const Element& x, MutableBytes out) const override { store_limbs(x, out); }

 private:
  using Product = Limbs<2 * kMaxLimbs>;

  Element reduce(const Product& product) const {
    Product quotient;
    Element remainder{};
    mpn_tdiv_qr(quotient.data(), remainder.data(), 0, product.data(), 2 * size_, p_.data(), size_);
    return remainder;
  }

  Element p_;
  size_t size_;
};

}  // namespace

std::unique_ptr<AnyField> gmp_field(const mpz_class& p) { return std::make_unique<GmpField>(p); }

void invert_limbs_vartime(std::span<Word> result, std::span<const Word> x, std::span<const Word> p) {
  thread_local mpz_class inverse;
  mpz_t value, modulus;
  if (!mpz_invert(inverse.get_mpz_t(), mpz_roinit_n(value, x.data(), x.size()),
                  mpz_roinit_n(modulus, p.data(), p.size()))) {
    inverse = 0;
  }
  for (size_t i = 0; i < result.size(); ++i) result[i] = mpz_getlimbn(inverse.get_mpz_t(), i);
}

}  // namespace pkbench
