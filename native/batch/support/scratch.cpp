#include "batch/support/scratch.hpp"

#include <memory>
#include <vector>

namespace pkbench::batch {
namespace {

struct alignas(64) CacheLine {
  std::byte bytes[64];
};

struct Block {
  std::unique_ptr<CacheLine[]> lines;
  std::size_t count = 0;
};

thread_local std::vector<Block> blocks;
thread_local std::size_t borrowed = 0;

}  // namespace

void* borrow_block(std::size_t bytes) {
  if (borrowed == blocks.size()) blocks.emplace_back();
  Block& block = blocks[borrowed];
  const std::size_t count = (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
  if (block.count < count) block = {std::make_unique_for_overwrite<CacheLine[]>(count), count};
  ++borrowed;
  return block.lines.get();
}

void return_block() { --borrowed; }

}  // namespace pkbench::batch
