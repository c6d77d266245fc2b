// Turns a shared object that follows plugins/pkbench_plugin.h into an implementation.
#pragma once

#include "catalogue/implementation.hpp"

namespace pkbench {

// One that cannot be used comes back as unavailable, with the cause. It is never unloaded.
Implementation load_plugin(const std::string& name, const std::string& path);

// The same, after trying it in a child process, so that one that crashes or hangs is merely unavailable too.
// Call it before any thread is started.
Implementation load_plugin_warily(const std::string& name, const std::string& path);

}  // namespace pkbench
