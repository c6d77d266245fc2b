#pragma once

#include <map>
#include <string>

#include "support/bytes.hpp"
#include "support/errors.hpp"

namespace pkbench {

// A key's parts, by name. Each algorithm says which it has and how they are laid out.
using Key = std::map<std::string, Buffer>;

inline const Buffer& key_part(const Key& key, const char* name) {
  if (!key.contains(name)) throw BadRequest(std::string("key: ") + name + " is missing");
  return key.at(name);
}

}  // namespace pkbench
