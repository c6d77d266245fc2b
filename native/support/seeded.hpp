#pragma once

#include <string_view>

#include "support/hash.hpp"
#include "support/integers.hpp"

namespace pkbench {

// Values that depend only on a seed, a label and an index: SHAKE-256 of the text "label:seed:index".
class Seeded {
 public:
  explicit Seeded(uint64_t seed) : seed_(seed) {}

  void fill(std::string_view label, uint64_t index, MutableBytes out);
  // The low `bits` bits of the fewest bytes that hold them.
  mpz_class bits(std::string_view label, uint64_t index, size_t bits);
  // A number in [1, bound), from 64 bits more than the bound has.
  mpz_class positive_below(std::string_view label, uint64_t index, const mpz_class& bound);

 private:
  uint64_t seed_;
  Hash shake_{"SHAKE256"};
};

}  // namespace pkbench
