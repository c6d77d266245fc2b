#include "batch/self_test.hpp"

#include <algorithm>
#include <stdexcept>

namespace pkbench::batch {
namespace {

void require(bool right, const std::string& what) {
  if (right) return;
  throw std::runtime_error("the vector kernel for " + what + " failed its self-test; PKBENCH_KERNEL=adx avoids it");
}

}  // namespace

void check_curve_kernel(const CurveKernel& kernel, const CurveKernel& word_kernel, const Curve& curve) {
  constexpr size_t distinct = 3;  // Odd, so that lanes a power of two apart differ.
  const size_t count = kernel.lanes + distinct, size = curve.scalar_bytes(), point = curve.point_bytes();
  const Buffer generator = curve.generator();
  const mpz_class values[distinct] = {curve.n - 1, curve.gy % curve.n, curve.gy * curve.gy % curve.n};
  Buffer bytes(count * size), expected(count * point), variable(expected.size()), fixed(expected.size());
  for (size_t i = 0; i < count; ++i) write_integer(values[i % distinct], slice(bytes, size, i));
  const Scalars scalars{{bytes.data(), size}, size};

  bool accepted = word_kernel.multiply({expected.data(), point}, scalars, {generator.data()}, {}, distinct);
  std::ranges::copy(curve.point(curve.gx, curve.p - curve.gy), expected.begin());
  for (size_t i = distinct * point; i < expected.size(); ++i) expected[i] = expected[i - distinct * point];

  accepted &= kernel.multiply({variable.data(), point}, scalars, {generator.data()}, {}, count);
  std::unique_ptr<FixedBase>(kernel.tabulate(generator.data()))->multiply({fixed.data(), point}, scalars, {}, count);
  require(accepted && variable == expected && fixed == expected, curve.name);
}

void check_rsa_kernel(const Form& form) {
  // Two Mersenne primes, long enough for products of several blocks.
  const mpz_class p = (mpz_class(1) << 607) - 1, q = (mpz_class(1) << 521) - 1, e = 65537;
  const RsaKey key(p * q, e, inverse_mod(e, (p - 1) * (q - 1)), p, q);
  const KeyedRsaKernel kernel(form, key, true);
  const size_t count = kernel->lanes, size = key.bytes();
  Buffer messages(count * size), expected(messages.size()), encrypted(messages.size()), decrypted(messages.size());
  mpz_class value = key.n / 3;
  for (size_t i = 0; i < count; ++i) {
    write_integer(value, slice(messages, size, i));
    value = power_mod(value, e, key.n);
    write_integer(value, slice(expected, size, i));
  }
  kernel->encrypt(encrypted.data(), messages.data(), count);
  kernel->decrypt(decrypted.data(), expected.data(), count);
  require(encrypted == expected && decrypted == messages, "RSA");
}

}  // namespace pkbench::batch
