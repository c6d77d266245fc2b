#pragma once

#include "catalogue/implementation.hpp"

namespace pkbench {

// The implementations that one request may use: our own, the plug-ins bundled with the binary, and those that the
// request adds. A plug-in is loaded only when it is asked for, so that a run pays and fails for its own alone.
class Registry {
 public:
  // Takes each added plug-in's path. Throws BadRequest for a name that is taken.
  explicit Registry(std::map<std::string, std::string> added = {});

  const std::vector<std::string>& names() const { return names_; }
  // The implementation of this name, loaded if need be. Throws BadRequest for an unknown name.
  const Implementation& named(const std::string& name);
  // Every implementation. An added plug-in that crashes or hangs as it loads is listed as unavailable.
  std::vector<const Implementation*> all();

 private:
  std::map<std::string, std::string> added_;
  std::vector<std::string> names_;
  std::map<std::string, Implementation> loaded_;
};

}  // namespace pkbench
