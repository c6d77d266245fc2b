#include "batch/forms.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/errors.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace pkbench::batch {
namespace {

#ifdef __x86_64__
// The builtin also asks whether the operating system saves the vector registers.
bool has_ifma() { return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma"); }

bool has_adx() {
  unsigned a, b, c, d;
  return __builtin_cpu_supports("ssse3") && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_BMI2) && (b & bit_ADX);
}

CurveKernel* new_adx_or_word_curve(const CurveConstants& curve) {
  CurveKernel* const kernel = new_adx_curve(curve);
  return kernel ? kernel : new_word_curve(curve);
}
#endif

// Best first, after the slow stand-in for tests, which only PKBENCH_KERNEL chooses.
const std::vector<Form>& all_forms() {
  static const std::vector<Form> forms = {
      {"plain", "plain C++ lanes (for tests)", 52, 1, true, new_plain_curve, new_plain_rsa},
#ifdef __x86_64__
      {"ifma", "AVX-512 IFMA lanes", 52, 3, has_ifma(), new_ifma_curve, new_ifma_rsa},
      {"adx", "", 64, 1, has_adx(), new_adx_or_word_curve, new_word_rsa},
#endif
      {"words", "", 64, 1, true, new_word_curve, new_word_rsa}};
  return forms;
}

const Form* best_form(bool with_lanes) {
  const char* const name = std::getenv("PKBENCH_KERNEL");
  const Form* form = name && *name ? runnable_form(name) : &all_forms()[1];
  if (!form) {
    std::string names;
    for (const Form& other : all_forms()) names += other.runs_here ? other.name + ", " : "";
    throw BadRequest("PKBENCH_KERNEL is \"" + std::string(name) + "\"; on this CPU it can be " + names + "or empty");
  }
  for (; form <= &all_forms().back(); ++form) {
    if (form->runs_here && form->lanes.empty() != with_lanes) return form;
  }
  return nullptr;
}

std::string short_batches(const Form& form) {
  return form.fewest_items > 1 ? " (64-bit words for fewer than " + std::to_string(form.fewest_items) + " items)" : "";
}

Number to_number(const mpz_class& x) {
  Number number{};
  mpz_export(number.word, nullptr, -1, sizeof(Word), 0, 0, x.get_mpz_t());
  return number;
}

bool is_secp256k1(const Curve& curve) {
  const Curve& named = curve_named("secp256k1");
  return curve.p == named.p && curve.A == 0 && curve.a == 0 && curve.n == named.n;
}

CurveConstants constants_of(const Curve& curve) {
  const bool has_formulas = curve.is_montgomery() ? curve.A % 4 == 2 && bit_length(curve.A) <= 30 : curve.h == 1;
  if (!has_formulas || curve.n < 128 || curve.bits() > 521) throw Unsupported("no batch kernel for " + curve.name);
  const mpz_class& p = curve.p;
  const mpz_class shift = mod(curve.A * inverse_mod(3, p), p), a = mod(curve.a - curve.A * shift, p);
  return {.p = to_number(p),
          .a = to_number(a),
          .b = to_number(curve.y_squared(p - shift)),
          .n = to_number(curve.n),
          .gx = to_number(curve.gx),
          .gy = to_number(curve.gy),
          .montgomery_a = curve.A.get_ui(),
          .x_shift = to_number(shift),
          .a_is_minus_three = a == p - 3,
          .is_secp256k1 = is_secp256k1(curve),
          .root_exponent = to_number(p % 4 == 3 ? mpz_class((p + 1) / 4) : mpz_class(p / 8))};
}

}  // namespace

const Form* find_form(std::string_view name) {
  const auto form = std::ranges::find(all_forms(), name, &Form::name);
  return form != all_forms().end() ? &*form : nullptr;
}

const Form* runnable_form(std::string_view name) {
  const Form* const form = find_form(name);
  return form && form->runs_here ? form : nullptr;
}

const Form& best_word_form() { return *best_form(false); }
const Form* best_lane_form() { return best_form(true); }

std::unique_ptr<CurveKernel> make_curve_kernel(const Form& form, const Curve& curve) {
  std::unique_ptr<CurveKernel> kernel(form.new_curve(constants_of(curve)));
  if (!kernel) throw Unsupported("no batch kernel for the prime of " + curve.name);
  return kernel;
}

KeyedRsaKernel::KeyedRsaKernel(const Form& form, const RsaKey& key, bool crt) {
  const auto keep = [&](const mpz_class& value, const mpz_class& as_long_as) {
    const Buffer& bytes = numbers_.emplace_back(to_bytes(value, byte_length(as_long_as)));
    return BigNumber{bytes.data(), bytes.size()};
  };
  const mpz_class d = key.d % ((key.p - 1) * (key.q - 1));
  kernel_.reset(
      form.new_rsa({keep(key.n, key.n), keep(key.e, key.e), keep(d, key.n), keep(key.p, key.p), keep(key.q, key.q),
                    keep(key.dp, key.p), keep(key.dq, key.q), keep(key.q_inverse, key.p), crt}));
}

std::string describe(const Form& form, const CurveKernel& kernel) {
  using std::to_string;
  const std::string limbs = to_string(kernel.limbs) + " x " + to_string(form.limb_bits) + " bits, " + kernel.reduction;
  if (form.lanes.empty()) return "batches on " + limbs;
  return to_string(kernel.lanes) + " " + form.lanes + ", " + limbs + short_batches(form);
}

std::string describe_rsa(const Form& form, size_t lanes) {
  using std::to_string;
  return to_string(lanes) + " " + form.lanes + ", blocks of 10 x " + to_string(form.limb_bits) + " bits" +
         short_batches(form);
}

}  // namespace pkbench::batch
