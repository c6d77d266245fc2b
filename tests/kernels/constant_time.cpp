// Run under valgrind's memcheck. Secrets are marked as uninitialised, so memcheck reports every branch and every
// address that depends on one. With the argument "branch" or "address" it leaks on purpose, to show that it would.
#include <valgrind/memcheck.h>

#include <cstdio>

#include "batch/ecdsa_scalars.hpp"
#include "batch/forms.hpp"

namespace pkbench::batch {
namespace {

void make_secret(const uint8_t* bytes, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(bytes, size); }

// If the marks did not reach the output, memcheck would not have been following the secret.
void require_secret(const Buffer& output) {
  Buffer undefined(output.size());
  if (VALGRIND_GET_VBITS(output.data(), undefined.data(), output.size()) == 1 && undefined.back() != 0) return;
  std::fputs("an output is not marked secret; is this running under memcheck?\n", stderr);
  std::exit(3);
}

Buffer run_curve(const Form& form, const Curve& curve, size_t scalar_bytes, size_t count = 2) {
  const size_t point = curve.point_bytes();
  const Buffer generator = curve.generator();
  Buffer bytes(count * scalar_bytes, 0x5a), variable(count * point), fixed(count * point);
  make_secret(bytes.data(), bytes.size());
  const Scalars scalars{{bytes.data(), scalar_bytes}, scalar_bytes};
  const auto kernel = make_curve_kernel(form, curve);
  if (!kernel->multiply({variable.data(), point}, scalars, {generator.data()}, {generator.data()}, count)) std::abort();
  const std::unique_ptr<FixedBase> table(kernel->tabulate(generator.data()));
  table->multiply({fixed.data(), point}, scalars, {generator.data()}, count);
  require_secret(variable);
  if (curve.is_montgomery()) {
    Buffer x = to_bytes(curve.gx, curve.field_bytes());
    kernel->multiply_x({x.data()}, scalars, 1);
    require_secret(x);
  }
  require_secret(fixed);
  return fixed;
}

// Only the exponents are marked while decrypting, so it is their marks that must reach the output.
void run_rsa(RsaKernel* (*new_kernel)(const RsaConstants&), int p_bits, int q_bits, bool crt) {
  const mpz_class p = (mpz_class(1) << p_bits) - 1, q = (mpz_class(1) << q_bits) - 1, e = 65537;
  const RsaKey key(p * q, e, inverse_mod(e, (p - 1) * (q - 1)), p, q);
  std::vector<Buffer> kept;
  const auto keep = [&](const mpz_class& value, const mpz_class& as_long_as) {
    kept.push_back(to_bytes(value, byte_length(as_long_as)));
    return BigNumber{kept.back().data(), kept.back().size()};
  };
  const RsaConstants constants{keep(key.n, key.n), keep(e, e),      keep(key.d, key.n),     keep(p, p), keep(q, q),
                               keep(key.dp, p),    keep(key.dq, q), keep(key.q_inverse, p), crt};
  for (BigNumber exponent : {constants.d, constants.dp, constants.dq}) make_secret(exponent.bytes, exponent.size);
  const std::unique_ptr<RsaKernel> kernel(new_kernel(constants));
  Buffer ciphertext = to_bytes(key.n / 3, key.bytes()), message(key.bytes());
  kernel->decrypt(message.data(), ciphertext.data(), 1);
  require_secret(message);
  kernel->encrypt(ciphertext.data(), message.data(), 1);
  require_secret(ciphertext);
}

void run_ecdsa_scalars(const Curve& curve) {
  Number n{}, secrets[3] = {{{3}}, {{5}}, {{7}}}, z[2] = {{{11}}, {{13}}}, s[2];
  mpz_export(n.word, nullptr, -1, sizeof(Word), 0, 0, curve.n.get_mpz_t());
  make_secret(reinterpret_cast<uint8_t*>(secrets), sizeof secrets);
  make_ecdsa_scalars(n)->sign(s, z, z, secrets, secrets[2], 2);
  Buffer bytes(curve.scalar_bytes());
  write_words(bytes.data(), bytes.size(), s[1].word);
  require_secret(bytes);
}

int leak(std::string_view how) {
  const Buffer product = run_curve(*runnable_form("plain"), curve_named("toy-32"), 4);
  static volatile uint8_t table[256];
  if (how == "address") table[0] = table[product[0]];
  if (how == "branch" && product[0] < 128) table[0] = 1;
  return 0;
}

int run_all(bool with_adx) {
  const auto run_curves = [](const Form& form, std::initializer_list<const char*> names) {
    for (const char* name : names) run_curve(form, curve_named(name), curve_named(name).scalar_bytes());
  };
  // Every compiled field on words. The plain form is slow under memcheck, so it takes each reduction and method once.
  run_curves(*runnable_form("words"),
             {"toy-64", "secp128r1", "P-192", "Curve25519", "P-384", "brainpoolP512r1", "P-521"});
  run_curves(*runnable_form("plain"), {"toy-64", "Curve25519", "P-256", "secp256k1", "P-384"});
  // Valgrind runs ADX, but its CPUID denies it.
  if (with_adx) run_curves(*find_form("adx"), {"Curve25519", "P-256", "secp256k1"});
  run_curve(*runnable_form("words"), curve_named("secp128r1"), 50);
  // A full batch keeps its running multiples affine.
  run_curve(*runnable_form("words"), curve_named("toy-64"), 8, max_batch);
  for (const char* name : {"P-256", "P-521"}) run_ecdsa_scalars(curve_named(name));
  if (const Form* const avx2 = runnable_form("avx2")) {
    run_curves(*avx2, {"Curve25519", "P-256", "secp256k1", "P-384", "P-521"});
    for (const char* name : {"P-256", "secp256k1"}) run_curve(*avx2, curve_named(name), 32, max_batch);
    run_rsa(avx2->new_rsa, 1279, 607, true);
    run_rsa(avx2->new_rsa, 107, 127, false);
  }
  if (with_adx) run_rsa(find_form("adx")->new_rsa, 1279, 607, true);
  for (auto new_kernel : {new_plain_rsa, new_word_rsa}) {
    run_rsa(new_kernel, 521, 127, true);
    run_rsa(new_kernel, 107, 127, false);
  }
  return 0;
}

}  // namespace
}  // namespace pkbench::batch

// Valgrind runs ADX instructions but does not admit to having them, so "adx" says that the CPU does.
int main(int argc, char** argv) {
  const std::string_view argument = argc > 1 ? argv[1] : "";
  if (argument == "branch" || argument == "address") return pkbench::batch::leak(argument);
  return pkbench::batch::run_all(argument == "adx");
}
