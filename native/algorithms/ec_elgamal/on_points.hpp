#pragma once

#include "curve/curve.hpp"
#include "engine/engine.hpp"

namespace pkbench {

// No library has Koblitz's encoding, so a plug-in has `encrypt_points` and `decrypt_points`. This puts the textbook's
// encoding round them, with the table for characters, to give the `encrypt` and `decrypt` of our own engines:
//
//   encrypt: blocks, nonces -> kG and M + kB. On a toy curve the second point really can be infinity.
//   decrypt: those, which it checks to be on the curve -> blocks.
std::unique_ptr<Engine> with_koblitz_encoding(std::unique_ptr<Engine> on_points, const Curve& curve,
                                              size_t block_bytes);

}  // namespace pkbench
