// What an implementation provides: an engine for each scheme that it supports.
//
// An engine works on batches of any length, laid out as arrays of fixed-size big-endian items. Making it is outside
// the clock; its batch calls are inside. Several threads make those calls at once, on disjoint items, so they are
// const and keep their scratch to themselves, in an amount that does not grow with the batch. A factory or a call
// may throw Unsupported. What a setup refers to outlives the engine, except its Bytes.
#pragma once

#include <string>

#include "parallel/team.hpp"
#include "support/bytes.hpp"
#include "support/case.hpp"

namespace pkbench {

struct EngineInfo {
  std::string kernel;     // The code that runs.
  std::string library{};  // A peer's name and version.
  std::string work{};     // How its work differs from the others': x only, blinding, constant time.
};

struct Engine {
  virtual ~Engine() = default;
  virtual EngineInfo info() const = 0;
};

// The case's options, and the threads for those that split a single operation. An implementation that chooses its own
// method needs neither.
struct Options {
  const Case& chosen;
  Team& team;
};

}  // namespace pkbench
