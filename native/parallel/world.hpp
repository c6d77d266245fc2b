#pragma once

#include <memory>
#include <string>

#include "parallel/kernel.hpp"

namespace pkbench {

// The processes of one run. This class is a lone process, which has nothing to send; MPI overrides it.
// Every rank makes each call, in the same order.
class World {
 public:
  virtual ~World() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  bool is_root() const { return rank() == 0; }
  Range share_of(size_t items) const { return Range{0, items}.share(rank(), size()); }

  // Whether a rank that waits must give its CPU up.
  virtual void set_crowded(bool) {}
  virtual void barrier() {}
  // The root's text, on every rank.
  virtual std::string broadcast(std::string text) { return text; }
  // Every rank's bytes, on the root.
  virtual std::vector<Buffer> collect(Bytes mine) { return {Buffer(mine.begin(), mine.end())}; }

  // The root's array holds all the items, its own share first. Another rank's holds only its share.
  virtual void scatter(uint8_t* /*array*/, size_t /*item_bytes*/, size_t /*items*/) {}
  virtual void gather(uint8_t* /*array*/, size_t /*item_bytes*/, size_t /*items*/) {}

  // Ends the other ranks, which may be waiting for this one.
  virtual void abort(int /*exit_code*/) {}
};

// Initialises MPI; throws BadRequest in a build without it.
std::unique_ptr<World> mpi_world();
// The version of the MPI that this was built on, or empty in a build without MPI.
std::string mpi_version();

}  // namespace pkbench
