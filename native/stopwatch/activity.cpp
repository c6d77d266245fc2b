#include "stopwatch/activity.hpp"

#include <dirent.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "stopwatch/proc.hpp"

namespace pkbench {
namespace {

int runnable_threads(pid_t process) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", process);
  DIR* threads = opendir(path);
  if (!threads) return 0;
  int count = 0;
  while (const dirent* entry = readdir(threads)) {
    const pid_t thread = atoi(entry->d_name);
    if (thread <= 0) continue;
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, thread);
    count += read_stat(path).state == 'R';
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", process, thread);
    if (FILE* children = fopen(path, "re")) {
      for (pid_t child; fscanf(children, "%d", &child) == 1;) count += runnable_threads(child);
      fclose(children);
    }
  }
  closedir(threads);
  return count;
}

}  // namespace

void Activity::look_at(pid_t process) { ++looks_[std::min(runnable_threads(process), 2)]; }

}  // namespace pkbench
