#include "algorithms/ec_multiply/workload.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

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

Algorithm declare_ec_multiply() {
  Algorithm algorithm{.title = "EC scalar multiplication",
                      .help = "Multiplies points by scalars: the step that takes nearly all of EC cryptography's time.",
                      .family = "primitive",
                      .phases = {"multiply"},
                      .keygen_when = std::nullopt,
                      .length_unit = "multiplications"};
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
  algorithm.required_operations = {"multiply"};
  algorithm.library_costs = {{{}, 9000, 1.3},
                             {{is("curve", {"P-256", "Curve25519"})}, 0.09},
                             {{is("curve", {"secp256k1"})}, 0.3},
                             {{is("curve", {"P-256"}), is("base", {"fixed"})}, 0.2}};
  return algorithm;
}

}  // namespace

Benchmark ec_multiply_benchmark() { return {"ec-multiply", declare_ec_multiply, no_key, multiply_workload}; }

}  // namespace pkbench
