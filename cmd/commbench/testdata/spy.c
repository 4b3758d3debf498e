/* A PMPI tool that prints what commbench must never do: give MPI memory of Go's heap,
 * or gather while rank 0 is timed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RANGES = 4096 };

struct range {
  const char *from, *to;
};

static struct range heap[MOST_RANGES];
static int ranges;
static long last_send;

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

static long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  inspect(__func__, buffer);
  last_send = now();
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

int MPI_Ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request *request) {
  inspect(__func__, buffer);
  return PMPI_Ibcast(buffer, count, type, root, comm, request);
}

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm) {
  inspect(__func__, in);
  inspect(__func__, out);
  return PMPI_Reduce(in, out, count, type, op, root, comm);
}

/* Each gather is followed by a reduction of the spy's own, in which rank 0 learns when the first rank began it. */
int MPI_Igatherv(const void *in, int count, MPI_Datatype type, void *out, const int counts[], const int offsets[],
                 MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request) {
  const long began = now();
  inspect(__func__, in);
  inspect(__func__, out);
  inspect(__func__, counts);
  inspect(__func__, offsets);

  int rank;
  long first = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Reduce(&began, &first, 1, MPI_LONG, MPI_MIN, 0, comm);
  if (rank == 0 && first < last_send) fputs("spy: a rank gathered while rank 0 was being timed\n", stderr);
  return PMPI_Igatherv(in, count, type, out, counts, offsets, out_type, root, comm, request);
}

int MPI_Finalize(void) {
  if (ranges > 0) fputs("spy: knows where Go's heap is\n", stderr);
  return PMPI_Finalize();
}
