// Debian compiles static libraries for programs, where stderr is at a fixed distance from the code. In a shared object
// it is not, so the linker's --wrap=stderr gives them this copy instead.
#include <cstdio>

extern "C" {
extern FILE* __real_stderr;
__attribute__((visibility("hidden"))) FILE* __wrap_stderr = __real_stderr;
}
