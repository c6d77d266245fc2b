#include "batch/forms.hpp"

#include <cstdlib>

#include "support/errors.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace pkbench::batch {
namespace {

std::optional<Form> requested_form() {
  const char* value = std::getenv("PKBENCH_KERNEL");
  const std::string name = value ? value : "";
  if (name.empty()) return std::nullopt;
  if (name == "words") return Form::words;
  if (name == "adx") return Form::adx;
  if (name == "plain") return Form::plain;
  throw BadRequest("PKBENCH_KERNEL is \"" + name + "\"; it can be plain, adx, words or empty");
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

CurveKernel* new_curve_kernel(Form form, const CurveConstants& curve) {
#ifdef __x86_64__
  if (form == Form::ifma) return new_ifma_curve(curve);
  if (CurveKernel* kernel = form == Form::adx ? new_adx_curve(curve) : nullptr) return kernel;
#endif
  return form == Form::plain ? new_plain_curve(curve) : new_word_curve(curve);
}

RsaKernel* new_rsa_kernel(Form form, const RsaConstants& key) {
#ifdef __x86_64__
  if (form == Form::ifma) return new_ifma_rsa(key);
#endif
  return form == Form::plain ? new_plain_rsa(key) : new_word_rsa(key);
}

}  // namespace

bool cpu_runs(Form form) {
#ifdef __x86_64__
  // The builtin also asks whether the operating system saves the vector registers.
  if (form == Form::ifma) return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
  if (form == Form::adx) {
    unsigned a, b, c, d;
    return __builtin_cpu_supports("ssse3") && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_BMI2) &&
           (b & bit_ADX);
  }
#endif
  return form == Form::words || form == Form::plain;
}

Form best_word_form() {
  static const bool has_adx = cpu_runs(Form::adx);  // Asking takes microseconds in a virtual machine.
  return has_adx && requested_form() != Form::words ? Form::adx : Form::words;
}

std::optional<Form> best_lane_form() {
  const auto requested = requested_form();
  if (requested == Form::plain) return Form::plain;
  if (!requested && cpu_runs(Form::ifma)) return Form::ifma;
  return std::nullopt;
}

std::unique_ptr<CurveKernel> make_curve_kernel(Form form, const Curve& curve) {
  std::unique_ptr<CurveKernel> kernel(new_curve_kernel(form, constants_of(curve)));
  if (!kernel) throw Unsupported("no batch kernel for the prime of " + curve.name);
  return kernel;
}

KeyedRsaKernel::KeyedRsaKernel(Form form, const RsaKey& key, bool crt) {
  const auto keep = [&](const mpz_class& value, const mpz_class& as_long_as) {
    const Buffer& bytes = numbers_.emplace_back(to_bytes(value, byte_length(as_long_as)));
    return BigNumber{bytes.data(), bytes.size()};
  };
  const mpz_class d = key.d % ((key.p - 1) * (key.q - 1));
  kernel_.reset(new_rsa_kernel(
      form, {keep(key.n, key.n), keep(key.e, key.e), keep(d, key.n), keep(key.p, key.p), keep(key.q, key.q),
             keep(key.dp, key.p), keep(key.dq, key.q), keep(key.q_inverse, key.p), crt}));
}

std::string lanes_name(Form form, int lanes) {
  return std::to_string(lanes) + (form == Form::ifma ? " AVX-512 IFMA lanes" : " plain C++ lanes (for tests)");
}

std::string describe(Form form, const CurveKernel& kernel) {
  const std::string limbs = std::to_string(kernel.limbs);
  if (kernel.lanes == 1) return "batches on " + limbs + " x 64 bits, " + kernel.reduction;
  return lanes_name(form, kernel.lanes) + ", " + limbs + " x 52 bits, " + kernel.reduction;
}

}  // namespace pkbench::batch
