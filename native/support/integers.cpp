#include "support/integers.hpp"

#include <algorithm>
#include <stdexcept>

namespace pkbench {

mpz_class to_integer(Bytes bytes) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), bytes.size(), 1, 1, 1, 0, bytes.data());
  return value;
}

void write_integer(const mpz_class& value, MutableBytes out) {
  const size_t length = byte_length(value);
  if (length > out.size()) throw std::length_error("an integer is too long for its place");
  std::ranges::fill(out.first(out.size() - length), 0);
  if (length > 0) mpz_export(out.last(length).data(), nullptr, 1, 1, 1, 0, value.get_mpz_t());
}

Buffer to_bytes(const mpz_class& value, size_t size) {
  Buffer bytes(size);
  write_integer(value, bytes);
  return bytes;
}

mpz_class mod(const mpz_class& value, const mpz_class& modulus) {
  mpz_class result;
  mpz_mod(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

mpz_class power_mod(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class result;
  mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

mpz_class inverse_mod(const mpz_class& value, const mpz_class& modulus) {
  mpz_class result;
  if (!mpz_invert(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t())) result = 0;
  return result;
}

}  // namespace pkbench
