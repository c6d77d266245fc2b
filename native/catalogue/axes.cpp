#include "catalogue/axes.hpp"

#include <algorithm>

#include "curve/curve.hpp"

namespace pkbench {
namespace {

constexpr int64_t kMaxProcesses = 256;
const std::vector<Value> kProjective = {"homogeneous", "lopez-dahab", "jacobian"};

Choice curve_choice(const Curve& curve) {
  const std::string form = curve.is_montgomery() ? "Montgomery" : "Weierstrass";
  const std::string caveat = curve.name.starts_with("toy") ? "; too small to be secure" : "";
  return {.value = curve.name,
          .help = form + " form, " + std::to_string(curve.bits()) + " bits" + caveat,
          .key_bits = int64_t(curve.bits())};
}

// Pollard's rho takes the square root of the order. By convention Curve25519 counts as 128 bits and P-521 as 256.
SecurityLevel security_level(const Curve& curve) {
  const int64_t bits = curve.name == "Curve25519" ? 128 : std::min<int64_t>(bit_length(curve.n) / 2, 256);
  SecurityLevel level{bits, {is("curve", {curve.name})}};
  if (curve.name.starts_with("P-")) level.usual = {{"curve", curve.name}};
  return level;
}

std::string thread_counts(const Split& split) {
  const std::string least = std::to_string(split.min_threads);
  if (split.max_threads == split.min_threads) return "exactly " + least;
  return split.max_threads == kMaxThreads ? "at least " + least : least + " to " + std::to_string(split.max_threads);
}

void add_method_axes(Algorithm& algorithm) {
  algorithm.axes.push_back(
      {.name = "method",
       .title = "Scalar method",
       .help = "How a scalar multiplication becomes doublings and additions.",
       .default_value = "auto",
       .choices = {{"auto", "The implementation's own: binary in textbook, windows and tables elsewhere"},
                   {"binary", "Double and add, one bit at a time"},
                   {"naf", "Non-adjacent form: a third of the digits need an addition"},
                   {"wnaf", "NAF with a window, and a table of odd multiples"},
                   {"ladder", "Montgomery ladder: an addition and a doubling for every bit"},
                   {"mof", "Combined ASSM-MOF: mutual opposite form, recoded on the way"},
                   {"mof-right-to-left", "MOF recoded first, then add-subtract, both from the low end"},
                   {"mof-left-to-right", "MOF recoded first, then add-subtract, both from the high end"},
                   {"wmof", "MOF with a sliding window, recoded from the high end"}},
       .implies = "portable"});
  algorithm.axes.push_back({.name = "window",
                            .title = "Window",
                            .help = "Bits in a window of wnaf or wmof.",
                            .default_value = 5,
                            .min = 2,
                            .max = 8,
                            .suggested = {3, 4, 5, 6},
                            .implies = "portable"});
  algorithm.rules.push_back(
      {{is("window", {2, 3, 4, 6, 7, 8})}, {is("method", {"wnaf", "wmof"})}, "Only wnaf and wmof have a window"});
  algorithm.costs.push_back({{is("method", {"binary", "mof", "mof-right-to-left", "mof-left-to-right"})}, 1.3});
  algorithm.costs.push_back({{is("method", {"ladder"})}, 2});
}

void add_arithmetic_axes(Algorithm& algorithm) {
  algorithm.axes.push_back({.name = "coordinates",
                            .title = "Coordinates",
                            .help = "How points are held. Projective systems trade inversions for multiplications.",
                            .default_value = "auto",
                            .choices = {{"auto", "Affine in textbook, otherwise the implementation's own"},
                                        {"affine", "(x, y), with an inversion in every operation"},
                                        {"homogeneous", "(X/Z, Y/Z)"},
                                        {"lopez-dahab", "(X/Z, Y/Z^2)"},
                                        {"jacobian", "(X/Z^2, Y/Z^3)"}},
                            .implies = "portable"});
  algorithm.axes.push_back({.name = "multiplier",
                            .title = "Field multiplier",
                            .help = "How two field elements are multiplied and reduced.",
                            .default_value = "auto",
                            .choices = {{"auto", "GMP in textbook, otherwise the implementation's own"},
                                        {"schoolbook", "Every limb by every limb, then Barrett reduction"},
                                        {"karatsuba", "Three half-size products, then Barrett reduction"},
                                        {"montgomery", "Montgomery multiplication, which reduces as it goes"}},
                            .implies = "portable"});
  algorithm.rules.push_back({{is("implementation", {"textbook"})},
                             {is("multiplier", {"auto"})},
                             "textbook multiplies with GMP; choose a multiplier in portable"});
  algorithm.costs.push_back({{is("implementation", {"portable"}), is("coordinates", {"affine"})}, 4, -0.8});
  algorithm.costs.push_back({{is("implementation", {"textbook"}), is("coordinates", kProjective)}, 0.5});
  algorithm.costs.push_back({{is("multiplier", {"schoolbook", "karatsuba"})}, 1.7});
}

}  // namespace

void add_curve_axis(Algorithm& algorithm, const std::vector<std::string>& names) {
  Axis axis{.name = "curve",
            .title = "Curve",
            .help = "The elliptic curve, which sets the key size.",
            .default_value = "P-256",
            .changes_output = true,
            .changes_key = true};
  for (const Curve& curve : named_curves()) {
    if (!names.empty() && std::ranges::count(names, curve.name) == 0) continue;
    axis.choices.push_back(curve_choice(curve));
    algorithm.security_levels.push_back(security_level(curve));
  }
  std::ranges::stable_sort(algorithm.security_levels, {}, &SecurityLevel::bits);
  algorithm.axes.push_back(axis);
}

void add_modulus_axis(Algorithm& algorithm, int64_t min_bits, int64_t max_bits, std::vector<int64_t> suggested) {
  algorithm.axes.push_back({.name = "key_bits",
                            .title = "Key size",
                            .help = "Bits in the modulus.",
                            .default_value = 2048,
                            .min = min_bits,
                            .max = max_bits,
                            .suggested = suggested,
                            .changes_output = true,
                            .changes_key = true});
  // NIST SP 800-57, part 1, table 2. A size between two rows has the level of the lower.
  constexpr int64_t kLevels[] = {80, 112, 128, 192, 256}, kSizes[] = {1024, 2048, 3072, 7680, 15360, INT64_MAX};
  for (size_t row = 0; row < std::size(kLevels); ++row) {
    if (kSizes[row] < min_bits || kSizes[row] > max_bits) continue;
    algorithm.security_levels.push_back({kLevels[row],
                                         {between("key_bits", kSizes[row], std::min(kSizes[row + 1] - 1, max_bits))},
                                         {{{"key_bits", kSizes[row]}}}});
  }
}

void add_parameter_set_axis(Algorithm& algorithm, const std::vector<ParameterSet>& sets, int64_t default_set) {
  Axis axis{.name = "parameter_set",
            .title = "Parameter set",
            .help = "The standard's name for the size of keys and output.",
            .default_value = default_set,
            .changes_output = true,
            .changes_key = true};
  for (const ParameterSet& set : sets) {
    axis.choices.push_back({set.name, "NIST security category " + std::to_string(set.category)});
    algorithm.security_levels.push_back({set.security_bits, {is(axis.name, {set.name})}, {{{axis.name, set.name}}}});
  }
  algorithm.axes.push_back(axis);
}

void add_operation_axes(Algorithm& algorithm) {
  algorithm.length_unit = "operations";
  algorithm.latency_pass = true;
  add_length_and_worker_axes(algorithm, "Operations in each phase.", {128, 512, 2048, 8192});
  algorithm.axes.push_back({.name = "key_use",
                            .title = "Key use",
                            .help = "How threads come by the library's object for the key.",
                            .default_value = "per-thread",
                            .choices = {{"per-thread", "Each has its own, parsed before the clock starts"},
                                        {"shared", "All use one, with any locks and counters in it"},
                                        {"per-operation", "It is parsed for every operation, inside the clock"}}});
  algorithm.axes.push_back({.name = "schedule",
                            .title = "Schedule",
                            .help = "How a process's items are divided among its threads.",
                            .default_value = "equal",
                            .choices = {{"equal", "Equal shares, fixed beforehand"},
                                        {"dynamic", "A thread that is free takes more, which evens out unequal items"}},
                            .parallel = true});
  algorithm.rules.push_back({{is("schedule", {"dynamic"})},
                             {between("threads", 2, kMaxThreads)},
                             "Dynamic scheduling is among threads, so it takes at least 2; ranks get equal shares"});
}

void add_length_and_worker_axes(Algorithm& algorithm, std::string length_help, std::vector<int64_t> lengths) {
  algorithm.axes.push_back({.name = "message_length",
                            .title = "Message length",
                            .help = length_help,
                            .default_value = lengths.at(1),
                            .min = 1,
                            .max = kMaxMessageLength,
                            .suggested = lengths,
                            .changes_output = true});
  algorithm.axes.push_back({.name = "processes",
                            .title = "Processes",
                            .help = "MPI ranks. The first scatters the message and gathers the output.",
                            .default_value = 1,
                            .min = 1,
                            .max = kMaxProcesses,
                            .suggested = {1, 2, 4, 8},
                            .parallel = true});
  algorithm.axes.push_back({.name = "threads",
                            .title = "Threads",
                            .help = "Threads in each process.",
                            .default_value = 1,
                            .min = 1,
                            .max = kMaxThreads,
                            .suggested = {1, 2, 4, 8},
                            .parallel = true});
}

void add_encoding_axis(Algorithm& algorithm, std::string block_help) {
  algorithm.axes.push_back({.name = "encoding",
                            .title = "Encoding",
                            .help = "How the message is cut into items.",
                            .default_value = "char",
                            .choices = {{"char", "One byte per item, as in the papers"}, {"block", block_help}},
                            .changes_output = true});
}

void add_split_axes(Algorithm& algorithm, const std::vector<Split>& splits) {
  Axis axis{.name = "split",
            .title = "Split",
            .help = "What the threads divide among them.",
            .default_value = "message",
            .choices = {{"message", "Each OpenMP thread takes its own part of the message"}},
            .parallel = true,
            .implies = "portable"};
  std::vector<Value> with_new_threads;
  for (const Split& split : splits) {
    const Condition chosen = {is("split", {split.choice.value})};
    const std::string subject = "The " + std::get<std::string>(split.choice.value) + " split ";
    axis.choices.push_back(split.choice);
    algorithm.rules.push_back({chosen,
                               {between("threads", split.min_threads, split.max_threads)},
                               subject + "takes " + thread_counts(split) + " threads"});
    if (!split.needs.empty()) algorithm.rules.push_back({chosen, split.needs, subject + split.reason});
    if (split.takes_new_threads) with_new_threads.push_back(split.choice.value);
  }
  algorithm.axes.push_back(axis);
  algorithm.axes.push_back({.name = "thread_start",
                            .title = "Thread start",
                            .help = "Where a split gets its threads for each step of an operation.",
                            .default_value = "waiting",
                            .choices = {{"waiting", "They start once and wait for work"},
                                        {"new", "New threads are started and joined for every step"}},
                            .parallel = true,
                            .implies = "portable"});
  algorithm.rules.push_back({{is("thread_start", {"new"})},
                             {is("split", with_new_threads)},
                             "New threads are for splits that fork and join within one operation"});
}

void add_ec_method_axes(Algorithm& algorithm) {
  add_method_axes(algorithm);
  add_arithmetic_axes(algorithm);
  // Each split needs its subject named. Otherwise its baseline would be auto, which is other code altogether.
  add_split_axes(
      algorithm,
      {{.choice = {"pipeline", "One thread doubles and the other adds, through a circular buffer"},
        .min_threads = 2,
        .max_threads = 2,
        .needs = {is("method", {"binary", "naf", "wnaf", "mof", "mof-right-to-left", "mof-left-to-right", "wmof"})},
        .reason = "needs a method that is named and is not the ladder, such as mof or naf",
        .takes_new_threads = false},
       {.choice = {"ladder", "The addition and the doubling of each ladder step"},
        .min_threads = 2,
        .max_threads = 2,
        .needs = {is("method", {"ladder"})},
        .reason = "needs the method ladder"},
       {.choice = {"karatsuba", "The three half-products of each field multiplication"},
        .min_threads = 2,
        .max_threads = 3,
        .needs = {is("multiplier", {"karatsuba"})},
        .reason = "needs the multiplier karatsuba"},
       {.choice = {"field-levels", "The independent field operations of each point formula, level by level"},
        .min_threads = 2,
        .max_threads = 4,
        .needs = {is("coordinates", kProjective)},
        .reason = "needs homogeneous, lopez-dahab or jacobian coordinates"}});
  algorithm.costs.push_back({{is("split", {"karatsuba", "field-levels"})}, 8, -1});
  algorithm.costs.push_back({{is("split", {"karatsuba", "field-levels"}), is("thread_start", {"new"})}, 100});
  algorithm.costs.push_back({{is("split", {"field-levels"}), is("implementation", {"textbook"})}, 0.3});
  algorithm.costs.push_back({{is("split", {"ladder"}), is("thread_start", {"new"})}, 60, -1.2});
}

}  // namespace pkbench
