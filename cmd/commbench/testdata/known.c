/* A preloaded layer whose behaviour is known, to hold commbench's figures and checks against.
 *
 * An MPI_Iallreduce takes TOTAL_NS. KNOWN_OVERLAP percent of that passes by itself after the call, as if an adapter did
 * the work, and the rest is spent in MPI_Wait. With KNOWN_LOST_UPDATE, one MPI_Accumulate in that many does nothing.
 * With KNOWN_NO_WINDOWS, no window can be made. */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

enum { TOTAL_NS = 1000000 };

static long long offloaded_until, left_for_wait_ns;
static int accumulates;

static int setting(const char *name) { return getenv(name) == NULL ? 0 : atoi(getenv(name)); }

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void spin_until(long long end) {
  while (now() < end) {
  }
}

int MPI_Iallreduce(const void *send, void *receive, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   MPI_Request *request) {
  const long long offloaded_ns = TOTAL_NS / 100 * setting("KNOWN_OVERLAP");
  offloaded_until = now() + offloaded_ns;
  left_for_wait_ns = TOTAL_NS - offloaded_ns;
  *request = MPI_REQUEST_NULL;
  return PMPI_Allreduce(send, receive, count, type, op, comm);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  spin_until(offloaded_until);
  spin_until(now() + left_for_wait_ns);
  left_for_wait_ns = 0;
  return PMPI_Wait(request, status);
}

int MPI_Accumulate(const void *data, int count, MPI_Datatype type, int target, MPI_Aint offset, int target_count,
                   MPI_Datatype target_type, MPI_Op op, MPI_Win window) {
  const int period = setting("KNOWN_LOST_UPDATE");
  if (period > 0 && ++accumulates % period == 0) return MPI_SUCCESS;
  return PMPI_Accumulate(data, count, type, target, offset, target_count, target_type, op, window);
}

int MPI_Win_create(void *base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *window) {
  if (setting("KNOWN_NO_WINDOWS")) return MPI_ERR_WIN;
  return PMPI_Win_create(base, bytes, unit, info, comm, window);
}
