// The list of implementations. To add one: write factories for the engines that it has (schemes/multiply.hpp,
// elgamal.hpp, rsa.hpp), add their sources to `core` in their folder's CMakeLists.txt, and add an entry below.
// The catalogue, the harness, the checks and `pkbench verify` pick it up from here. For example:
//
//   {.name = "libsecp256k1",
//    .help = "Bitcoin Core's library",
//    .unavailable = built_in ? "" : "libsecp256k1 was not found when this was built",
//    .multiply = {secp256k1_multiply,
//                 {{.when = {}, .require = {is("curve", {"secp256k1"})}, .reason = "libsecp256k1 has one curve"}},
//                 {{.when = {}, .factor = 900}}}}
#include "catalogue/implementations.hpp"

#include <algorithm>

#include "configurable/engines.hpp"
#include "portable/portable.hpp"

namespace pkbench {
namespace {

// The specialised engine, unless the case names one of the papers' options.
template <auto specialised, auto configurable, class Setup>
auto unless_configured(const Setup& setup) {
  return leaves_all_to_auto(setup.options.chosen) ? specialised(setup) : configurable(setup);
}

Implementation textbook() {
  return {.name = "textbook",
          .help = "The papers' way, on GMP",
          .configurable = true,
          .multiply = {.make = configurable_multiply, .costs = {{{}, 10000, 2}}},
          .elgamal = {.make = configurable_elgamal, .costs = {{{}, 30000, 2}}},
          .rsa = {.make = textbook_rsa, .costs = {{{}, 200, 2.4}}}};
}

Implementation portable() {
  return {.name = "portable",
          .help = "Our fixed-width code, without vector instructions",
          .configurable = true,
          .multiply = {.make = unless_configured<portable_multiply, configurable_multiply, MultiplySetup>,
                       .costs = {{{}, 2000, 2.4}}},
          .elgamal = {.make = unless_configured<portable_elgamal, configurable_elgamal, ElGamalSetup>,
                      .costs = {{{}, 3000, 2.4}}},
          .rsa = {.make = portable_rsa, .costs = {{{}, 100, 2.5}}}};
}

Implementation tuned() {
  Implementation tuned = portable();
  tuned.name = "tuned";
  tuned.help = "Our fastest code on this CPU";
  tuned.configurable = false;
  return tuned;
}

}  // namespace

const std::vector<Implementation>& implementations() {
  static const std::vector<Implementation> all = {tuned(), portable(), textbook()};
  return all;
}

const Implementation& implementation_of(const Case& chosen) {
  return *std::ranges::find(implementations(), chosen.text("implementation"), &Implementation::name);
}

}  // namespace pkbench
