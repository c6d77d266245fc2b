#include <numeric>

#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "harness/clock.hpp"
#include "harness/digest.hpp"
#include "harness/harness.hpp"
#include "harness/machine.hpp"

namespace pkbench {
namespace {

std::vector<int64_t> read_indexes(const Input& list, size_t count) {
  std::vector<int64_t> indexes;
  for (const Input& index : list.elements()) indexes.push_back(index.number(0, count - 1));
  return indexes;
}

Placement read_placement(const Input& request, const Case& chosen, const World& world) {
  if (chosen.number("processes") != world.size()) {
    request["processes"].refuse("must be the " + std::to_string(world.size()) + " that mpirun and --mpi gave");
  }
  Placement own({}, chosen.number("threads"), world.rank(), world.size());
  int64_t first_rank = 0;
  for (const Input& host : request["hosts"].elements()) {
    host.allow_only({"ranks", "cpus"});
    const int64_t ranks = host["ranks"].number(1, world.size()), place = world.rank() - first_rank;
    const std::vector<int64_t> cpus = read_indexes(host["cpus"], CPU_SETSIZE);
    if (place >= 0 && place < ranks) own = Placement({cpus.begin(), cpus.end()}, own.threads(), place, ranks);
    first_rank += ranks;
  }
  if (request["hosts"].given() && first_rank != world.size())
    request["hosts"].refuse("must have a place for each rank");
  return own;
}

std::map<std::string, std::optional<int64_t>> read_repetitions(const Input& given, std::vector<std::string> phases) {
  phases.push_back("keygen");
  given.allow_only(phases);
  std::map<std::string, std::optional<int64_t>> repetitions;
  for (const std::string& phase : phases) {
    repetitions[phase] = given[phase].given() ? std::optional(given[phase].number(1, kMaxRepetitions)) : std::nullopt;
  }
  return repetitions;
}

// Array i is the input of phase i and the output of the one before. Without the check, the kernel would kill some
// process, not necessarily this one.
std::vector<Buffer> allocate_arrays(const std::vector<Phase>& phases, size_t items) {
  std::vector<size_t> sizes = {items * phases.front().kernel.input_bytes};
  for (const Phase& phase : phases) sizes.push_back(items * phase.kernel.output_bytes);
  const size_t total = std::accumulate(sizes.begin(), sizes.end(), size_t{0});
  if (total > memory_bytes() / 2) {
    throw std::runtime_error("message_length: input and output need " + std::to_string(total >> 20) +
                             " MiB, more than half of this machine's memory");
  }
  return {sizes.begin(), sizes.end()};
}

void report_start(World& world, Team& team, const EngineInfo& info, int64_t started_ns) {
  const Roll roll = call_roll(team);
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const Json mine = {{"host", host_name()},   {"threads", roll.threads},          {"cpus", roll.cpus},
                     {"kernel", info.kernel}, {"library", or_null(info.library)}, {"libraries", library_versions()}};
  const std::string text = mine.dump();
  Json ranks;
  for (const Buffer& rank : world.collect(Buffer(text.begin(), text.end()))) ranks.push_back(Json::parse(rank));
  if (!world.is_root()) return;
  emit("start", {{"work", or_null(info.work)}, {"startup_ns", wall_ns() - started_ns}, {"ranks", ranks}});
}

void report_phase(const std::string& name, const Timing& timing, Json outcome) {
  outcome.update({{"phase", name},
                  {"repetitions", timing.repetitions},
                  {"wall_ns", timing.wall_ns},
                  {"cpu_ns", timing.cpu_ns},
                  {"slowest_thread_ns", timing.slowest_thread_ns},
                  {"rank_imbalance", timing.rank_imbalance}});
  emit("phase", outcome);
}

Json outcome_of(const Phase& phase, Bytes output, const std::vector<int64_t>& shown) {
  Json items = Json::object();
  for (const size_t index : shown) {
    items[std::to_string(index)] = to_hex(phase.present(index, slice(output, phase.kernel.output_bytes, index)));
  }
  return {{"digest", to_hex(digest_of(phase, output))}, {"items", items}};
}

Json outcome_of(const Key& key) {
  const Json numbers = to_hex(key);
  const std::string text = numbers.dump();
  const Phase whole{.name = "keygen", .kernel = {0, text.size(), {}}};
  return {{"digest", to_hex(digest_of(whole, Buffer(text.begin(), text.end())))},
          {"items", Json::object()},
          {"key", numbers}};
}

}  // namespace

void key_command(const Input& request) {
  const Case chosen = read_case(request, {"seed"});
  emit("key", {{"key", to_hex(read_benchmark(request).make_key(chosen, read_seed(request["seed"])))}});
}

void run_command(const Input& request, World& world, int64_t started_ns) {
  const Benchmark& benchmark = read_benchmark(request);
  const Case chosen = read_case(request, {"seed", "key", "keygen_seed", "repetitions", "hosts", "show_items"});
  const uint64_t seed = read_seed(request["seed"]), keygen_seed = read_seed(request["keygen_seed"]);
  const bool times_keygen = request["keygen_seed"].given() && benchmark.algorithm.keygen_when;
  const auto repetitions = read_repetitions(request["repetitions"], benchmark.algorithm.phases);
  const auto team = make_team(chosen, read_placement(request, chosen, world));
  const Key key = request["key"].given() ? read_key(request["key"]) : benchmark.make_key(chosen, seed);

  const auto workload = benchmark.make_workload({{chosen, *team}, seed, key, world});
  const size_t items = workload->items();
  const std::vector<int64_t> shown = read_indexes(request["show_items"], items);
  const std::vector<Phase> phases = workload->phases();
  std::vector<Buffer> arrays = allocate_arrays(phases, world.is_root() ? items : world.share_of(items).size());
  if (world.is_root()) workload->write_input(arrays.front());
  report_start(world, *team, workload->info(), started_ns);

  Harness harness(world, *team, chosen);
  if (times_keygen) {
    Key made;
    const Timing timing =
        harness.time_on_root([&] { made = workload->generate_key(keygen_seed); }, repetitions.at("keygen"));
    if (world.is_root()) report_phase("keygen", timing, outcome_of(made));
  }
  for (size_t i = 0; i < phases.size(); ++i) {
    const Phase& phase = phases[i];
    const Timing timing =
        harness.time_kernel(phase.kernel, items, arrays[i], arrays[i + 1], repetitions.at(phase.name));
    if (world.is_root()) report_phase(phase.name, timing, outcome_of(phase, arrays[i + 1], shown));
  }
}

}  // namespace pkbench
