// Merely loading Open MPI and its network libraries can take 0.4 s, and every sample is a fresh process. So MPI lives
// in a module beside the binary, which only runs with several ranks load.
#include <dlfcn.h>

#include "parallel/world.hpp"
#include "support/errors.hpp"

namespace pkbench {

std::string mpi_version() { return PKBENCH_MPI_VERSION; }

std::unique_ptr<World> mpi_world() {
  if (mpi_version().empty()) throw BadRequest("--mpi: this build has no MPI");
  // Global, because MPI's own plug-ins look for its symbols there.
  void* const module = dlopen("$ORIGIN/pkbench-mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* const factory = module ? dlsym(module, "pkbench_new_mpi_world") : nullptr;
  if (!factory) throw std::runtime_error(std::string("cannot load MPI: ") + dlerror());
  return std::unique_ptr<World>(reinterpret_cast<World* (*)()>(factory)());
}

}  // namespace pkbench
