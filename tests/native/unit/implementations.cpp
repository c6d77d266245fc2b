// The list for these tests: the configurable engines under each of our names. The batch kernels and the peers have
// tests of their own, and would take minutes to compile with sanitisers.
#include "catalogue/implementations.hpp"

#include "papers/engines.hpp"

namespace pkbench {

const std::vector<Implementation>& implementations() {
  static const std::vector<Implementation> all = {
      {"tuned", "", "", false, {papers_multiply}, {papers_elgamal}, {portable_rsa}},
      {"textbook", "", "", true, {papers_multiply}, {papers_elgamal}, {textbook_rsa}},
      {"portable", "", "", true, {papers_multiply}, {papers_elgamal}, {portable_rsa}}};
  return all;
}

}  // namespace pkbench
