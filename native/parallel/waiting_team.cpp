#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "parallel/first_error.hpp"
#include "parallel/team.hpp"
#include "parallel/waiting.hpp"

namespace pkbench {
namespace {

// One helper's orders. Work and answer share a cache line, so a handover moves it once each way.
class alignas(kNoSharing) Mailbox {
 public:
  enum State : int { kIdle, kWork, kStop };

  void post(State state) {
    state_ = state;
    if (sleepers_ == 0) return;
    // A sleeper that missed the new state is waiting by the time this gets the lock.
    mutex_.lock();
    mutex_.unlock();
    changed_.notify_all();
  }

  // std::atomic::wait would yield before it sleeps, even where try_yield() has found that slow.
  State wait_while(State old, bool crowded) {
    const auto has_changed = [&] { return state_ != old; };
    if (!wait_briefly(crowded, has_changed)) {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      changed_.wait(lock, has_changed);
      --sleepers_;
    }
    return state_;
  }

  Work work;

 private:
  std::atomic<State> state_ = kIdle;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

class WaitingTeam final : public Team {
 public:
  explicit WaitingTeam(const Placement& placement) : Team(placement), mailboxes_(size()) {
    try {
      for (int member = 1; member < size(); ++member) helpers_.emplace_back([this, member] { serve(member); });
      run(size(), [&](int member) { placement.bind(member); });
    } catch (...) {
      dismiss();
      throw;
    }
  }

  ~WaitingTeam() override { dismiss(); }

  void run(int members, Work work) override {
    for (int member = 1; member < members; ++member) {
      mailboxes_[member].work = work;
      mailboxes_[member].post(Mailbox::kWork);
    }
    error_.run(work, 0);
    for (int member = 1; member < members; ++member) {
      mailboxes_[member].wait_while(Mailbox::kWork, placement().crowded());
    }
    error_.rethrow();
  }

 private:
  void serve(int member) {
    Mailbox& mailbox = mailboxes_[member];
    while (mailbox.wait_while(Mailbox::kIdle, placement().crowded()) == Mailbox::kWork) {
      error_.run(mailbox.work, member);
      mailbox.post(Mailbox::kIdle);
    }
  }

  void dismiss() {
    for (Mailbox& mailbox : mailboxes_) mailbox.post(Mailbox::kStop);
    for (std::thread& helper : helpers_) helper.join();
  }

  std::vector<Mailbox> mailboxes_;
  std::vector<std::thread> helpers_;
  FirstError error_;
};

}  // namespace

std::unique_ptr<Team> waiting_team(const Placement& placement) { return std::make_unique<WaitingTeam>(placement); }

}  // namespace pkbench
