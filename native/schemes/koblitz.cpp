#include "schemes/koblitz.hpp"

#include <algorithm>
#include <stdexcept>

#include "field/square_root.hpp"

namespace pkbench {

void encode_block(const Curve& curve, Bytes block, MutableBytes point) {
  mpz_class x = to_integer(block) << 8;
  for (int j = 0; j < 256; ++j, ++x) {
    const auto y = even_square_root(curve.y_squared(x), curve.p);
    if (!y) continue;
    write_integer(x, point.first(point.size() / 2));
    write_integer(*y, point.last(point.size() / 2));
    return;
  }
  throw std::runtime_error("no point encodes this block");  // One block in 2^256.
}

void decode_block(Bytes x, MutableBytes block) {
  std::ranges::copy(x.last(block.size() + 1).first(block.size()), block.begin());
}

Buffer character_table(const Curve& curve) {
  Buffer table(256 * curve.point_bytes());
  for (size_t i = 0; i < 256; ++i) {
    const uint8_t character = i;
    encode_block(curve, {&character, 1}, slice(table, curve.point_bytes(), i));
  }
  return table;
}

}  // namespace pkbench
