// Runs each operation on a long batch, in the form that the argument names, for benchmarks/instructions.py. It prints
// the operation's name, its items and the plain form's count of vpmadd52. Under callgrind, each gets its own profile.
#include <valgrind/callgrind.h>

#include <cstdio>

#include "batch/forms.hpp"
#include "batch/vector/plain.hpp"

namespace pkbench::batch {
namespace {

void count(const std::string& name, size_t items, auto operation) {
  plain_multiply_adds = 0;
  CALLGRIND_ZERO_STATS;
  operation();
  CALLGRIND_DUMP_STATS;
  std::printf("%s,%zu,%lu\n", name.c_str(), items, plain_multiply_adds);
}

void count_curves(const Form& form) {
  for (const char* name : {"P-256", "secp256k1", "Curve25519", "P-384", "P-521"}) {
    const Curve& curve = curve_named(name);
    const auto kernel = make_curve_kernel(form, curve);
    const Buffer g = curve.generator(), k = to_bytes(curve.n - 1, curve.scalar_bytes());
    const std::unique_ptr<FixedBase> table(kernel->tabulate(g.data()));
    const Scalars scalars{{k.data()}, k.size()};
    Buffer out(g.size());
    count(curve.name + " variable base", max_batch,
          [&] { return kernel->multiply({out.data()}, scalars, {g.data()}, {}, max_batch); });
    count(curve.name + " fixed base", max_batch, [&] { table->multiply({out.data()}, scalars, {}, max_batch); });
  }
}

void count_rsa(const Form& form) {
  for (size_t bits : {1024, 2048, 3072, 4096}) {
    const RsaKey key = generate_rsa_key(bits, 1);
    const KeyedRsaKernel kernel(form, key, true);
    const std::string name = "RSA-" + std::to_string(bits);
    Buffer items(8 * key.bytes());
    count(name + " private", 8, [&] { kernel->decrypt(items.data(), items.data(), 8); });
    count(name + " public", 8, [&] { kernel->encrypt(items.data(), items.data(), 8); });
  }
}

}  // namespace
}  // namespace pkbench::batch

int main(int argc, char** argv) {
  const pkbench::batch::Form* const form = argc == 2 ? pkbench::batch::runnable_form(argv[1]) : nullptr;
  if (!form) return std::fputs("usage: count-instructions FORM, which this CPU must run\n", stderr), 2;
  pkbench::batch::count_curves(*form);
  pkbench::batch::count_rsa(*form);
}
