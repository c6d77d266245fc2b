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

// Whether 256-bit operations run whole. AMD before Zen 2 and Intel's Atom line split them in two.
bool has_full_width_vectors() {
  unsigned signature = 0, kind, b, c, d;
  __get_cpuid(1, &signature, &b, &c, &d);
  const unsigned family = (signature >> 8 & 15) + (signature >> 20 & 255);
  const unsigned model = (signature >> 4 & 15) | (signature >> 12 & 0xf0);
  if (__builtin_cpu_is("amd")) return family > 0x17 || (family == 0x17 && model >= 0x30);
  constexpr unsigned hybrid = 1 << 15, atom = 0x20;
  const bool has_large_cores = (__get_cpuid_count(7, 0, &kind, &b, &c, &d) && (d & hybrid)) ||
                               !__get_cpuid_count(0x1a, 0, &kind, &b, &c, &d) || kind >> 24 != atom;
  return __builtin_cpu_is("intel") && has_large_cores;
}

CurveKernel* new_adx_or_word_curve(const CurveConstants& curve) {
  CurveKernel* const kernel = new_adx_curve(curve);
  return kernel ? kernel : new_word_curve(curve);
}

RsaKernel* new_adx_or_word_rsa(const RsaConstants& key) {
  RsaKernel* const kernel = new_adx_rsa(key);
  return kernel ? kernel : new_word_rsa(key);
}
#endif

// Every form of this build, in order of preference.
const std::vector<Form>& all_forms() {
  static const std::vector<Form> forms = {
      {"plain", "plain C++ lanes (for tests)", 1, 1, 0, true, false, new_plain_curve, new_plain_rsa},
#ifdef __x86_64__
      {"ifma", "AVX-512 IFMA lanes", 3, 5, 0, has_ifma(), true, new_ifma_curve, new_ifma_rsa},
      {"avx2", "AVX2 lanes", 3, 7, 256, __builtin_cpu_supports("avx2") != 0, has_full_width_vectors(), new_avx2_curve,
       new_avx2_rsa},
      {"adx", "", 1, 1, 0, has_adx(), true, new_adx_or_word_curve, new_adx_or_word_rsa},
#endif
      {"words", "", 1, 1, 0, true, true, new_word_curve, new_word_rsa}};
  return forms;
}

const Form* best_form(bool with_lanes) {
  const char* const name = std::getenv("PKBENCH_KERNEL");
  const Form* const named = name ? runnable_form(name) : nullptr;
  if (name && *name && !named) {
    std::string names;
    for (const Form& other : all_forms()) names += other.runs_here ? other.name + ", " : "";
    throw BadRequest("PKBENCH_KERNEL is \"" + std::string(name) + "\"; on this CPU it can be " + names + "or empty");
  }
  for (const Form* form = named ? named : all_forms().data(); form <= &all_forms().back(); ++form) {
    if (form->runs_here && (form->pays_here || form == named) && form->lanes.empty() != with_lanes) return form;
  }
  return nullptr;
}

std::string short_batches(const Form& form, const std::string& more = "") {
  if (form.fewest_items == 1) return "";
  return " (64-bit words for fewer than " + std::to_string(form.fewest_items) + " items" + more + ")";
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
  const mpz_class third = inverse_mod(3, p), shift = mod(curve.A * third, p), a = mod(curve.a - curve.A * shift, p);
  return {.p = to_number(p),
          .a = to_number(a),
          .b = to_number(curve.y_squared(p - shift)),
          .a_third = to_number(mod(a * third, p)),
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

std::unique_ptr<CurveKernel> make_curve_kernel_if_any(const Form& form, const Curve& curve) {
  return std::unique_ptr<CurveKernel>(form.new_curve(constants_of(curve)));
}

std::unique_ptr<CurveKernel> make_curve_kernel(const Form& form, const Curve& curve) {
  auto kernel = make_curve_kernel_if_any(form, curve);
  if (!kernel) throw Unsupported("no batch kernel for the prime of " + curve.name);
  return kernel;
}

KeyedRsaKernel::KeyedRsaKernel(const Form& form, const RsaKey& key, bool crt) {
  kernel_.reset(
      form.new_rsa({keep(key.n, key.n), keep(key.e, key.e), keep(key.reduced_d(), key.n), keep(key.p, key.p),
                    keep(key.q, key.q), keep(key.dp, key.p), keep(key.dq, key.q), keep(key.q_inverse, key.p), crt}));
}

KeyedRsaKernel::KeyedRsaKernel(const Form& form, const mpz_class& exponent, const mpz_class& modulus) {
  RsaConstants constants{};
  constants.n = keep(modulus, modulus);
  constants.e = constants.d = keep(exponent, exponent);
  kernel_.reset(form.new_rsa(constants));
}

BigNumber KeyedRsaKernel::keep(const mpz_class& value, const mpz_class& as_long_as) {
  const Buffer& bytes = numbers_.emplace_back(to_bytes(value, byte_length(as_long_as)));
  return {bytes.data(), bytes.size()};
}

std::string describe(const Form& form, const CurveKernel& kernel) {
  using std::to_string;
  const std::string limbs =
      to_string(kernel.limbs) + " x " + to_string(kernel.limb_bits) + " bits, " + kernel.reduction;
  if (form.lanes.empty()) return "batches on " + limbs;
  const std::string fixed = ", or " + to_string(form.fewest_fixed_items) + " with a fixed base";
  return to_string(kernel.lanes) + " " + form.lanes + ", " + limbs + short_batches(form, fixed);
}

std::string describe(const Form& form, const RsaKernel& kernel) {
  if (form.lanes.empty()) return std::string("fixed windows on ") + kernel.arithmetic;
  return std::to_string(kernel.lanes) + " " + form.lanes + ", " + kernel.arithmetic + short_batches(form);
}

}  // namespace pkbench::batch
