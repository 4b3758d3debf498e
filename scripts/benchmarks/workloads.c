/* Workloads for measuring the counter. Each prints one figure.
 *
 *   workloads calls        nanoseconds for one MPI_Send or MPI_Recv of a rank to itself, and for two MPI_Wtime
 *   workloads halo BYTES   seconds for 100 blocking halo exchanges around a ring */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 100000, TRIALS = 30, EXCHANGES = 100 };

static double least(double a, double b) { return a < b ? a : b; }

static void calls(void) {
  double call = 1, clock = 1;
  for (int trial = 0, word = 0; trial < TRIALS; trial++) {
    const double began = MPI_Wtime();
    for (int i = 0; i < CALLS; i++) {
      MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
      MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    const double between = MPI_Wtime();
    for (int i = 0; i < CALLS; i++) MPI_Wtime();
    call = least(call, between - began), clock = least(clock, MPI_Wtime() - between);
  }
  printf("%.2f %.2f\n", call * 1e9 / CALLS / 2, 2 * clock * 1e9 / CALLS);
}

static void halo(int bytes) {
  int me, ranks;
  char *out = calloc(1, bytes), *in = calloc(1, bytes);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Barrier(MPI_COMM_WORLD);
  const double began = MPI_Wtime();
  for (int i = 0; i < 2 * EXCHANGES; i++) {
    const int way = i % 2 ? 1 : ranks - 1;
    MPI_Sendrecv(out, bytes, MPI_BYTE, (me + way) % ranks, 0, in, bytes, MPI_BYTE, (me + ranks - way) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (me == 0) printf("%.4f\n", MPI_Wtime() - began);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc > 2) {
    halo(atoi(argv[2]));
  } else {
    calls();
  }
  return MPI_Finalize();
}
