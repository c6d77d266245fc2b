// Multiplication on Curve25519 by a library that has only RFC 7748's function: x alone, for clamped scalars.
#pragma once

#include <array>
#include <functional>

#include "schemes/multiply.hpp"

namespace pkbench::peers {

using X25519Bytes = std::array<uint8_t, 32>;  // Little-endian.
constexpr size_t x25519_batch = 8;

// Multiplies up to x25519_batch points, or the generator if `points` is null. Infinity is zero.
using X25519 =
    std::function<void(X25519Bytes* products, const X25519Bytes* scalars, const X25519Bytes* points, size_t count)>;

std::unique_ptr<MultiplyEngine> x25519_engine(const MultiplySetup& setup, EngineInfo info, X25519 function);

}  // namespace pkbench::peers
