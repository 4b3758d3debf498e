/* The MPI library that the application loaded. library.c finds it, and groups.c asks it about ranks. */
#ifndef COMMBENCH_LIBRARY_H
#define COMMBENCH_LIBRARY_H

#include "counter.h"

/* Package counter writes this header from the tables of package abi. It defines HANDLES, NUMBERS and KNOWN_ABIS. */
#include "abis.h"

/* The functions that the counter calls for itself. A handle is passed as a word, and returned through a void *. */
#define HELPERS(H) \
  H(Barrier, word comm) \
  H(Cart_shift, word comm, int direction, int distance, int *source, int *destination) \
  H(Cartdim_get, word comm, int *dimensions) \
  H(Comm_group, word comm, void *group) \
  H(Comm_rank, word comm, int *rank) \
  H(Comm_remote_group, word comm, void *group) \
  H(Comm_remote_size, word comm, int *size) \
  H(Comm_size, word comm, int *size) \
  H(Comm_test_inter, word comm, int *is_inter) \
  H(Dist_graph_neighbors, word comm, int in, int *sources, int *in_weights, int out, int *targets, int *out_weights) \
  H(Dist_graph_neighbors_count, word comm, int *in, int *out, int *weighted) \
  H(Get_library_version, char *version, int *length) \
  H(Graph_neighbors, word comm, int rank, int most, int *neighbors) \
  H(Graph_neighbors_count, word comm, int rank, int *count) \
  H(Group_free, void *group) \
  H(Group_intersection, word group, word other, void *common) \
  H(Group_size, word group, int *size) \
  H(Group_translate_ranks, word group, int count, const int *ranks, word other, int *translated) \
  H(Topo_test, word comm, int *topology) \
  H(Type_size_x, word type, int64_t *size)

struct library {
  const char *path;
  /* A handle is an int or a pointer. The mask keeps the part of a word that is the handle. */
  word handle_mask;

#define HANDLE_FIELD(name) word name;
  HANDLES(HANDLE_FIELD)
#define NUMBER_FIELD(name) int name;
  NUMBERS(NUMBER_FIELD)
#define HELPER_FIELD(name, ...) int (*name)(__VA_ARGS__);
  HELPERS(HELPER_FIELD)
};
INTERNAL struct library mpi;

/* Returns the library's own symbol of that name, or the next tool's, or NULL. */
void *library_symbol(const char *name);
/* Fills in mpi, and says whether the library's ABI is a known one. */
bool library_adopt(void);

/* Returns the handle in an argument. Where a handle is an int, the rest of the word may hold anything. */
static inline word handle_in(word argument) { return argument & mpi.handle_mask; }

static inline word handle_at(const void *handles, int index) {
  if (mpi.handle_mask == UINT32_MAX) return ((const uint32_t *)handles)[index];
  return ((const word *)handles)[index];
}

enum { OUTSIDE_WORLD = -1 };

/* Translates a rank of comm, or of its remote group, into MPI_COMM_WORLD. The result may be OUTSIDE_WORLD. */
int world_rank(word comm, int rank);
/* Says whether all of comm's processes, local and remote, are in MPI_COMM_WORLD. */
bool within_world(word comm);

static inline bool is_intercommunicator(word comm) {
  int is_inter = 0;
  mpi.Comm_test_inter(comm, &is_inter);
  return is_inter;
}

#endif
