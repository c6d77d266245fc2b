// Pi from the lattice points in a quarter circle, on MPI ranks: pi RADIUS
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const long radius = argc == 2 ? atol(argv[1]) : 1;

  MPI_Barrier(MPI_COMM_WORLD);
  const double started = MPI_Wtime();
  long own = 0, inside = 0;
  for (long x = rank; x < radius; x += ranks) {
    for (long y = 0; y < radius; ++y) own += x * x + y * y < radius * radius;
  }
  const double counted = MPI_Wtime();
  MPI_Reduce(&own, &inside, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  const double ended = MPI_Wtime();

  if (rank == 0) {
    printf("%ld points inside, so pi is about %.4f\n", inside, 4.0 * inside / radius / radius);
    printf("count %.9f s\ntotal %.9f s\n", counted - started, ended - started);
  }
  MPI_Finalize();
}
