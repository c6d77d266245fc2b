// Axes that several algorithms share. Each function adds its axes, with their rules and costs.
#pragma once

#include "catalogue/catalogue.hpp"

namespace pkbench {

inline constexpr int64_t kMaxMessageLength = 1 << 24;

void add_curve_axis(Algorithm& algorithm);
void add_length_and_worker_axes(Algorithm& algorithm, std::string length_help, std::vector<int64_t> lengths);
void add_encoding_axis(Algorithm& algorithm, std::string block_help);

// Method, window, coordinates, multiplier and their splits.
void add_ec_method_axes(Algorithm& algorithm);

struct Split {
  Choice choice;
  int64_t min_threads, max_threads;
  Condition needs;
  std::string reason;  // Why it needs that.
  bool takes_new_threads = true;
};

inline constexpr int64_t kMaxThreads = 4096;

// The `split` axis, with `message` and these, and how their threads start.
void add_split_axes(Algorithm& algorithm, const std::vector<Split>& splits);

}  // namespace pkbench
