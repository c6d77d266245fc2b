// Our own implementations, with an offer for each algorithm that they have. Other libraries are plug-ins.
#include "batch/engines/engines.hpp"
#include "catalogue/implementation.hpp"
#include "papers/engines.hpp"

namespace pkbench {
namespace {

// The batch kernels without vectors, unless the case names one of the papers' options.
std::function<EngineFactory> on_words_unless_configured(batch::Factory* batch_engine, EngineFactory* papers_engine) {
  return [=](const EngineSetup& setup) {
    return leaves_all_to_auto(setup.chosen) ? batch_engine(setup, nullptr) : papers_engine(setup);
  };
}

std::function<EngineFactory> on_words(batch::Factory* batch_engine) {
  return [=](const EngineSetup& setup) { return batch_engine(setup, nullptr); };
}

std::function<EngineFactory> on_best_lanes(batch::Factory* batch_engine) {
  return [=](const EngineSetup& setup) { return batch_engine(setup, batch::best_lane_form()); };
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

// Offers the signatures and the key exchange. `share` is their time as a fraction of that without lanes.
void add_scheme_offers(Implementation& ours, std::function<EngineFactory> (*on_form)(batch::Factory*), double share) {
  ours.offers["ecdsa"] = {on_form(batch::make_ecdsa), with_batch_savings({{{}, 3000 * share, 1.9}}, {}, false)};
  ours.offers["ecdh"] = {on_form(batch::make_ecdh), with_batch_savings({{{}, 3000 * share, 1.9}}, {}, false)};
  ours.offers["rsa-pss"] = {on_form(batch::make_rsa_pss), {{{}, 45 * share, 2.8}}};
}

Implementation textbook() {
  return {.name = "textbook",
          .help = "The papers' way, on GMP",
          .takes_methods = true,
          .offers = {{"ec-multiply", {papers_multiply, {{{}, 10000, 2}}}},
                     {"ec-elgamal", {papers_elgamal, {{{}, 30000, 2}}}},
                     {"rsa", {textbook_rsa, {{{}, 200, 2.4}}}}}};
}

Implementation portable() {
  const Condition automatic = {is("method", {"auto"}), is("coordinates", {"auto"}), is("multiplier", {"auto"})};
  Implementation ours{
      .name = "portable", .help = "Our fixed-width code, without vector arithmetic", .takes_methods = true};
  ours.offers["ec-multiply"] = {on_words_unless_configured(batch::make_multiply, papers_multiply),
                                with_batch_savings({{{}, 2000, 2.4}, {automatic, 0.75, -0.5}}, automatic, true)};
  ours.offers["ec-elgamal"] = {on_words_unless_configured(batch::make_elgamal, papers_elgamal),
                               with_batch_savings({{{}, 3000, 2.4}, {automatic, 0.6, -0.5}}, automatic, false)};
  ours.offers["rsa"] = {on_words(batch::make_rsa), {{{}, 100, 2.3}}};
  add_scheme_offers(ours, on_words, 1);
  for (auto& [_, offer] : ours.offers) offer.same_as = batch::best_lane_form() ? "" : "tuned";
  return ours;
}

Implementation tuned() {
  const batch::Form* const lanes = batch::best_lane_form();
  const double share = !lanes ? 1 : lanes->name == "ifma" ? 0.15 : 0.6;  // Of the time without lanes.
  Implementation ours{.name = "tuned", .help = "Our fastest code on this CPU"};
  ours.offers["ec-multiply"] = {on_best_lanes(batch::make_multiply),
                                with_batch_savings({{{}, 1500 * share, 1.9}}, {}, true)};
  ours.offers["ec-elgamal"] = {on_best_lanes(batch::make_elgamal),
                               with_batch_savings({{{}, 1800 * share, 1.9}}, {}, false)};
  ours.offers["rsa"] = {on_best_lanes(batch::make_rsa), {{{}, 100 * share, 2.3}}};
  add_scheme_offers(ours, on_best_lanes, share);
  return ours;
}

}  // namespace

const std::vector<Implementation>& own_implementations() {
  static const std::vector<Implementation> all = {tuned(), portable(), textbook()};
  return all;
}

}  // namespace pkbench
