#pragma once

#include <memory>

#include "parallel/placement.hpp"

namespace pkbench {

// A borrowed callable that takes a member's number. Unlike std::function it never allocates, which matters when the
// work is one field multiplication.
class Work {
 public:
  Work() = default;
  template <class Callable>
  Work(const Callable& callable)
      : callable_(&callable), call_([](const void* c, int member) { (*static_cast<const Callable*>(c))(member); }) {}

  void operator()(int member) const { call_(callable_, member); }

 private:
  const void* callable_ = nullptr;
  void (*call_)(const void*, int) = nullptr;
};

// Threads that fork and join. The caller is member 0, and only one thread calls at a time.
class Team {
 public:
  explicit Team(Placement placement) : placement_(std::move(placement)) {}
  virtual ~Team() = default;

  int size() const { return placement_.threads(); }
  const Placement& placement() const { return placement_; }

  // Runs work(0) to work(members - 1) at once, for 1 <= members <= size(). Rethrows after all have ended.
  virtual void run(int members, Work work) = 0;

 private:
  Placement placement_;
};

// The caller alone, with no thread library involved.
std::unique_ptr<Team> serial_team(const Placement& placement = {});
std::unique_ptr<Team> openmp_team(const Placement& placement);
// Threads that start once and wait for work: the quickest handover there is.
std::unique_ptr<Team> waiting_team(const Placement& placement);
// Starts and joins new threads on every call.
std::unique_ptr<Team> new_threads_team(const Placement& placement);

}  // namespace pkbench
