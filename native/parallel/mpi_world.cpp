// Built as a module of its own; see load_mpi.cpp. MPI's default error handler aborts the job, so no return code is read
// here.
#include <mpi.h>

#include <numeric>

#include "parallel/waiting.hpp"
#include "parallel/world.hpp"

namespace pkbench {
namespace {

// Each rank's share, counted in items: in bytes, a long message would overflow MPI's int.
struct Shares {
  Shares(size_t item_bytes, size_t items, int ranks) {
    for (int rank = 0; rank < ranks; ++rank) {
      const Range share = Range{0, items}.share(rank, ranks);
      counts.push_back(share.size());
      offsets.push_back(share.begin);
    }
    MPI_Type_contiguous(item_bytes, MPI_BYTE, &item);
    MPI_Type_commit(&item);
  }
  Shares(const Shares&) = delete;
  ~Shares() { MPI_Type_free(&item); }

  std::vector<int> counts, offsets;
  MPI_Datatype item;
};

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int provided;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiWorld() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  void set_crowded(bool crowded) override { crowded_ = crowded; }
  void abort(int exit_code) override { MPI_Abort(MPI_COMM_WORLD, exit_code); }

  void barrier() override { complete(MPI_Ibarrier, MPI_COMM_WORLD); }

  std::string broadcast(std::string text) override {
    int length = text.size();
    complete(MPI_Ibcast, &length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text.resize(length);
    complete(MPI_Ibcast, text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
    return text;
  }

  std::vector<Buffer> collect(Bytes mine) override {
    const int length = mine.size();
    std::vector<int> lengths(size_), offsets(size_);
    complete(MPI_Igather, &length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), 0);
    Buffer all(offsets.back() + lengths.back());
    complete(MPI_Igatherv, mine.data(), length, MPI_BYTE, all.data(), lengths.data(), offsets.data(), MPI_BYTE, 0,
             MPI_COMM_WORLD);
    std::vector<Buffer> parts;
    for (int rank = 0; is_root() && rank < size_; ++rank) {
      parts.emplace_back(all.begin() + offsets[rank], all.begin() + offsets[rank] + lengths[rank]);
    }
    return parts;
  }

  void scatter(uint8_t* array, size_t item_bytes, size_t items) override {
    const Shares shares(item_bytes, items, size_);
    complete(MPI_Iscatterv, array, shares.counts.data(), shares.offsets.data(), shares.item, own_share(array),
             shares.counts[rank_], shares.item, 0, MPI_COMM_WORLD);
  }

  void gather(uint8_t* array, size_t item_bytes, size_t items) override {
    const Shares shares(item_bytes, items, size_);
    complete(MPI_Igatherv, own_share(array), shares.counts[rank_], shares.item, array, shares.counts.data(),
             shares.offsets.data(), shares.item, 0, MPI_COMM_WORLD);
  }

 private:
  void* own_share(uint8_t* array) const { return is_root() ? MPI_IN_PLACE : array; }

  // Starts a non-blocking collective and waits for it. A blocking one would spin, since MPI does not know how many
  // threads the ranks have.
  template <class Collective, class... Arguments>
  void complete(Collective start, Arguments... arguments) {
    MPI_Request request;
    start(arguments..., &request);
    if (!crowded_) {
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      return;
    }
    poll_until(crowded_, [&] {
      int done;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
  }

  int rank_, size_;
  bool crowded_ = true;
};

}  // namespace

extern "C" World* pkbench_new_mpi_world() { return new MpiWorld; }

}  // namespace pkbench
