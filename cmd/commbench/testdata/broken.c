/* A PMPI tool that stands for a library with broken collectives. On rank 1, MPI_Scan crashes and MPI_Gatherv hangs. */
#include <mpi.h>
#include <signal.h>
#include <unistd.h>

static int is_broken_rank(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank == 1;
}

int MPI_Scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  if (is_broken_rank(comm)) raise(SIGKILL);
  return PMPI_Scan(in, out, count, type, op, comm);
}

int MPI_Gatherv(const void *in, int in_count, MPI_Datatype in_type, void *out, const int counts[], const int offsets[],
                MPI_Datatype out_type, int root, MPI_Comm comm) {
  while (is_broken_rank(comm)) pause();
  return PMPI_Gatherv(in, in_count, in_type, out, counts, offsets, out_type, root, comm);
}
