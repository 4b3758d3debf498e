/* A PMPI tool that prints what commbench must never do: give MPI memory of Go's heap,
 * or gather while rank 0 is timed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_RANGES = 4096, BOOKKEEPING_TAG = 102 };

struct range {
  const char *from, *to;
};

static struct range heap[MOST_RANGES];
static int ranges;

/* Go maps its heap at fixed addresses, from the program itself and so outside any shared library. */
void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  char *memory = (char *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
  if (memory == MAP_FAILED) return memory;

  /* The program lies in the first 4 GiB of the address space, and shared libraries lie far above. */
  const size_t end_of_program = (size_t)1 << 32;
  const size_t caller = (size_t)__builtin_return_address(0);
  const int is_heap = caller < end_of_program && (flags & MAP_FIXED);
  if (is_heap && ranges < MOST_RANGES) {
    heap[ranges] = (struct range){.from = memory, .to = memory + size};
    ranges++;
  }
  return memory;
}

static void inspect(const char *function, const void *memory) {
  const char *address = memory;
  for (int i = 0; i < ranges; i++) {
    const int is_inside = heap[i].from <= address && address < heap[i].to;
    if (is_inside) fprintf(stderr, "spy: Go memory in %s\n", function);
  }
}

/* Rank 0 calls MPI_Send only while it is timed. No rank's outcome may be waiting for it then. */
static void look_for_outcomes(void) {
  int rank, waiting;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Iprobe(MPI_ANY_SOURCE, BOOKKEEPING_TAG, MPI_COMM_WORLD, &waiting, MPI_STATUS_IGNORE);
  if (rank == 0 && waiting) fputs("spy: a rank gathered while rank 0 was being timed\n", stderr);
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  inspect(__func__, buffer);
  look_for_outcomes();
  return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status *status) {
  inspect(__func__, buffer);
  return PMPI_Recv(buffer, count, type, from, tag, comm, status);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *request) {
  inspect(__func__, buffer);
  inspect(__func__, request);
  return PMPI_Irecv(buffer, count, type, from, tag, comm, request);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  inspect(__func__, buffer);
  return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm) {
  inspect(__func__, in);
  inspect(__func__, out);
  return PMPI_Reduce(in, out, count, type, op, root, comm);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
  inspect(__func__, buffer);
  inspect(__func__, request);
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Finalize(void) {
  if (ranges > 0) fputs("spy: knows where Go's heap is\n", stderr);
  return PMPI_Finalize();
}
