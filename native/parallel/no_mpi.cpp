#include "parallel/world.hpp"
#include "support/errors.hpp"

namespace pkbench {

std::unique_ptr<World> mpi_world() { throw BadRequest("--mpi: this build has no MPI"); }

std::string mpi_version() { return ""; }

}  // namespace pkbench
