// pkbench-stopwatch [-c CPU] [-a] [-e TYPE:CONFIG] WORKER_PID REPORT_FD COMMAND...
//
// The parent of everything that a worker launches. It times the command from outside, without the cost of forking a
// large Python process, and leaves none of the command's descendants behind: not when the command ends, not on
// SIGTERM, and not when the worker is killed.
//
//   -c  confines the command to that CPU
//   -a  watches its activity, for WAITING_NS and PARALLEL_PERCENT
//   -e  counts that event of perf_event_open, for COUNT, which is 0 if it cannot
//
// It writes "ERRNO WAIT_STATUS WALL_NS CPU_NS WAITING_NS COUNT PARALLEL_PERCENT" to REPORT_FD. ERRNO is not 0 if the
// command could not be started.

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "stopwatch/activity.hpp"
#include "stopwatch/counter.hpp"
#include "stopwatch/proc.hpp"

namespace {

// The time between SIGTERM and SIGKILL.
constexpr timespec kGrace = {.tv_sec = 0, .tv_nsec = 500'000'000};

long long now_ns() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

long long descendants_cpu_ns() {
  rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000'000LL +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000LL;
}

// Confines this process and its children to one CPU, and returns an errno. Sharing that CPU makes the command's threads
// hold still while they are sampled.
int confine_to(int cpu) {
  cpu_set_t* cpus = CPU_ALLOC(cpu + 1);
  const size_t size = CPU_ALLOC_SIZE(cpu + 1);
  CPU_ZERO_S(size, cpus);
  CPU_SET_S(cpu, size, cpus);
  const int error = sched_setaffinity(0, size, cpus) ? errno : 0;
  CPU_FREE(cpus);
  return error;
}

// Starts the command in a process group of its own, with no signal blocked. Returns an errno.
int start(pid_t& child, char** command) {
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&child, command[0], nullptr, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  return error;
}

// Waits for the command, and returns its wait status. SIGTERM is passed on, since mpirun needs it to stop ranks on
// other hosts.
int wait_for(pid_t child, const sigset_t& watched, pkbench::Activity* activity) {
  bool stopping = false;
  for (int status = 0;;) {
    const timespec* patience = stopping ? &kGrace : activity ? &pkbench::Activity::kPeriod : nullptr;
    const int signal = sigtimedwait(&watched, nullptr, patience);
    if (waitpid(child, &status, WNOHANG) == child) return status;
    if (signal == SIGTERM && !stopping) {
      kill(-child, SIGTERM);
      stopping = true;
    } else if (stopping && signal != SIGCHLD) {
      kill(child, SIGKILL);
    } else if (activity) {
      activity->sample(child);
    }
  }
}

pid_t parent_of(pid_t process) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/stat", process);
  return pkbench::read_stat(path).parent;
}

// As a subreaper we inherit every orphan, whatever its group or session. Killing one makes orphans of its children.
void kill_orphans() {
  for (pid_t reaped; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    DIR* processes = opendir("/proc");
    if (!processes) return;
    while (const dirent* entry = readdir(processes)) {
      const pid_t process = atoi(entry->d_name);
      if (process > 0 && parent_of(process) == getpid()) kill(process, SIGKILL);
    }
    closedir(processes);
    usleep(1000);
  }
}

}  // namespace

int main(int argc, char** argv) {
  int error = 0, counter = -1;
  bool watching = false, understood = true;
  for (int option; (option = getopt(argc, argv, "+c:ae:")) != -1;) {
    unsigned type = 0, config = 0;
    if (option == 'c') {
      error = confine_to(atoi(optarg));
    } else if (option == 'a') {
      watching = true;
    } else if (option == 'e' && sscanf(optarg, "%u:%u", &type, &config) == 2) {
      counter = pkbench::open_counter(type, config);
    } else {
      understood = false;
    }
  }
  if (!understood || argc < optind + 3) {
    fputs("usage: pkbench-stopwatch [-c CPU] [-a] [-e TYPE:CONFIG] WORKER_PID REPORT_FD COMMAND...\n", stderr);
    return 2;
  }
  char** arguments = argv + optind;
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  sigaddset(&watched, SIGTERM);
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != atoi(arguments[0])) return 1;
  const int report = atoi(arguments[1]);
  fcntl(report, F_SETFD, FD_CLOEXEC);

  pid_t child = 0;
  pkbench::Activity activity;
  const long long started_ns = now_ns();
  if (!error) error = start(child, arguments + 2);
  const int status = error ? 0 : wait_for(child, watched, watching ? &activity : nullptr);
  const long long wall_ns = now_ns() - started_ns;
  kill_orphans();
  const unsigned long long count = counter < 0 ? 0 : pkbench::read_counter(counter);
  const int written = dprintf(report, "%d %d %lld %lld %lld %llu %lld\n", error, status, wall_ns, descendants_cpu_ns(),
                              activity.waiting_ns(), count, activity.parallel_percent());
  return written > 0 ? 0 : 1;
}
