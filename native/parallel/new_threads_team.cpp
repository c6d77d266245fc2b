#include <pthread.h>

#include <system_error>

#include "parallel/first_error.hpp"
#include "parallel/team.hpp"

namespace pkbench {
namespace {

struct Helper {
  Work work;
  int member;
  FirstError* error;
  pthread_t thread;

  // A std::thread would start on its pinned creator's CPU, and wait its turn there before it could move.
  int start(const CpuSet& cpus) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, CpuSet::kBytes, cpus.data());
    const int status = pthread_create(&thread, &attributes, serve, this);
    pthread_attr_destroy(&attributes);
    return status;
  }

  static void* serve(void* self) {
    const Helper& helper = *static_cast<Helper*>(self);
    helper.error->run(helper.work, helper.member);
    return nullptr;
  }
};

struct NewThreadsTeam final : Team {
  using Team::Team;

  void run(int members, Work work) override {
    FirstError error;
    std::vector<Helper> helpers(members);
    int started = 1, status = 0;
    for (; started < members; ++started) {
      helpers[started] = {work, started, &error, {}};
      status = helpers[started].start(placement().cpus_of(started));
      if (status != 0) break;
    }
    error.run(work, 0);
    for (int member = 1; member < started; ++member) pthread_join(helpers[member].thread, nullptr);
    if (status != 0) throw std::system_error(status, std::generic_category(), "cannot start a thread");
    error.rethrow();
  }
};

}  // namespace

std::unique_ptr<Team> new_threads_team(const Placement& placement) {
  return std::make_unique<NewThreadsTeam>(placement);
}

}  // namespace pkbench
