#pragma once

#include "parallel/world.hpp"

namespace pkbench {

inline constexpr size_t kMaxRequestBytes = 16 << 20;

// Runs the command that a request names, and writes its events. Every rank calls it, with the same text.
void serve(const std::string& text, World& world, int64_t started_ns);

}  // namespace pkbench
