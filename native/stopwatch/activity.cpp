#include "stopwatch/activity.hpp"

#include <dirent.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

#include "stopwatch/proc.hpp"

namespace pkbench {
namespace {

struct Threads {
  int runnable = 0, blocked = 0, asleep = 0;
};

void count_threads(pid_t process, Threads& count) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", process);
  DIR* threads = opendir(path);
  if (!threads) return;
  while (const dirent* entry = readdir(threads)) {
    const pid_t thread = atoi(entry->d_name);
    if (thread <= 0) continue;
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, thread);
    const char state = read_stat(path).state;
    count.runnable += state == 'R';
    count.blocked += state == 'D';
    count.asleep += state == 'S' || state == 'T';
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, thread);
    if (FILE* children = fopen(path, "re")) {
      for (pid_t child; fscanf(children, "%d", &child) == 1;) count_threads(child, count);
      fclose(children);
    }
  }
  closedir(threads);
}

}  // namespace

void Activity::sample(pid_t process) {
  Threads threads;
  count_threads(process, threads);
  if (threads.runnable) {
    ++(threads.runnable > 1 ? parallel_ : serial_);
  } else if (threads.blocked) {
    ++blocked_;
  } else if (threads.asleep) {
    ++asleep_;
  }
}

// On a busy machine, any process blocks on locks that other processes hold, such as that of the C library's mappings.
// That is the machine's doing, so blocking counts only for a command that has used a disk.
long long Activity::waiting_ns() const {
  rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  const bool used_disk = usage.ru_inblock || usage.ru_oublock;
  return (asleep_ + (used_disk ? blocked_ : 0)) * kPeriod.tv_nsec;
}

}  // namespace pkbench
