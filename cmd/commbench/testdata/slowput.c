/* Preloaded, this holds back some puts in a row, for 3 seconds in all, once the batches have become long. */
#include <mpi.h>
#include <unistd.h>

enum { FIRST_SLOW = 900, SLOW_PUTS = 30, DELAY_US = 100000 };

int MPI_Win_flush(int target, MPI_Win window) {
  static int flushes;
  flushes++;
  if (flushes >= FIRST_SLOW && flushes < FIRST_SLOW + SLOW_PUTS) usleep(DELAY_US);
  return PMPI_Win_flush(target, window);
}
