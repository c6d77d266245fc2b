// libFuzzer's entry points; see scripts/fuzz.sh.
#include <algorithm>
#include <cstdint>

#include "fuzz.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pkbench::is_answered({data, data + size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor, size_t donor_size,
                                            uint8_t* out, size_t max_size, unsigned seed) {
  std::mt19937 random(seed);
  const std::string text = pkbench::mutated({data, data + size}, {donor, donor + donor_size}, random);
  return std::copy_n(text.begin(), std::min(text.size(), max_size), out) - out;
}

// With this defined, libFuzzer takes turns between it and the crossover, instead of seldom choosing the latter.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned) {
  return LLVMFuzzerMutate(data, size, max_size);
}

// LLVM's OpenMP runtime never frees some of its own records.
extern "C" const char* __lsan_default_suppressions() { return "leak:__kmp_allocate\n"; }
