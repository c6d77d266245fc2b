// What /proc says of a process or thread.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace pkbench {

// Fields of a `stat` file, all zero if its process or thread has gone.
struct Stat {
  char state = 0;
  pid_t parent = 0;
};

inline Stat read_stat(const char* path) {
  char text[512];
  const int file = open(path, O_RDONLY);
  if (file < 0) return {};
  const ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  // "PID (NAME) STATE PARENT ...", and the name may hold anything.
  const char* after_name = strrchr(text, ')');
  Stat stat;
  return after_name && sscanf(after_name, ") %c %d", &stat.state, &stat.parent) == 2 ? stat : Stat{};
}

}  // namespace pkbench
