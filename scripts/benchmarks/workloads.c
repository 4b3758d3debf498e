/* Workloads for measuring the counter. Each prints one line.
 *
 *   workloads calls        nanoseconds for one MPI_Send or MPI_Recv of a rank to itself, and for two MPI_Wtime
 *   workloads halo BYTES   seconds for 100 blocking halo exchanges around a ring */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 100000, TRIALS = 30, EXCHANGES = 100 };

/* Noise only adds time, so the fastest trial is the one that is printed. */
static void calls(void) {
  double best_message_seconds = 1;
  double best_clock_seconds = 1;
  int word = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    const double began = MPI_Wtime();
    for (int i = 0; i < CALLS; i++) {
      MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
      MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    const double between = MPI_Wtime();
    for (int i = 0; i < CALLS; i++) MPI_Wtime();
    const double ended = MPI_Wtime();

    if (between - began < best_message_seconds) best_message_seconds = between - began;
    if (ended - between < best_clock_seconds) best_clock_seconds = ended - between;
  }
  const double message_ns = best_message_seconds * 1e9 / CALLS;
  const double clock_ns = best_clock_seconds * 1e9 / CALLS;
  printf("%.2f %.2f\n", message_ns / 2, 2 * clock_ns);
}

static void shift(const char *out, char *in, int bytes, int to, int from) {
  MPI_Sendrecv(out, bytes, MPI_BYTE, to, 0, in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void halo(int bytes) {
  char *out = calloc(1, bytes);
  char *in = calloc(1, bytes);
  int me, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int right = (me + 1) % ranks;
  const int left = (me + ranks - 1) % ranks;

  MPI_Barrier(MPI_COMM_WORLD);
  const double began = MPI_Wtime();
  for (int i = 0; i < EXCHANGES; i++) {
    shift(out, in, bytes, left, right);
    shift(out, in, bytes, right, left);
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
