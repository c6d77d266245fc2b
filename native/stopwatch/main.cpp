// pkbench-stopwatch WORKER_PID REPORT_FD COMMAND...
//
// The parent of everything that a worker launches. It times the command from outside, without the cost of forking a
// large Python process, and leaves none of the command's descendants behind: not when the command ends, not on
// SIGTERM, and not when the worker is killed.
//
// It writes "ERRNO WAIT_STATUS WALL_NS CPU_NS" to REPORT_FD. ERRNO is not 0 if the command could not be started.

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace {

// Between SIGTERM and SIGKILL.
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

// Returns an errno. The command gets a process group of its own, and none of our blocked signals.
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

// Returns the wait status. SIGTERM is passed on, since mpirun needs it to stop ranks on other hosts.
int wait_for(pid_t child, const sigset_t& watched) {
  bool stopping = false;
  for (int status = 0;;) {
    const int signal = stopping ? sigtimedwait(&watched, nullptr, &kGrace) : sigwaitinfo(&watched, nullptr);
    if (waitpid(child, &status, WNOHANG) == child) return status;
    if (signal == SIGTERM && !stopping) {
      kill(-child, SIGTERM);
      stopping = true;
    } else if (stopping && signal != SIGCHLD) {
      kill(child, SIGKILL);
    }
  }
}

pid_t parent_of(pid_t process) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/stat", process);
  const int file = open(text, O_RDONLY);
  if (file < 0) return 0;
  const ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  // "PID (NAME) STATE PARENT ...", and the name may hold anything.
  const char* after_name = strrchr(text, ')');
  pid_t parent = 0;
  return after_name && sscanf(after_name, ") %*c %d", &parent) == 1 ? parent : 0;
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
  if (argc < 4) {
    fputs("usage: pkbench-stopwatch WORKER_PID REPORT_FD COMMAND...\n", stderr);
    return 2;
  }
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  sigaddset(&watched, SIGTERM);
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != atoi(argv[1])) return 1;
  const int report = atoi(argv[2]);
  fcntl(report, F_SETFD, FD_CLOEXEC);

  pid_t child = 0;
  const long long started_ns = now_ns();
  const int error = start(child, argv + 3);
  const int status = error ? 0 : wait_for(child, watched);
  const long long wall_ns = now_ns() - started_ns;
  kill_orphans();
  return dprintf(report, "%d %d %lld %lld\n", error, status, wall_ns, descendants_cpu_ns()) > 0 ? 0 : 1;
}
