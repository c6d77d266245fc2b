// The forms that the kernels are compiled in, and which of them this CPU should run.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "curve/curve.hpp"
#include "batch/curve/kernel.hpp"
#include "batch/rsa/kernel.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench::batch {

enum class Form {
  words,  // One item at a time on 64-bit words, on any CPU.
  adx,    // The same with mulx and ADX where there is code for the prime, and as `words` elsewhere.
  ifma,   // AVX-512 IFMA lanes.
  plain,  // The lane code in plain C++. Slow; for tests.
};

bool cpu_runs(Form form);

// PKBENCH_KERNEL, meant for tests, changes these: `plain` stands in for IFMA, `adx` does without lanes, and `words`
// does without ADX too.
Form best_word_form();
std::optional<Form> best_lane_form();

// Throws Unsupported for a curve outside the limits of CurveConstants.
std::unique_ptr<CurveKernel> make_curve_kernel(Form form, const Curve& curve);

// An RSA kernel, with the copy of the key that it refers to.
class KeyedRsaKernel {
 public:
  KeyedRsaKernel(Form form, const RsaKey& key, bool crt);
  const RsaKernel* operator->() const { return kernel_.get(); }

 private:
  std::vector<Buffer> numbers_;
  std::unique_ptr<RsaKernel> kernel_;
};

// For a result's `kernel` field.
std::string describe(Form form, const CurveKernel& kernel);
std::string lanes_name(Form form, int lanes);

}  // namespace pkbench::batch
