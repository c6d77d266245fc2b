#include "loader/registry.hpp"

#include <filesystem>

#include "loader/plugin.hpp"

namespace pkbench {
namespace {

// The bundled plug-ins, which the catalogue lists even in a build that lacks their libraries.
constexpr const char* kBundled[] = {"openssl", "libsecp256k1", "libsodium", "crypto-mb"};

Implementation load_bundled(const std::string& name) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "plugins" / (name + ".so");
  if (std::filesystem::exists(path)) return load_plugin(name, path);
  return {.name = name, .help = "", .unavailable = name + " was not found at build time"};
}

}  // namespace

Registry::Registry(std::map<std::string, std::string> added) : added_(std::move(added)) {
  for (const Implementation& own : own_implementations()) names_.push_back(own.name);
  names_.insert(names_.end(), std::begin(kBundled), std::end(kBundled));
  for (const auto& [name, path] : added_) {
    if (std::ranges::count(names_, name) > 0) throw BadRequest("plugins: " + name + " is the name of a built-in one");
    if (!path.starts_with('/')) throw BadRequest("plugins: the path of " + name + " must be absolute");
    names_.push_back(name);
  }
}

const Implementation& Registry::named(const std::string& name) {
  const auto own = std::ranges::find(own_implementations(), name, &Implementation::name);
  if (own != own_implementations().end()) return *own;
  if (std::ranges::count(names_, name) == 0) {
    throw BadRequest("implementation: must be one of " + comma_separated({names_.begin(), names_.end()}));
  }
  if (!loaded_.contains(name)) {
    loaded_[name] = added_.contains(name) ? load_plugin(name, added_.at(name)) : load_bundled(name);
  }
  return loaded_.at(name);
}

std::vector<const Implementation*> Registry::all() {
  // The bundled ones load first, or they would be given an added plug-in's library of the same name.
  for (const char* name : kBundled) named(name);
  for (const auto& [name, path] : added_) loaded_[name] = probe_and_load_plugin(name, path);
  std::vector<const Implementation*> implementations;
  for (const std::string& name : names_) implementations.push_back(&named(name));
  return implementations;
}

}  // namespace pkbench
