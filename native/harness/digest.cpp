#include "harness/digest.hpp"

#include "support/hash.hpp"

namespace pkbench {

Buffer digest_of(const Phase& phase, const Batch& batch, size_t item_bytes) {
  Hash sha256("SHA256");
  for (size_t i = 0; i < batch.count; ++i) {
    const Buffer item = phase.present(i, batch.outputs_of(i));
    sha256.update(Bytes(item).first(std::min(item.size(), item_bytes)));
  }
  Buffer digest(sha256.size());
  sha256.finish(digest);
  return digest;
}

}  // namespace pkbench
