// A straight-line formula, recorded once and then run level by level on several threads.
#pragma once

#include "field/field.hpp"
#include "parallel/team.hpp"
#include "parallel/waiting.hpp"

namespace pkbench {

class Program {
 public:
  using Register = size_t;
  enum class Operation { kAdd, kSub, kMul, kSqr };

  struct Step {
    Operation operation;
    Register result, x, y;
    bool multiplies() const { return operation == Operation::kMul || operation == Operation::kSqr; }
  };
  // Independent steps: up to four multiplications, or up to two additions (Al-Khatib and Saif's 4-PM, 2-PA design).
  using Level = std::vector<Step>;

  // Stands in for a field, so that a formula written for fields writes itself into the program.
  struct Recorder {
    using Element = Register;
    Program& program;

    Register add(Register x, Register y) const { return program.record(Operation::kAdd, x, y); }
    Register sub(Register x, Register y) const { return program.record(Operation::kSub, x, y); }
    Register mul(Register x, Register y) const { return program.record(Operation::kMul, x, y); }
    Register sqr(Register x) const { return program.record(Operation::kSqr, x, x); }
    Register load(Bytes constant) const { return program.new_register(program.field_.load(constant)); }
  };

  explicit Program(const AnyField& field) : field_(field) {}

  Register new_register(const AnyField::Element& value = {});
  AnyField::Element& operator[](Register index) { return registers_[index].value; }

  // Ends the recording.
  void schedule();
  const std::vector<Level>& levels() const { return levels_; }

  // A level starts only when the one before it has ended.
  void run(Team& team);

 private:
  struct alignas(kNoSharing) Slot {
    AnyField::Element value;
  };

  Register record(Operation operation, Register x, Register y);
  void run(const Step& step);

  const AnyField& field_;
  std::vector<Slot> registers_;
  std::vector<Step> steps_;
  std::vector<Level> levels_;
};

}  // namespace pkbench
