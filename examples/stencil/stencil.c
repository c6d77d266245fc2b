// Heat spreading along a rod, on OpenMP threads: stencil CELLS STEPS
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const long cells = argc == 3 ? atol(argv[1]) : 0, steps = argc == 3 ? atol(argv[2]) : 0;
  double* now = calloc(cells + 2, sizeof *now);
  double* next = calloc(cells + 2, sizeof *next);
  if (cells < 1 || !now || !next) {
    fputs("usage: stencil CELLS STEPS\n", stderr);
    return 2;
  }
  for (long cell = 1; cell <= cells; ++cell) now[cell] = next[cell] = cell % 100;

  const double started = omp_get_wtime();
  for (long step = 0; step < steps; ++step) {
#pragma omp parallel for
    for (long cell = 1; cell <= cells; ++cell) next[cell] = (now[cell - 1] + now[cell] + now[cell + 1]) / 3;
    double* const old = now;
    now = next;
    next = old;
  }
  const double seconds = omp_get_wtime() - started;

  // Summed in one order, so that the result does not depend on the threads.
  double heat = 0;
  for (long cell = 1; cell <= cells; ++cell) heat += now[cell];
  printf("heat %.17g\ntook %.9f s\n", heat, seconds);
}
