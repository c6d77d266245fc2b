#pragma once

#include "cli/request.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench {

using Questions = std::vector<Input>;
using Indexes = std::vector<size_t>;

// Asks for a batch at once, so that its items share lanes and inversions as they do in a benchmark. If the
// implementation declines or refuses it, asks one by one: what it declines stays null, and what it refuses is false.
void ask_together(const Indexes& batch, Json& answers, const std::function<std::vector<Json>(const Indexes&)>& ask);

void answer_products(const Trial& trial, const Questions& questions, Json& answers);
void answer_rsa(const Trial& trial, const RsaKey& key, const Questions& questions, Json& answers);

}  // namespace pkbench
