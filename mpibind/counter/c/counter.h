/* The counter: a PMPI library that is preloaded into an application, and needs no mpi.h.
 *
 * On 64-bit Linux every argument of an MPI function, whether int, count, handle or pointer, has a
 * register or a stack word to itself. So the wrappers pass words on, and one build serves every ABI. */
#ifndef COMMBENCH_COUNTER_H
#define COMMBENCH_COUNTER_H

#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>

#include "functions.h"

#pragma GCC visibility push(hidden)

typedef uintptr_t word;
_Static_assert(sizeof(word) == 8, "the counter is for 64-bit systems");

enum function {
#define X(name, ...) F_##name,
  FUNCTIONS
#undef X
  FUNCTION_COUNT
};
extern const char *const function_names[FUNCTION_COUNT];

/* library.c: the MPI library that the application loaded. */

struct constants {
  word MPI_COMM_WORLD, MPI_NO_OP, MPI_IN_PLACE;
  int MPI_PROC_NULL, MPI_ROOT, MPI_CART, MPI_GRAPH;
};
#define HELPERS(H) \
  H(Barrier) H(Cart_shift) H(Cartdim_get) H(Comm_group) H(Comm_rank) H(Comm_remote_group) H(Comm_remote_size) H(Comm_size) \
  H(Comm_test_inter) H(Dist_graph_neighbors) H(Dist_graph_neighbors_count) H(Get_library_version) H(Graph_neighbors) \
  H(Graph_neighbors_count) H(Group_free) H(Group_intersection) H(Group_size) H(Group_translate_ranks) H(Topo_test) H(Type_size_x)
extern struct library {
  struct constants constants;
  /* A handle is an int or a pointer; this keeps the part of a word that is one. */
  word handle_mask;
  const char *path;
#define H(name) void *name;
  HELPERS(H)
#undef H
} mpi;
#define CONSTANT(name) (mpi.constants.name)
/* Calls a function with up to eight words. Those that it does not take do no harm. */
#define CALL(name, ...) CALL_WITH(mpi.name, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0)
#define CALL_WITH(f, a, b, c, d, e, g, h, i, ...) \
  ((int (*)(word, word, word, word, word, word, word, word))(f))((word)(a), (word)(b), (word)(c), (word)(d), (word)(e), (word)(g), (word)(h), (word)(i))

/* The library's own function of that name, or the next tool's. */
void *library_function(const char *name);
/* Fills in mpi, and says whether the library's ABI is a known one. */
int library_adopt(void);
word handle_at(word array, int index);
/* A rank of comm, or of its remote group, in MPI_COMM_WORLD, or -1. */
int world_rank(word comm, int rank);
/* Whether all of comm's processes, local and remote, are in MPI_COMM_WORLD. */
int within_world(word comm);

/* payload.c: what a call sends. */

enum class { NOTHING, P2P, COLLECTIVE, ONE_SIDED, CLASS_COUNT };
struct traffic {
  int64_t bytes;
  enum class class;
  /* The partner of a point-to-point message, in its communicator. */
  int partner;
};
/* a holds the call's arguments. wide is set for the large-count form. */
typedef struct traffic measure(const word *a, int wide);
#define M(name) measure of_##name;
MEASURES(M)
#undef M

/* tally.c: the counts. Each thread has its own, so that counting takes no lock. */

struct map {
  struct slot { word key; int index; void *value; } *slots;
  size_t capacity, used;
};
struct count { uint64_t number, bytes; };
struct partner {
  struct partner *next;
  int rank;
  struct count sent;
};
struct tally {
  struct tally *next;
  int in_use;
  struct { struct count calls; uint64_t ticks; } functions[FUNCTION_COUNT];
  struct count sizes[CLASS_COUNT][64];
  uint64_t wait_ticks;
  struct partner *partners;
  /* by_route finds a partner by communicator and rank, for as long as no communicator is freed. */
  struct map by_rank, by_route;
  unsigned generation;
};
extern struct tally *tallies;
/* Set once memory has run out, after which the counts are not whole. */
extern int tally_failed;

struct tally *tally_claim(void);
/* Counts traffic for a function. comm is needed for a point-to-point message alone. */
void tally_add(struct tally *, enum function, struct traffic, word comm);
/* within_world, remembered. */
int tally_within_world(struct tally *, word comm);
void tally_forget_routes(void);
/* A persistent request sends the same at every start. NOTHING forgets it. */
void request_remember(word request, struct traffic);
struct traffic request_traffic(word request);

/* report.c: the line to the supervisor. */

extern struct settings { int counting, timed, synced; } settings;
uint64_t monotonic_ns(void);
void report_begin(void);
void report_end(const char *state);

static inline uint64_t ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  return monotonic_ns();
#endif
}

#pragma GCC visibility pop

#endif
