// Prints how many vpmadd52 instructions the lane kernels spend on eight items of a long batch, as a Markdown table.
// The plain form does the counting, so this runs on any CPU.
#include <cstdio>

#include "batch/forms.hpp"
#include "batch/vector/plain.hpp"

namespace pkbench::batch {
namespace {

template <class Operation>
unsigned long per_eight_items(size_t count, Operation operation) {
  plain_multiply_adds = 0;
  operation();
  return plain_multiply_adds * 8 / count;
}

void print_curves() {
  std::puts("| Curve | Variable base | Fixed base |\n| --- | --- | --- |");
  for (const char* name : {"P-256", "secp256k1", "Curve25519", "P-384", "P-521"}) {
    const Curve& curve = curve_named(name);
    const auto kernel = make_curve_kernel(*runnable_form("plain"), curve);
    const Buffer g = curve.generator(), k = to_bytes(curve.n - 1, curve.scalar_bytes());
    const std::unique_ptr<FixedBase> table(kernel->tabulate(g.data()));
    Buffer out(g.size());
    const auto variable = [&] {
      return kernel->multiply({out.data()}, {{k.data()}, k.size()}, {g.data()}, {}, max_batch);
    };
    const auto fixed = [&] { table->multiply({out.data()}, {{k.data()}, k.size()}, {}, max_batch); };
    std::printf("| %s | %lu | %lu |\n", name, per_eight_items(max_batch, variable), per_eight_items(max_batch, fixed));
  }
}

void print_rsa() {
  std::puts("\n| RSA | Private, with CRT | Public |\n| --- | --- | --- |");
  for (size_t bits : {1024, 2048, 3072, 4096}) {
    const RsaKey key = generate_rsa_key(bits, 1);
    const KeyedRsaKernel kernel(*runnable_form("plain"), key, true);
    Buffer items(8 * key.bytes());
    std::printf("| %zu | %lu | %lu |\n", bits,
                per_eight_items(8, [&] { kernel->decrypt(items.data(), items.data(), 8); }),
                per_eight_items(8, [&] { kernel->encrypt(items.data(), items.data(), 8); }));
  }
}

}  // namespace
}  // namespace pkbench::batch

int main() {
  pkbench::batch::print_curves();
  pkbench::batch::print_rsa();
}
