// Byte strings, and arrays of fixed-size items laid out in them back to back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace pkbench {

using Buffer = std::vector<uint8_t>;
using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

inline Buffer to_bytes(std::string_view text) { return {text.begin(), text.end()}; }
inline void append(Buffer& buffer, Bytes bytes) { buffer.insert(buffer.end(), bytes.begin(), bytes.end()); }

// `count` items of `size` bytes each, from item `first` on.
template <class Array>
auto slice(Array&& array, size_t size, size_t first, size_t count = 1) {
  return std::span(array).subspan(first * size, count * size);
}

}  // namespace pkbench
