#include "cli/commands.hpp"
#include "cli/events.hpp"
#include "harness/arrays.hpp"
#include "harness/clock.hpp"
#include "harness/digest.hpp"
#include "harness/harness.hpp"
#include "harness/latency.hpp"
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
    const std::vector<int64_t> cpus = read_indexes(host["cpus"], CpuSet::kCapacity);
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

void report_start(World& world, const Trial& trial, const EngineInfo& info, int64_t started_ns) {
  const ObservedThreads observed = observe_threads(trial.team);
  const Json mine = {{"host", host_name()},
                     {"threads", observed.count},
                     {"cpus", observed.cpus},
                     {"kernel", info.kernel},
                     {"library", text_or_null(trial.implementation().library)},
                     {"libraries", library_versions()}};
  const std::string text = mine.dump(-1, ' ', false, Json::error_handler_t::replace);
  Json ranks;
  for (const Buffer& rank : world.collect(to_bytes(text))) ranks.push_back(Json::parse(rank));
  if (!world.is_root()) return;
  emit("start", {{"work", text_or_null(info.work)}, {"startup_ns", wall_ns() - started_ns}, {"ranks", ranks}});
}

void report_phase(const std::string& name, const Timing& timing, Json event) {
  event.update({{"phase", name}, {"repetitions", timing.repetitions}, {"wall_ns", timing.wall_ns}});
  for (const auto& [metric, value] : timing.metrics)
    event[metric] = value == int64_t(value) ? Json(int64_t(value)) : Json(value);
  emit("phase", event);
}

// The metrics that are the same in every phase: the security level, and the sizes of key and output.
Metrics sizes_of(const Trial& trial, const Workload& workload) {
  Metrics sizes = workload.sizes();
  if (const auto bits = security_bits(trial.algorithm, trial.chosen)) sizes["security_bits"] = *bits;
  return sizes;
}

void time_keygen(Harness& harness, const Trial& trial, const Workload& workload, uint64_t seed,
                 std::optional<int64_t> repetitions) {
  Key key;
  Timing timing = harness.time_on_root([&] { key = workload.generate_key(seed); }, repetitions);
  timing.metrics.merge(sizes_of(trial, workload));
  timing.metrics.insert({{"operations", 1}, {"peak_memory_bytes", peak_memory_bytes()}});
  const Json parts = to_hex(key, trial.algorithm);
  Buffer text = to_bytes(parts.dump());
  report_phase("keygen", timing,
               {{"digest", to_hex(digest_of({}, {1, {}, {text}}))},
                {"items", Json::object()},
                {"key", parts},
                {"seeded", workload.generates_key_from_seed()}});
}

// Checks the output, and gives what the worker needs to check it again.
Json outcome_of(const Phase& phase, const Batch& batch, const std::vector<int64_t>& shown) {
  Json outcome = {{"items", Json::object()}};
  outcome["checked"] = phase.check ? Json(phase.check(batch)) : Json();
  outcome["digest"] = phase.randomised ? Json() : Json(to_hex(digest_of(phase, batch, phase.digested_bytes)));
  if (batch.count > 0 && phase.present(0, batch.outputs_of(0)).size() > phase.digested_bytes)
    outcome["full_digest"] = to_hex(digest_of(phase, batch));
  for (const size_t index : shown)
    outcome["items"][std::to_string(index)] = to_hex(phase.present(index, batch.outputs_of(index)));
  return outcome;
}

}  // namespace

void key_command(const Input& request) {
  RequestedCase requested(request, {"seed"});
  const Key key = requested.benchmark.make_key(requested.on(*serial_team()), read_seed(request["seed"]));
  emit("key", {{"key", to_hex(key, requested.algorithm)}});
}

void run_command(const Input& request, World& world, int64_t started_ns) {
  RequestedCase requested(request,
                          {"seed", "key", "keygen_seed", "latency_pass", "repetitions", "hosts", "show_items"});
  const auto& [benchmark, _, algorithm, chosen] = requested;
  const uint64_t seed = read_seed(request["seed"]), keygen_seed = read_seed(request["keygen_seed"]);
  const bool times_keygen =
      request["keygen_seed"].given() && algorithm.keygen_when && !broken_rule(algorithm.keygen_rules, chosen);
  const bool times_latency = request["latency_pass"].given() ? request["latency_pass"].flag() : algorithm.latency_pass;
  const auto repetitions = read_repetitions(request["repetitions"], algorithm.phases);
  const auto team = make_team(chosen, read_placement(request, chosen, world));
  const Trial trial = requested.on(*team);
  const Key key = request["key"].given() ? read_key(request["key"]) : benchmark.make_key(trial, seed);

  const auto workload = benchmark.make_workload({trial, seed, key, world});
  const EngineInfo info = workload->info();
  const size_t items = workload->items(), own_items = world.share_of(items).size();
  const std::vector<int64_t> shown = read_indexes(request["show_items"], items);
  const std::vector<Phase> phases = workload->phases();
  Arrays arrays(phases, world.is_root() ? items : own_items);
  if (world.is_root()) workload->write_message(arrays[kMessage]);
  report_start(world, trial, info, started_ns);

  Harness harness(world, *team, chosen, info.batch);
  if (times_keygen && world.is_root()) time_keygen(harness, trial, *workload, keygen_seed, repetitions.at("keygen"));
  std::vector<Timing> timings;
  const char* const worker = std::getenv("PKBENCH_TURNS");
  std::optional<Turns> turns = worker ? std::make_optional<Turns>(worker) : std::nullopt;
  for (const Phase& phase : phases) {
    const Batch batch = arrays.batch_of(phase);
    timings.push_back(turns ? harness.time_turns(phase.kernel, items, batch, *turns)
                            : harness.time_kernel(phase.kernel, items, batch, repetitions.at(phase.name)));
  }
  if (!world.is_root()) return;

  // The checks and the latency pass come after all timing, so that they do not count towards the peak memory.
  for (size_t i = 0; i < phases.size(); ++i) {
    const Batch batch = arrays.batch_of(phases[i]);
    const Json outcome = outcome_of(phases[i], batch, shown);
    Metrics& metrics = timings[i].metrics;
    if (times_latency && own_items > 0) {
      const LatencyPass pass(batch.part(0, own_items), timings[i].wall_ns, harness.parts(),
                             phases[i].one_by_one ? 1 : info.batch);
      metrics.merge(pass.measure(phases[i], *team));
    }
    metrics.merge(sizes_of(trial, *workload));
    metrics["operations"] = items;
    report_phase(phases[i].name, timings[i], outcome);
  }
}

}  // namespace pkbench
