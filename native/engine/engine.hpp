// What an implementation provides for an algorithm. It is the C++ side of plugins/pkbench_plugin.h, and
// docs/plugins.md lists each algorithm's settings, key and operations.
//
// Several threads run operations at once, on disjoint items, so they are const and keep their scratch to themselves,
// in an amount that does not grow with the batch. Anything here may throw Unsupported.
#pragma once

#include <memory>
#include <string_view>

#include "parallel/team.hpp"
#include "support/batch.hpp"
#include "support/case.hpp"
#include "support/key.hpp"

namespace pkbench {

struct EngineInfo {
  std::string kernel;   // The code that runs.
  std::string work{};   // How its work differs from the others': x only, blinding, constant time.
  size_t batch = 1;     // The items that it works on at once.
  bool x_only = false;  // It leaves out a product's y.
};

// Something that runs operations by name: a loaded key, or an engine for those that take no key.
struct Operations {
  virtual ~Operations() = default;
  virtual void run(std::string_view operation, const Batch&) const { throw_lacks(operation); }

  [[noreturn]] static void throw_lacks(std::string_view operation) {
    throw Unsupported("this implementation has no operation " + std::string(operation));
  }
};

// Holds what does not depend on a key, such as a table for the generator. Making it is outside the clock.
struct Engine : Operations {
  virtual EngineInfo info() const = 0;
  // Parses a key, and builds any tables for it. The engine must outlive the result.
  virtual std::unique_ptr<Operations> load(const Key&) const { throw_lacks("load_key"); }
};

// What an algorithm tells its engines beside the case's axes.
using Settings = std::map<std::string, Buffer>;

struct EngineSetup {
  const Case& chosen;
  Team& team;  // For the papers' methods that split a single operation. It outlives the engine.
  Settings settings{};
  size_t share = SIZE_MAX;  // About how many items a call gets. Any number must still work.
};

using EngineFactory = std::unique_ptr<Engine>(const EngineSetup&);

}  // namespace pkbench
