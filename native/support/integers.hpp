// Non-negative GMP integers to and from big-endian bytes.
#pragma once

#include <gmpxx.h>

#include "support/bytes.hpp"

namespace pkbench {

inline size_t bit_length(const mpz_class& value) { return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2); }
inline size_t byte_length(const mpz_class& value) { return (bit_length(value) + 7) / 8; }

mpz_class to_integer(Bytes bytes);

// Writes a value with leading zeros; throws if the value does not fit.
void write_integer(const mpz_class& value, MutableBytes out);
Buffer to_bytes(const mpz_class& value, size_t size);
inline Buffer shortest_bytes(const mpz_class& value) { return to_bytes(value, byte_length(value)); }

// Results are in [0, modulus), whatever the sign of the argument. What has no inverse gives 0.
mpz_class mod(const mpz_class& value, const mpz_class& modulus);
mpz_class power_mod(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus);
mpz_class inverse_mod(const mpz_class& value, const mpz_class& modulus);

}  // namespace pkbench
