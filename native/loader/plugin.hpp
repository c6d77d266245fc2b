// Turns a shared object that follows plugins/pkbench_plugin.h into an implementation.
#pragma once

#include "catalogue/implementation.hpp"

namespace pkbench {

// Loads a plug-in, which is never unloaded. One that cannot be used comes back as unavailable, with the cause.
Implementation load_plugin(const std::string& name, const std::string& path);

// Loads a plug-in after trying it in a child process, so that one that crashes or hangs is merely unavailable too.
// Call it before any thread is started.
Implementation probe_and_load_plugin(const std::string& name, const std::string& path);

}  // namespace pkbench
