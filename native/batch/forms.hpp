// The forms that the kernels are compiled in, and which of them this CPU should run.
#pragma once

#include <memory>
#include <string>

#include "batch/curve/kernel.hpp"
#include "batch/rsa/kernel.hpp"
#include "curve/curve.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench::batch {

// The kernels, compiled for one instruction set.
struct Form {
  std::string name;   // Its value of PKBENCH_KERNEL.
  std::string lanes;  // What its lanes are called; empty if it takes one item at a time, on 64-bit words.
  // A pass through the lanes costs about what this many items do on words, however few lanes it fills.
  size_t fewest_items;
  size_t fewest_fixed_items;  // The same for a fixed base, where a short batch spends its time on inversions.
  int fewest_rsa_bits;        // Modulo a shorter number, words are faster than the one block that it half fills.
  bool runs_here;
  bool pays_here;  // It is faster than words on this CPU. If not, only PKBENCH_KERNEL chooses it.
  CurveKernel* (*new_curve)(const CurveConstants&);
  RsaKernel* (*new_rsa)(const RsaConstants&);
};

// The form of this name, or null if this build has none. runnable_form also gives null if this CPU cannot run it.
const Form* find_form(std::string_view name);
const Form* runnable_form(std::string_view name);

// The fastest form on words, and the fastest on lanes or else null. PKBENCH_KERNEL names the best that may be used.
const Form& best_word_form();
const Form* best_lane_form();

// A form's kernel for a curve. Both throw Unsupported for a curve outside the limits of CurveConstants. For a prime
// that the form lacks, the first gives null and the second throws.
std::unique_ptr<CurveKernel> make_curve_kernel_if_any(const Form& form, const Curve& curve);
std::unique_ptr<CurveKernel> make_curve_kernel(const Form& form, const Curve& curve);

// An RSA kernel, with the copy of the key that it refers to.
class KeyedRsaKernel {
 public:
  KeyedRsaKernel(const Form& form, const RsaKey& key, bool crt);
  // Both operations raise to this exponent. For `decrypt` it must be below the modulus.
  KeyedRsaKernel(const Form& form, const mpz_class& exponent, const mpz_class& modulus);
  const RsaKernel* operator->() const { return kernel_.get(); }
  const RsaKernel& operator*() const { return *kernel_; }

 private:
  BigNumber keep(const mpz_class& value, const mpz_class& as_long_as);

  std::vector<Buffer> numbers_;
  std::unique_ptr<RsaKernel> kernel_;
};

// The text of a result's `kernel` field.
std::string describe(const Form& form, const CurveKernel& kernel);
std::string describe(const Form& form, const RsaKernel& kernel);

}  // namespace pkbench::batch
