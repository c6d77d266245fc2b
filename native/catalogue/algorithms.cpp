#include "catalogue/algorithms.hpp"

#include "catalogue/axes.hpp"
#include "catalogue/implementations.hpp"

namespace pkbench {
namespace {

// Puts the `implementation` axis first, and adds each offer's rules and costs. Call it after the other axes.
template <class Factory>
void add_implementation_axis(Algorithm& algorithm, Offer<Factory> Implementation::* member) {
  Axis axis{.name = "implementation",
            .title = "Implementation",
            .help = "Whose code does the arithmetic.",
            .default_value = "tuned"};
  std::vector<Value> self_choosing;
  for (const Implementation& implementation : implementations()) {
    const Offer<Factory>& offer = implementation.*member;
    std::string unavailable = implementation.unavailable;
    if (unavailable.empty() && !offer.make) unavailable = implementation.name + " has no " + algorithm.title;
    axis.choices.push_back({.value = implementation.name, .help = implementation.help, .unavailable = unavailable});
    if (!implementation.configurable) self_choosing.push_back(implementation.name);

    const auto confined = [&](auto entry) {
      entry.when.push_back(is("implementation", {implementation.name}));
      return entry;
    };
    for (const Rule& rule : offer.rules) algorithm.rules.push_back(confined(rule));
    for (const Cost& cost : offer.costs) algorithm.costs.push_back(confined(cost));
  }

  std::vector<Rule> defaults_only;
  for (const Axis& option : algorithm.axes) {
    if (option.implies.empty()) continue;
    defaults_only.push_back({{is("implementation", self_choosing)},
                             {is(option.name, {option.default_value})},
                             "Only textbook and portable take the option " + option.name});
  }
  algorithm.rules.insert(algorithm.rules.begin(), defaults_only.begin(), defaults_only.end());
  algorithm.axes.insert(algorithm.axes.begin(), axis);
}

void add_operation_axis(Algorithm& algorithm) {
  algorithm.axes.push_back({.name = "operation",
                            .title = "Operation",
                            .help = "Times one of the steps of a scalar multiplication instead of the whole.",
                            .default_value = "multiply",
                            .choices = {{"multiply", "A whole scalar multiplication"},
                                        {"point-double", "One doubling"},
                                        {"point-add", "One addition of two points that are not affine"},
                                        {"field-multiply", "One multiplication modulo p"},
                                        {"field-add", "One addition modulo p"},
                                        {"field-invert", "One inversion modulo p"}},
                            .changes_output = true,
                            .implies = "portable"});
  algorithm.rules.push_back(
      {{is("operation", {"point-double", "point-add", "field-multiply", "field-add", "field-invert"})},
       {is("method", {"auto"}), is("base", {"variable"}), is("scalars", {"random"})},
       "A single operation has no method, base or scalars"});
  algorithm.rules.push_back({{is("operation", {"field-multiply", "field-add", "field-invert"})},
                             {is("coordinates", {"auto"})},
                             "A field operation has no coordinates"});
  algorithm.rules.push_back({{is("operation", {"field-add", "field-invert"})},
                             {is("split", {"message"})},
                             "A field addition or inversion has nothing to split"});
  algorithm.costs.push_back({{is("operation", {"point-double", "point-add", "field-invert"})}, 0.01, -1});
  algorithm.costs.push_back({{is("operation", {"field-multiply", "field-add"})}, 0.001, -1});
}

}  // namespace

Algorithm ec_elgamal_algorithm() {
  Algorithm algorithm{.name = "ec-elgamal",
                      .title = "EC ElGamal",
                      .help = "Encodes the message as points, encrypts each with a fresh nonce, and decrypts them.",
                      .phases = {"encrypt", "decrypt"},
                      .keygen_when = Condition{},
                      .length_unit = "bytes",
                      .axes = {}};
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
  add_implementation_axis(algorithm, &Implementation::elgamal);
  return algorithm;
}

Algorithm rsa_algorithm() {
  Algorithm algorithm{.name = "rsa",
                      .title = "RSA",
                      .help = "Encrypts the message with e = 65537, and decrypts it.",
                      .phases = {"encrypt", "decrypt"},
                      .keygen_when = Condition{between("key_bits", 128, 2048)},
                      .length_unit = "bytes",
                      .axes = {{.name = "key_bits",
                                .title = "Key size",
                                .help = "Bits in the modulus.",
                                .default_value = 2048,
                                .min = 128,
                                .max = 8192,
                                .suggested = {512, 1024, 2048, 3072, 4096},
                                .changes_output = true}}};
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
  add_implementation_axis(algorithm, &Implementation::rsa);
  return algorithm;
}

Algorithm ec_multiply_algorithm() {
  Algorithm algorithm{.name = "ec-multiply",
                      .title = "EC scalar multiplication",
                      .help = "Multiplies points by scalars: the step that takes nearly all of EC cryptography's time.",
                      .phases = {"multiply"},
                      .keygen_when = std::nullopt,
                      .length_unit = "multiplications",
                      .axes = {}};
  add_curve_axis(algorithm);
  add_length_and_worker_axes(algorithm, "Multiplications, or single operations.", {64, 256, 1024, 4096});
  algorithm.axes.push_back({.name = "base",
                            .title = "Base",
                            .help = "Which points are multiplied.",
                            .default_value = "variable",
                            .choices = {{"variable", "A different point each time"},
                                        {"fixed", "The generator, for which the method auto may keep a table"}},
                            .changes_output = true});
  algorithm.axes.push_back({.name = "scalars",
                            .title = "Scalars",
                            .help = "What they are multiplied by.",
                            .default_value = "random",
                            .choices = {{"random", "Uniform below the order: half of the MOF digits are zero"},
                                        {"alternating", "1010...: no MOF digit is zero"}},
                            .changes_output = true});
  add_ec_method_axes(algorithm);
  add_operation_axis(algorithm);
  add_implementation_axis(algorithm, &Implementation::multiply);
  return algorithm;
}

}  // namespace pkbench
