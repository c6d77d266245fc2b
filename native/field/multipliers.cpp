#include "field/multipliers.hpp"

#include "field/barrett_field.hpp"
#include "field/karatsuba.hpp"
#include "field/montgomery_field.hpp"

namespace pkbench {
namespace {

template <Field F>
class Widened final : public AnyField {
 public:
  explicit Widened(F field) : field_(field) {}

  [[gnu::flatten]] Element add(const Element& x, const Element& y) const override {
    return wide(field_.add(narrow(x), narrow(y)));
  }
  [[gnu::flatten]] Element sub(const Element& x, const Element& y) const override {
    return wide(field_.sub(narrow(x), narrow(y)));
  }
  Element mul(const Element& x, const Element& y) const override { return wide(field_.mul(narrow(x), narrow(y))); }
  Element sqr(const Element& x) const override { return wide(field_.sqr(narrow(x))); }
  Element invert_vartime(const Element& x) const override { return wide(field_.invert_vartime(narrow(x))); }
  Element one() const override { return wide(field_.one()); }
  Element load(Bytes in) const override { return wide(field_.load(in)); }
  void store(const Element& x, MutableBytes out) const override { field_.store(narrow(x), out); }

 private:
  using Narrow = typename F::Element;

  static Narrow narrow(const Element& x) { return resized<std::tuple_size_v<Narrow>>(x); }
  static Element wide(const Narrow& x) { return resized<kMaxLimbs>(x); }

  F field_;
};

template <Field F>
std::unique_ptr<AnyField> widened(F field) {
  return std::make_unique<Widened<F>>(field);
}

}  // namespace

std::unique_ptr<AnyField> montgomery_field(const mpz_class& p) {
  return with_limb_count(bit_length(p), [&](auto n) { return widened(MontgomeryField<n>(p)); });
}

std::unique_ptr<AnyField> schoolbook_field(const mpz_class& p) {
  return with_limb_count(bit_length(p), [&](auto n) { return widened(BarrettField<n, Schoolbook<n>>(p, {})); });
}

std::unique_ptr<AnyField> karatsuba_field(const mpz_class& p, Team* team) {
  return with_limb_count(bit_length(p), [&](auto n) { return widened(BarrettField<n, Karatsuba<n>>(p, {team})); });
}

}  // namespace pkbench
