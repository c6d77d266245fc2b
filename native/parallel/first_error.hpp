#pragma once

#include <atomic>
#include <exception>
#include <utility>

#include "parallel/team.hpp"

namespace pkbench {

// Carries an exception from any member of a team back to the caller.
class FirstError {
 public:
  void run(Work work, int member) noexcept {
    try {
      work(member);
    } catch (...) {
      if (!failed_.test_and_set()) error_ = std::current_exception();
    }
  }

  // Throws the first exception, if there was one. Call it after the join.
  void rethrow() {
    if (!error_) return;
    failed_.clear();
    std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  std::atomic_flag failed_;
  std::exception_ptr error_;
};

}  // namespace pkbench
