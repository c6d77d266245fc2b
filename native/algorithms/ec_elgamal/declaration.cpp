#include "algorithms/ec_elgamal/workload.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ec_elgamal() {
  Algorithm algorithm{.title = "EC ElGamal",
                      .help = "Encodes the message as points, encrypts each with a fresh nonce, and decrypts them.",
                      .family = "encryption",
                      .phases = {"encrypt", "decrypt"},
                      .keygen_when = Condition{},
                      .length_unit = "bytes"};
  add_curve_axis(algorithm);
  add_length_and_worker_axes(algorithm, "Bytes to encrypt.", {256, 1024, 4096, 16384});
  add_encoding_axis(algorithm, "As many bytes per point as fit");
  algorithm.axes.push_back(
      {.name = "cipher",
       .title = "Cipher",
       .help = "What masks each point of the message.",
       .default_value = "elgamal",
       .choices = {{"elgamal", "A fresh nonce for each point"},
                   {.value = "shared-point",
                    .help = "One shared point for the whole message, as in Al-Khatib and Saif",
                    .warning = "Insecure: every character gets the same mask, so this is a substitution cipher"}},
       .changes_output = true,
       .implies = "portable"});
  add_ec_method_axes(algorithm);
  algorithm.costs.push_back({{is("encoding", {"block"})}, 0.04, -1});
  algorithm.costs.push_back({{is("cipher", {"shared-point"})}, 0.01, -1});
  algorithm.key_is_numbers = true;
  algorithm.required_operations = {"public_key", "encrypt_points", "decrypt_points"};
  algorithm.library_costs = {{{}, 27000, 1.3}, {{is("curve", {"P-256"})}, 0.05}, {{is("curve", {"secp256k1"})}, 0.25}};
  return algorithm;
}

}  // namespace

Benchmark ec_elgamal_benchmark() { return {"ec-elgamal", declare_ec_elgamal, seeded_elgamal_key, elgamal_workload}; }

}  // namespace pkbench
