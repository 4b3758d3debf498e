/* A PMPI tool that plants known faults, for the tests and the benchmarks. Preload it into the ranks.
 *
 *   TAMPER_DELAY=BYTES:NS,...        delay each MPI_Send by the NS of the first BYTES that it does not exceed
 *   TAMPER_DAMAGE=alter|zero|stale   damage what rank 1 receives in MPI_Recv of 4096 bytes, from offset 100 on
 *   TAMPER_FLIP=N                    flip one bit in one of N messages of 64 bytes or more, at random: in what
 *                                    MPI_Send and MPI_Isend send, and in what MPI_Allreduce and MPI_Alltoall return
 *   TAMPER_STALL=N:MS                hold one MPI_Send in N back for MS milliseconds, at random
 *   TAMPER_HOST=NAME                 flip and stall on that host alone; TAMPER_RANK=N, in that rank alone */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DELAYS = 64, DAMAGED_SIZE = 4096, DAMAGED_FROM = 100, SMALLEST_FLIPPED = 64 };

static struct { long bytes, ns; } delays[MOST_DELAYS];
static int delay_count;
static const char *damage;
static long flip_one_in, stall_one_in, stall_ms;

static long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

static int is_chosen(void) {
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
  if (getenv("TAMPER_HOST") && strcmp(getenv("TAMPER_HOST"), host)) return 0;
  return !getenv("TAMPER_RANK") || (rank && !strcmp(getenv("TAMPER_RANK"), rank));
}

__attribute__((constructor)) static void read_settings(void) {
  damage = getenv("TAMPER_DAMAGE");
  int length;
  for (const char *text = getenv("TAMPER_DELAY"); text && delay_count < MOST_DELAYS; text += length + (text[length] == ','), delay_count++)
    if (sscanf(text, "%ld:%ld%n", &delays[delay_count].bytes, &delays[delay_count].ns, &length) != 2) break;
  if (!is_chosen()) return;
  srand48(now());
  if (getenv("TAMPER_FLIP")) flip_one_in = atol(getenv("TAMPER_FLIP"));
  if (getenv("TAMPER_STALL")) sscanf(getenv("TAMPER_STALL"), "%ld:%ld", &stall_one_in, &stall_ms);
}

static int by_chance(long one_in) { return one_in > 0 && lrand48() % one_in == 0; }

/* Returns the size of a message that is to be spoilt, or 0. */
static size_t to_spoil(int count, MPI_Datatype type) {
  int size = 0;
  if (!by_chance(flip_one_in) || PMPI_Type_size(type, &size)) return 0;
  return (size_t)count * size >= SMALLEST_FLIPPED ? (size_t)count * size : 0;
}

static void flip_bit(char *message, size_t size) { message[lrand48() % size] ^= 1 << lrand48() % 8; }

/* The sender's own buffer stays as it is, as it would with a bad adapter. The copy is never freed. */
static const void *perhaps_spoilt(const void *buffer, int count, MPI_Datatype type) {
  const size_t size = to_spoil(count, type);
  char *copy = size ? malloc(size) : NULL;
  if (!copy) return buffer;
  flip_bit(memcpy(copy, buffer, size), size);
  return copy;
}

static int spoil_result(int error, void *result, int count, MPI_Datatype type) {
  const size_t size = to_spoil(count, type);
  if (size) flip_bit(result, size);
  return error;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  for (int i = 0; i < delay_count; i++) {
    if (count > delays[i].bytes) continue;
    for (const long until = now() + delays[i].ns; now() < until;) continue;
    break;
  }
  if (by_chance(stall_one_in)) usleep(1000 * stall_ms);
  return PMPI_Send(perhaps_spoilt(buffer, count, type), count, type, to, tag, comm);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
  return PMPI_Isend(perhaps_spoilt(buffer, count, type), count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return spoil_result(PMPI_Allreduce(in, out, count, type, op, comm), out, count, type);
}

int MPI_Alltoall(const void *in, int n, MPI_Datatype type, void *out, int count, MPI_Datatype as, MPI_Comm comm) {
  return spoil_result(PMPI_Alltoall(in, n, type, out, count, as, comm), out, count, as);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status *status) {
  static char first[DAMAGED_SIZE];
  static int seen;
  const int error = PMPI_Recv(buffer, count, type, from, tag, comm, status);
  int rank = 0;
  if (!damage || count != DAMAGED_SIZE || PMPI_Comm_rank(MPI_COMM_WORLD, &rank) || rank != 1) return error;
  char *part = (char *)buffer + DAMAGED_FROM;
  if (!seen++) memcpy(first, buffer, DAMAGED_SIZE);
  if (damage[0] == 'a') *part ^= 0x10;
  if (damage[0] == 'z') memset(part, 0, DAMAGED_SIZE - DAMAGED_FROM);
  if (damage[0] == 's') memcpy(buffer, first, DAMAGED_SIZE);
  return error;
}
