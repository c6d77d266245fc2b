#include "algorithms/rsa/workload.hpp"
#include "algorithms/shared/rsa_keys.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_rsa() {
  Algorithm algorithm{.title = "RSA",
                      .help = "Encrypts the message with e = 65537, and decrypts it.",
                      .family = "encryption",
                      .phases = {"encrypt", "decrypt"},
                      .keygen_when = Condition{between("key_bits", 128, 2048)},
                      .length_unit = "bytes"};
  add_modulus_axis(algorithm, 128, 8192, {512, 1024, 2048, 3072, 4096});
  add_length_and_worker_axes(algorithm, "Bytes to encrypt.", {64, 256, 1024, 4096});
  add_encoding_axis(algorithm, "OAEP blocks with SHA-256");
  algorithm.axes.push_back({.name = "crt",
                            .title = "CRT",
                            .help = "Whether decryption uses the Chinese remainder theorem.",
                            .default_value = true,
                            .choices = {{true, "Two half-size exponentiations"}, {false, "One full-size one"}}});
  add_split_axes(algorithm, {{.choice = {"crt", "The two halves of each decryption; encryption stays serial"},
                              .min_threads = 2,
                              .max_threads = 2,
                              .needs = {is("crt", {true})},
                              .reason = "needs crt to be true"},
                             {.choice = {"exponent", "Each thread raises the base to its share of the exponent"},
                              .min_threads = 1,
                              .max_threads = kMaxThreads,
                              .needs = {},
                              .reason = ""}});
  algorithm.rules.push_back(
      {{is("encoding", {"block"})}, {between("key_bits", 536, 8192)}, "OAEP with SHA-256 needs a key of 536 bits"});
  algorithm.costs.push_back({{is("encoding", {"block"})}, 0.07, -1.2});
  algorithm.costs.push_back({{is("crt", {false})}, 3});
  algorithm.key_is_numbers = true;
  algorithm.required_operations = {"encrypt", "decrypt"};
  algorithm.keygen_operation = "keygen";
  std::vector<Value> round_sizes;
  for (int64_t bits = 512; bits <= 8192; bits += 256) round_sizes.push_back(bits);
  algorithm.keygen_rules = {
      {{}, {is("key_bits", round_sizes)}, "Libraries make keys of 512 bits and up, in steps of 256"}};
  algorithm.library_costs = {{{}, 400, 1.8}};
  return algorithm;
}

}  // namespace

Benchmark rsa_benchmark() { return {"rsa", declare_rsa, seeded_rsa_key, rsa_workload}; }

}  // namespace pkbench
