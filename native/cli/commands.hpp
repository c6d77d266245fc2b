// The commands of docs/protocol.md.
#pragma once

#include "cli/request.hpp"

namespace pkbench {

inline constexpr int64_t kMaxRepetitions = 100'000'000;

void describe_command(const Input& request);
void key_command(const Input& request);
void answer_command(const Input& request);
// `run` is the only command that several ranks may serve.
void run_command(const Input& request, World& world, int64_t started_ns);

}  // namespace pkbench
