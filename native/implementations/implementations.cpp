// The list of implementations. To add one: write factories for the engines that it has (schemes/multiply.hpp,
// elgamal.hpp, rsa.hpp), add their sources to `core` in their folder's CMakeLists.txt, and add an entry below, or for
// another library in peers/peers.cpp. The catalogue, the harness, the checks and `pkbench verify` pick it up from here.
#include "catalogue/implementations.hpp"

#include "batch/engines.hpp"
#include "batch/forms.hpp"
#include "papers/engines.hpp"
#include "peers/peers.hpp"

namespace pkbench {
namespace {

// The batch kernels without vectors, unless the case names one of the papers' options.
template <auto batch_engine, auto papers_engine, class Setup>
auto unless_configured(const Setup& setup) {
  return leaves_all_to_auto(setup.options.chosen) ? batch_engine(setup, batch::Vectors::never) : papers_engine(setup);
}

template <auto batch_engine, class Setup>
auto with_vectors(const Setup& setup) {
  return batch_engine(setup, batch::Vectors::if_present);
}

// What the batch kernels change in the cost of a variable-base product, where `batch` holds.
std::vector<Cost> with_batch_savings(std::vector<Cost> costs, const Condition& batch, bool has_base_axis) {
  const auto add = [&](const Test& test, double factor) {
    costs.push_back({batch, factor});
    costs.back().when.push_back(test);
  };
  add(is("curve", {"Curve25519", "P-256", "secp256k1"}), 0.4);
  if (has_base_axis) add(is("base", {"fixed"}), 0.12);
  return costs;
}

Implementation textbook() {
  return {.name = "textbook",
          .help = "The papers' way, on GMP",
          .configurable = true,
          .multiply = {.make = papers_multiply, .costs = {{{}, 10000, 2}}},
          .elgamal = {.make = papers_elgamal, .costs = {{{}, 30000, 2}}},
          .rsa = {.make = textbook_rsa, .costs = {{{}, 200, 2.4}}}};
}

Implementation portable() {
  const Condition automatic = {is("method", {"auto"}), is("coordinates", {"auto"}), is("multiplier", {"auto"})};
  return {.name = "portable",
          .help = "Our fixed-width code, without vector arithmetic",
          .configurable = true,
          .multiply = {.make = unless_configured<batch::make_multiply, papers_multiply, MultiplySetup>,
                       .costs = with_batch_savings({{{}, 2000, 2.4}, {automatic, 0.75, -0.5}}, automatic, true)},
          .elgamal = {.make = unless_configured<batch::make_elgamal, papers_elgamal, ElGamalSetup>,
                      .costs = with_batch_savings({{{}, 3000, 2.4}, {automatic, 0.6, -0.5}}, automatic, false)},
          .rsa = {.make = portable_rsa, .costs = {{{}, 100, 2.3}}}};
}

Implementation tuned() {
  const double share = batch::runnable_form("ifma") ? 0.15 : 1;  // Of the time without lanes; from instruction counts.
  return {.name = "tuned",
          .help = "Our fastest code on this CPU",
          .multiply = {.make = with_vectors<batch::make_multiply>,
                       .costs = with_batch_savings({{{}, 1500 * share, 1.9}}, {}, true)},
          .elgamal = {.make = with_vectors<batch::make_elgamal>,
                      .costs = with_batch_savings({{{}, 1800 * share, 1.9}}, {}, false)},
          .rsa = {.make = batch::make_rsa, .costs = {{{}, 100 * share, 2.3}}}};
}

}  // namespace

const std::vector<Implementation>& implementations() {
  static const std::vector<Implementation> all = [] {
    std::vector<Implementation> list = peers::all();
    list.insert(list.begin(), {tuned(), portable(), textbook()});
    return list;
  }();
  return all;
}

}  // namespace pkbench
