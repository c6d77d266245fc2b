// Our own fixed-width fields, behind the interface that the papers' methods use.
#pragma once

#include "field/field.hpp"
#include "parallel/team.hpp"

namespace pkbench {

std::unique_ptr<AnyField> montgomery_field(const mpz_class& p);
std::unique_ptr<AnyField> schoolbook_field(const mpz_class& p);
// Given a team of two or three, every multiplication runs on it, and only one thread may use the field.
std::unique_ptr<AnyField> karatsuba_field(const mpz_class& p, Team* team = nullptr);

}  // namespace pkbench
