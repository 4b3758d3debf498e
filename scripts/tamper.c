/* A PMPI tool that plants known faults, for the tests and the benchmarks. Preload it into the ranks.
 *
 *   TAMPER_DELAY=BYTES:NS,...   delay each MPI_Send by the NS of the first BYTES that it does not exceed
 *   TAMPER_DAMAGE=alter|zero|stale   damage what rank 1 receives in MPI_Recv of 4096 bytes, from offset 100 on */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_DELAYS = 64, DAMAGED_SIZE = 4096, DAMAGED_FROM = 100 };

static struct { long bytes, ns; } delays[MOST_DELAYS];
static int delay_count;
static const char *damage;

__attribute__((constructor)) static void read_settings(void) {
  damage = getenv("TAMPER_DAMAGE");
  int length;
  for (const char *text = getenv("TAMPER_DELAY"); text && delay_count < MOST_DELAYS; text += length + (text[length] == ','), delay_count++)
    if (sscanf(text, "%ld:%ld%n", &delays[delay_count].bytes, &delays[delay_count].ns, &length) != 2) break;
}

static long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  for (int i = 0; i < delay_count; i++) {
    if (count > delays[i].bytes) continue;
    for (const long until = now() + delays[i].ns; now() < until;) continue;
    break;
  }
  return PMPI_Send(buffer, count, type, to, tag, comm);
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
