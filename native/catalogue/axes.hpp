// Axes that several algorithms share. Each function adds its axes, with their rules and costs.
#pragma once

#include "catalogue/catalogue.hpp"

namespace pkbench {

inline constexpr int64_t kMaxMessageLength = 1 << 24;

// The axes of an algorithm's size, with the security level of each. Without names, every curve.
void add_curve_axis(Algorithm& algorithm, const std::vector<std::string>& names = {});
void add_modulus_axis(Algorithm& algorithm, int64_t min_bits, int64_t max_bits, std::vector<int64_t> suggested);
// A parameter set and its NIST security category, which NIST ties to a search for a key or a collision of so many bits.
struct ParameterSet {
  int64_t name, category, security_bits;
};
void add_parameter_set_axis(Algorithm& algorithm, const std::vector<ParameterSet>& sets, int64_t default_set);

void add_length_and_worker_axes(Algorithm& algorithm, std::string length_help, std::vector<int64_t> lengths);
void add_encoding_axis(Algorithm& algorithm, std::string block_help);

// The axes of an algorithm whose message is a number of operations on one key: length, workers, schedule and key use.
void add_operation_axes(Algorithm& algorithm);

// The papers' axes for curves: method, window, coordinates, multiplier and their splits.
void add_ec_method_axes(Algorithm& algorithm);

struct Split {
  Choice choice;
  int64_t min_threads, max_threads;
  Condition needs;
  std::string reason;  // Ends the sentence "The NAME split ...", which explains `needs`.
  bool takes_new_threads = true;
};

inline constexpr int64_t kMaxThreads = 4096;

// The `split` axis, with `message` and these, and how their threads start.
void add_split_axes(Algorithm& algorithm, const std::vector<Split>& splits);

}  // namespace pkbench
