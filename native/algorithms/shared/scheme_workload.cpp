#include "algorithms/shared/scheme_workload.hpp"

#include <set>

#include "support/seeded.hpp"

namespace pkbench {

SchemeWorkload::SchemeWorkload(const WorkloadSetup& setup, Scheme scheme)
    : trial_(setup),
      scheme_(std::move(scheme)),
      seed_(setup.seed),
      key_(setup.key),
      engine_(
          setup.on_items(setup.chosen.text("key_use") == "per-operation" ? 1 : items()).make_engine(scheme_.settings)) {
}

void SchemeWorkload::write_message(MutableBytes message) const {
  if (!message.empty()) Seeded(seed_).fill("message", 0, message);
}

Key SchemeWorkload::key_for(const std::string& operation) const {
  return scheme_.key_parts(key_, scheme_.operations.at(operation).key);
}

Kernel SchemeWorkload::kernel_of(const std::string& operation) const {
  if (scheme_.operations.at(operation).key == KeyNeeded::none) {
    return [=, this](Range, const Batch& batch, int) { engine_->run(operation, batch); };
  }
  const Key key = key_for(operation);
  const std::string& use = trial_.chosen.text("key_use");
  if (use == "per-operation") {
    return [=, this](Range, const Batch& batch, int) {
      for (size_t i = 0; i < batch.count; ++i) engine_->load(key)->run(operation, batch.part(i, 1));
    };
  }
  // Each thread loads its own key object, so that it lies in that thread's memory.
  std::vector<std::shared_ptr<Operations>> loaded(use == "shared" ? 1 : trial_.team.size());
  trial_.team.run(loaded.size(), [&](int thread) { loaded[thread] = engine_->load(key); });
  return [=](Range, const Batch& batch, int thread) { loaded[thread % loaded.size()]->run(operation, batch); };
}

Phase SchemeWorkload::phase_of(const std::string& operation, std::vector<Array> reads,
                               const std::vector<std::string>& writes) const {
  const Shape& shape = scheme_.operations.at(operation);
  Phase phase{.name = operation, .reads = reads, .writes = {}, .kernel = kernel_of(operation), .randomised = true};
  for (size_t i = 0; i < writes.size(); ++i) phase.writes.push_back({writes[i], shape.outputs.at(i)});
  phase.one_by_one = shape.key != KeyNeeded::none && trial_.chosen.text("key_use") == "per-operation";
  return phase;
}

Metrics SchemeWorkload::sizes_with(size_t output_bytes) const {
  return {{"public_key_bytes", scheme_.public_key_bytes}, {"output_bytes", output_bytes}};
}

// Our implementations share their code, so a library checks them. Of ours only `portable` may check a library, since it
// is the same on every CPU.
const Implementation& SchemeWorkload::find_checker() const {
  const Implementation& measured = trial_.implementation();
  for (const std::string& name : trial_.registry.names()) {
    const Implementation& other = trial_.registry.named(name);
    const bool is_independent =
        other.library.empty() ? name == "portable" && !measured.library.empty() : name != measured.name;
    if (is_independent && can_run(other, trial_.algorithm, trial_.chosen)) return other;
  }
  return measured;
}

const Engine& SchemeWorkload::checker() const {
  if (!checker_) {
    const Implementation& found = find_checker();
    checker_ = found.offers.at(trial_.algorithm.name).make({trial_.chosen, trial_.team, scheme_.settings});
    checker_name_ = found.name + (&found == &trial_.implementation() ? " itself, for want of another," : "");
  }
  return *checker_;
}

const std::string& SchemeWorkload::checker_name() const {
  checker();
  return checker_name_;
}

SpareBatch SchemeWorkload::run_checker(const std::string& operation, const Batch& batch) const {
  SpareBatch spare(batch);
  if (scheme_.operations.at(operation).key == KeyNeeded::none) {
    checker().run(operation, spare);
  } else {
    checker().load(key_for(operation))->run(operation, spare);
  }
  return spare;
}

void SchemeWorkload::throw_wrong(const std::string& operation, size_t item, const std::string& fault) {
  throw WrongOutput(operation + ": item " + std::to_string(item) + " " + fault);
}

// A secret, a ciphertext or a signature starts with bytes that depend on the random numbers, and ECDSA's on no more.
void SchemeWorkload::require_distinct(const std::string& operation, const Batch& batch) {
  constexpr size_t kStartBytes = 32;
  std::set<std::string_view> starts;
  for (size_t i = 0; i < batch.count; ++i) {
    const auto* start = reinterpret_cast<const char*>(batch.output(0, i).data());
    if (!starts.emplace(start, kStartBytes).second) throw_wrong(operation, i, "repeats the random numbers of another");
  }
}

}  // namespace pkbench
