/* A PMPI tool that plants known faults, for the tests and the benchmarks. Preload it into the ranks.
 *
 *   TAMPER_DELAY=BYTES:NS,...        delay each MPI_Send by the NS of the first BYTES that it does not exceed
 *   TAMPER_DAMAGE=alter|zero|stale   damage what rank 1 receives in MPI_Recv of 4096 bytes, from offset 100 on
 *   TAMPER_FLIP=N                    flip one bit in one of N messages of 64 bytes or more, at random: in what
 *                                    MPI_Send and MPI_Isend send, and in what MPI_Allreduce and MPI_Alltoall return
 *   TAMPER_STALL=N:MS                hold one MPI_Send in N back for MS milliseconds, at random
 *   TAMPER_NOISE=PERIOD:US           take US of every PERIOD microseconds from MPI_Allreduce, as a daemon would
 *   TAMPER_HOST=NAME                 do those three on that host alone; TAMPER_RANK=N, in that rank alone */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DELAYS = 64, DAMAGED_RANK = 1, DAMAGED_SIZE = 4096, DAMAGED_FROM = 100, SMALLEST_FLIPPED = 64 };

/* Messages of up to that many bytes wait for that many nanoseconds. */
struct delay {
  long bytes, ns;
};

static struct delay delays[MOST_DELAYS];
static int delay_count;
static const char *damage;
static long flip_one_in;
static long stall_one_in, stall_ms;
static long noise_period_us, noise_us;

static long now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

static int is_chosen_host(void) {
  const char *chosen = getenv("TAMPER_HOST");
  if (!chosen) return 1;
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  return strcmp(chosen, host) == 0;
}

/* MPI has not started yet, so the rank comes from the launcher's variables. */
static int is_chosen_rank(void) {
  const char *chosen = getenv("TAMPER_RANK");
  if (!chosen) return 1;
  const char *rank = getenv("PMI_RANK");
  if (!rank) rank = getenv("OMPI_COMM_WORLD_RANK");
  return rank && strcmp(chosen, rank) == 0;
}

static void read_delays(const char *text) {
  while (delay_count < MOST_DELAYS) {
    struct delay *delay = &delays[delay_count];
    int length;
    const int fields = sscanf(text, "%ld:%ld%n", &delay->bytes, &delay->ns, &length);
    if (fields != 2) return;
    delay_count++;
    text += length;
    if (*text == ',') text++;
  }
}

__attribute__((constructor)) static void read_settings(void) {
  damage = getenv("TAMPER_DAMAGE");
  const char *delay = getenv("TAMPER_DELAY");
  if (delay) read_delays(delay);

  if (!is_chosen_host() || !is_chosen_rank()) return;
  srand48(now());
  const char *flip = getenv("TAMPER_FLIP");
  if (flip) flip_one_in = atol(flip);
  const char *noise = getenv("TAMPER_NOISE");
  if (noise) sscanf(noise, "%ld:%ld", &noise_period_us, &noise_us);
  const char *stall = getenv("TAMPER_STALL");
  if (stall) sscanf(stall, "%ld:%ld", &stall_one_in, &stall_ms);
}

static int by_chance(long one_in) { return one_in > 0 && lrand48() % one_in == 0; }

/* Draws whether this message is to be corrupted. Returns its size in bytes if so, and otherwise 0. */
static size_t size_to_corrupt(int count, MPI_Datatype type) {
  if (!by_chance(flip_one_in)) return 0;
  int element_size = 0;
  const int error = PMPI_Type_size(type, &element_size);
  if (error) return 0;
  const size_t size = (size_t)count * element_size;
  if (size < SMALLEST_FLIPPED) return 0;
  return size;
}

static void flip_bit(char *message, size_t size) {
  const size_t byte = lrand48() % size;
  const int bit = lrand48() % 8;
  message[byte] ^= 1 << bit;
}

/* Returns the buffer to send. The sender's own stays as it is, as it would with a bad adapter.
 * A corrupted copy is never freed, since a nonblocking send may still be reading it. */
static const void *perhaps_corrupted(const void *buffer, int count, MPI_Datatype type) {
  const size_t size = size_to_corrupt(count, type);
  if (size == 0) return buffer;
  char *copy = malloc(size);
  if (!copy) return buffer;
  memcpy(copy, buffer, size);
  flip_bit(copy, size);
  return copy;
}

static void perhaps_corrupt_result(void *result, int count, MPI_Datatype type) {
  const size_t size = size_to_corrupt(count, type);
  if (size > 0) flip_bit(result, size);
}

/* It spins, because a sleep is far too coarse for a delay of microseconds. */
static void spin(long ns) {
  const long until = now() + ns;
  while (now() < until) continue;
}

static void delay_message(int bytes) {
  for (int i = 0; i < delay_count; i++) {
    if (bytes <= delays[i].bytes) {
      spin(delays[i].ns);
      return;
    }
  }
}

static void damage_message(char *message) {
  static char first_message[DAMAGED_SIZE];
  static int has_first_message;
  if (!has_first_message) {
    memcpy(first_message, message, DAMAGED_SIZE);
    has_first_message = 1;
  }

  if (strcmp(damage, "alter") == 0) {
    message[DAMAGED_FROM] ^= 0x10;
  } else if (strcmp(damage, "zero") == 0) {
    memset(message + DAMAGED_FROM, 0, DAMAGED_SIZE - DAMAGED_FROM);
  } else if (strcmp(damage, "stale") == 0) {
    memcpy(message, first_message, DAMAGED_SIZE);
  }
}

static int world_rank(void) {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  delay_message(count);
  if (by_chance(stall_one_in)) usleep(1000 * stall_ms);
  const void *sent = perhaps_corrupted(buffer, count, type);
  return PMPI_Send(sent, count, type, to, tag, comm);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *request) {
  /* The faults are planted in what commbench measures, and not in the steps and outcomes that its ranks pass on. */
  enum { BOOKKEEPING_TAG = 102 };
  const void *sent = tag == BOOKKEEPING_TAG ? buffer : perhaps_corrupted(buffer, count, type);
  return PMPI_Isend(sent, count, type, to, tag, comm, request);
}

static void wait_out_noise(void) {
  while (noise_period_us && now() / 1000 % noise_period_us < noise_us) continue;
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  wait_out_noise();
  const int error = PMPI_Allreduce(in, out, count, type, op, comm);
  perhaps_corrupt_result(out, count, type);
  return error;
}

int MPI_Alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                 MPI_Comm comm) {
  const int error = PMPI_Alltoall(in, in_count, in_type, out, out_count, out_type, comm);
  perhaps_corrupt_result(out, out_count, out_type);
  return error;
}

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Status *status) {
  const int error = PMPI_Recv(buffer, count, type, from, tag, comm, status);
  if (damage && count == DAMAGED_SIZE && world_rank() == DAMAGED_RANK) damage_message(buffer);
  return error;
}
