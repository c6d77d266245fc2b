#pragma once

#include "algorithms/shared/scheme.hpp"

namespace pkbench {

// What the workloads of signatures and key exchange share: key objects as `key_use` says, and a second implementation
// to check the first.
class SchemeWorkload : public Workload {
 public:
  SchemeWorkload(const WorkloadSetup& setup, Scheme scheme);

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return trial_.chosen.number("message_length"); }
  void write_message(MutableBytes message) const override;

 protected:
  // The phase of the operation of this name, with a name for each of its arrays. It loads the key objects.
  Phase phase_of(const std::string& operation, std::vector<Array> reads, const std::vector<std::string>& writes) const;
  Metrics sizes_with(size_t output_bytes) const;

  // The implementation that checks: another one if there is any, and else the one that is measured. It is loaded at
  // its first use, after the timing.
  const Engine& checker() const;
  const std::string& checker_name() const;
  // The checker's outputs for these inputs, with the working key if the operation takes one.
  SpareBatch run_checker(const std::string& operation, const Batch& batch) const;

  [[noreturn]] static void throw_wrong(const std::string& operation, size_t item, const std::string& fault);
  // Throws WrongOutput if two items share their random numbers, which would save an operation the work of drawing them.
  static void require_distinct(const std::string& operation, const Batch& batch);

  const Trial trial_;
  const Scheme scheme_;
  const uint64_t seed_;

 private:
  Kernel kernel_of(const std::string& operation) const;
  Key key_for(const std::string& operation) const;
  const Implementation& find_checker() const;

  const Key key_;
  const std::unique_ptr<Engine> engine_;
  mutable std::unique_ptr<Engine> checker_;
  mutable std::string checker_name_;
};

}  // namespace pkbench
