#include "loader/plugin.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <sstream>

namespace pkbench {
namespace {

// A plug-in's symbols must come from its own libraries, and not from the binary's OpenSSL and GMP. AddressSanitizer
// cannot allow that, since it replaces malloc.
#if defined(PKBENCH_SANITIZE)
constexpr int kOwnSymbolsFirst = 0;
#else
constexpr int kOwnSymbolsFirst = RTLD_DEEPBIND;
#endif
constexpr unsigned kLoadingSeconds = 5;

std::string text_or_empty(const char* text) { return text ? text : ""; }

std::vector<pkbench_field> fields_of(const std::map<std::string, Buffer>& named) {
  std::vector<pkbench_field> fields;
  fields.reserve(named.size() + 1);
  for (const auto& [name, value] : named) fields.push_back({name.c_str(), {value.data(), value.size()}});
  fields.push_back({});
  return fields;
}

class PluginEngine final : public Engine {
 public:
  PluginEngine(std::string name, const pkbench_offer& offer, const EngineSetup& setup)
      : name_(std::move(name)), offer_(offer) {
    Settings settings = setup.settings;
    for (const auto& [axis, value] : setup.chosen.values) settings.try_emplace(axis, to_bytes(to_text(value)));
    // So that any setting can be read as a C string.
    for (auto& [_, value] : settings) value.push_back(0);
    std::vector<pkbench_field> fields = fields_of(settings);
    for (pkbench_field& field : fields) field.value.size -= field.name != nullptr;
    if (offer.open) check(offer.open(fields.data(), &state_, &info_), "open");
  }

  ~PluginEngine() override {
    if (offer_.close) offer_.close(state_);
  }

  EngineInfo info() const override {
    return {info_.kernel ? info_.kernel : name_, text_or_empty(info_.work), std::max<size_t>(info_.batch, 1),
            info_.x_only != 0};
  }

  void run(std::string_view operation, const Batch& batch) const override { call(operation, nullptr, batch); }
  std::unique_ptr<Operations> load(const Key& key) const override { return std::make_unique<LoadedKey>(*this, key); }

 private:
  class LoadedKey final : public Operations {
   public:
    LoadedKey(const PluginEngine& engine, const Key& key) : engine_(engine) {
      const auto load_key = engine.offer_.load_key;
      if (load_key) engine.check(load_key(engine.state_, fields_of(key).data(), &key_), "load_key");
    }

    ~LoadedKey() override {
      if (engine_.offer_.free_key) engine_.offer_.free_key(key_);
    }

    void run(std::string_view operation, const Batch& batch) const override { engine_.call(operation, key_, batch); }

   private:
    const PluginEngine& engine_;
    void* key_ = nullptr;
  };

  void call(std::string_view name, void* key, const Batch& batch) const {
    for (const pkbench_operation& operation : offer_.operations) {
      if (operation.name && operation.run && operation.name == name)
        return check(operation.run(state_, key, &batch), name);
    }
    throw_lacks(name);
  }

  void check(pkbench_error error, std::string_view step) const {
    if (!error) return;
    const std::string message = name_ + " failed in " + std::string(step) + ": " + error;
    if (std::string_view(error).starts_with(PKBENCH_UNSUPPORTED(""))) throw Unsupported(message);
    throw LibraryError(message);
  }

  const std::string name_;
  const pkbench_offer& offer_;
  void* state_ = nullptr;
  pkbench_info info_{};
};

std::vector<Value> sizes_in(const std::string& text) {
  std::vector<Value> sizes;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    int64_t number = 0;
    const bool is_number =
        std::from_chars(word.data(), word.data() + word.size(), number).ptr == word.data() + word.size();
    sizes.push_back(is_number ? Value(number) : Value(word));
  }
  return sizes;
}

Offer offer_from(const std::string& name, const pkbench_offer& offer) {
  Offer ours{
      .make = [name, &offer](const EngineSetup& setup) { return std::make_unique<PluginEngine>(name, offer, setup); },
      .sizes = sizes_in(text_or_empty(offer.sizes)),
      .unavailable = text_or_empty(offer.unavailable)};
  for (const pkbench_operation& operation : offer.operations) {
    if (operation.name && operation.run) ours.operations.push_back(operation.name);
  }
  return ours;
}

Implementation unusable(const std::string& name, const std::string& cause) {
  return {.name = name, .help = "", .unavailable = "the plug-in " + name + " " + cause};
}

}  // namespace

Implementation load_plugin(const std::string& name, const std::string& path) {
  void* const object = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | kOwnSymbolsFirst);
  if (!object) return unusable(name, std::string("cannot be loaded: ") + dlerror());
  const auto describe = reinterpret_cast<decltype(&pkbench_describe)>(dlsym(object, "pkbench_describe"));
  if (!describe) return unusable(name, "does not define pkbench_describe");
  const pkbench_plugin* const plugin = describe();
  if (!plugin) return unusable(name, "returned NULL from pkbench_describe");
  if (plugin->version != PKBENCH_PLUGIN_VERSION) {
    return unusable(name, "is built for version " + std::to_string(plugin->version) +
                              " of the plug-in header, and this pkbench has version " +
                              std::to_string(PKBENCH_PLUGIN_VERSION));
  }
  if (text_or_empty(plugin->library).empty()) return unusable(name, "does not name its library and version");

  Implementation implementation{.name = name, .help = text_or_empty(plugin->help), .library = plugin->library};
  for (const pkbench_offer& offer : std::span(plugin->offers, plugin->offer_count)) {
    implementation.offers.emplace(text_or_empty(offer.algorithm), offer_from(name, offer));
  }
  return implementation;
}

Implementation probe_and_load_plugin(const std::string& name, const std::string& path) {
  constexpr int kSurvived = 86;  // Not 0, which the plug-in itself might exit with.
  const pid_t child = fork();
  if (child == 0) {
    alarm(kLoadingSeconds);
    load_plugin(name, path);
    std::exit(kSurvived);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot start a process to try " + name);
  if (WIFEXITED(status)) {
    return WEXITSTATUS(status) == kSurvived ? load_plugin(name, path) : unusable(name, "exits when it is loaded");
  }
  if (WTERMSIG(status) == SIGALRM) {
    return unusable(name, "hangs when it is loaded: no answer in " + std::to_string(kLoadingSeconds) + " s");
  }
  return unusable(name, std::string("crashes when it is loaded: ") + strsignal(WTERMSIG(status)));
}

}  // namespace pkbench
