#include "harness/digest.hpp"

#include "support/hash.hpp"

namespace pkbench {

Buffer digest_of(const Phase& phase, Bytes output) {
  Hash sha256("SHA256");
  for (size_t i = 0; i < output.size() / phase.kernel.output_bytes; ++i) {
    const Buffer item = phase.present(i, slice(output, phase.kernel.output_bytes, i));
    sha256.update(Bytes(item).first(std::min(item.size(), phase.digested_bytes)));
  }
  Buffer digest(sha256.size());
  sha256.finish(digest);
  return digest;
}

}  // namespace pkbench
