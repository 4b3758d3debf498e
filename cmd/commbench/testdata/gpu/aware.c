/* A PMPI tool that makes any library take the memory of the stand-in driver. It hands the library a second mapping of
 * that memory, as a GPU does for a network adapter. So it serves nonblocking, persistent and one-sided calls alike.
 *
 *   AWARE_LACKS=NAME    that function gets the GPU's own addresses, as in a library whose support has a gap
 *   AWARE_ABORTS=NAME   that function aborts on a GPU's address, as a transport does that cannot register it */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

char *standin_reach(const char *address, size_t size);

static int is_named(const char *variable, const char *function) {
  const char *named = getenv(variable);
  return named && strcmp(named, function) == 0;
}

static char *reach(const char *function, char *argument) {
  char *reached = standin_reach(argument, 0);
  if (!reached || is_named("AWARE_LACKS", function)) return argument;
  if (is_named("AWARE_ABORTS", function)) abort();
  return reached;
}

/* On 64-bit Linux each argument has a word to itself, so one signature serves every function and every ABI. */
#define WORDS(each) \
  each(a), each(b), each(c), each(d), each(e), each(f), each(g), each(h), each(i), each(j), each(k), each(l)
#define DECLARE(word) char *word
#define REACH(word) reach(__func__, word)
#define AWARE(name) \
  int MPI_##name(WORDS(DECLARE)) { \
    static int (*next)(WORDS(DECLARE)); \
    if (!next) next = dlsym(RTLD_NEXT, __func__); \
    return next(WORDS(REACH)); \
  }
#define EACH_MODE(blocking, nonblocking) AWARE(blocking) AWARE(nonblocking) AWARE(blocking##_init)

EACH_MODE(Send, Isend)
EACH_MODE(Ssend, Issend)
EACH_MODE(Recv, Irecv)
AWARE(Sendrecv)

EACH_MODE(Allgather, Iallgather)
EACH_MODE(Allgatherv, Iallgatherv)
EACH_MODE(Allreduce, Iallreduce)
EACH_MODE(Alltoall, Ialltoall)
EACH_MODE(Alltoallv, Ialltoallv)
EACH_MODE(Alltoallw, Ialltoallw)
EACH_MODE(Bcast, Ibcast)
EACH_MODE(Gather, Igather)
EACH_MODE(Gatherv, Igatherv)
EACH_MODE(Neighbor_allgather, Ineighbor_allgather)
EACH_MODE(Neighbor_alltoall, Ineighbor_alltoall)
EACH_MODE(Reduce, Ireduce)
EACH_MODE(Reduce_scatter, Ireduce_scatter)
EACH_MODE(Reduce_scatter_block, Ireduce_scatter_block)
EACH_MODE(Scan, Iscan)
EACH_MODE(Scatter, Iscatter)
EACH_MODE(Scatterv, Iscatterv)

AWARE(Win_create)
AWARE(Put)
AWARE(Get)
AWARE(Accumulate)
AWARE(Get_accumulate)
AWARE(Fetch_and_op)
AWARE(Compare_and_swap)
