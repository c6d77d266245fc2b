// Koblitz's encoding of a block m as a point: x = 256 m + j for the first j that is on the curve, and the even y.
#pragma once

#include "curve/curve.hpp"

namespace pkbench {

// The longest block whose every x is below p.
inline size_t packed_block_bytes(const Curve& curve) { return (curve.bits() - 9) / 8; }

void encode_block(const Curve& curve, Bytes block, MutableBytes point);

// Reads the block from the point's x coordinate alone.
void decode_block(Bytes x, MutableBytes block);

// The points of the 256 one-byte blocks, in order.
Buffer character_table(const Curve& curve);

}  // namespace pkbench
