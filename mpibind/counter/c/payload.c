/* What each call sends. A collective's payload is the data that must leave the rank, once for each rank that needs it;
 * a reduction's operand leaves once. An argument that the standard says is ignored is never read. */
#include "counter.h"

#include <stdlib.h>

static int64_t count(word argument, int wide) { return wide ? (int64_t)argument : (int)argument; }
static int64_t element(word array, int i, int wide) { return wide ? ((const int64_t *)array)[i] : ((const int *)array)[i]; }
static int in_place(word buffer) { return buffer == CONSTANT(MPI_IN_PLACE); }

static int64_t bytes(int64_t elements, word type) {
  int64_t size = 0;
  if (elements > 0) CALL(Type_size_x, type, &size);
  return elements * size;
}

static struct traffic towards(enum class class, word partner, int64_t elements, word type) {
  if ((int)partner == CONSTANT(MPI_PROC_NULL)) return (struct traffic){0};
  return (struct traffic){bytes(elements, type), class, (int)partner};
}

struct traffic of_nothing(const word *a, int wide) { return (struct traffic){0}; }
struct traffic of_send(const word *a, int wide) { return towards(P2P, a[3], count(a[1], wide), a[2]); }
struct traffic of_partitioned(const word *a, int wide) { return towards(P2P, a[4], (int)a[1] * (int64_t)a[2], a[3]); }
struct traffic of_put(const word *a, int wide) { return towards(ONE_SIDED, a[3], count(a[1], wide), a[2]); }
struct traffic of_compare_and_swap(const word *a, int wide) { return towards(ONE_SIDED, a[4], 3, a[3]); }

static int operates(word op) { return (op & mpi.handle_mask) != CONSTANT(MPI_NO_OP); }

struct traffic of_fetch_and_op(const word *a, int wide) { return towards(ONE_SIDED, a[3], 1 + operates(a[5]), a[2]); }

struct traffic of_get_accumulate(const word *a, int wide) {
  struct traffic traffic = towards(ONE_SIDED, a[6], count(a[4], wide), a[5]);
  if (traffic.class != NOTHING && operates(a[10])) traffic.bytes += bytes(count(a[1], wide), a[2]);
  return traffic;
}

/* The ranks that a collective sends to: size of them, of which this one is number self, or -1 across an intercommunicator. */
struct team { int self, size, others; };

static struct team team_of(word comm) {
  struct team team = {-1, 0, 0};
  int inter = 0;
  CALL(Comm_test_inter, comm, &inter);
  if (inter) {
    CALL(Comm_remote_size, comm, &team.size);
  } else {
    CALL(Comm_size, comm, &team.size);
    CALL(Comm_rank, comm, &team.self);
  }
  team.others = team.size - !inter;
  return team;
}

static int is_root(struct team team, word root) { return (int)root == (team.self < 0 ? CONSTANT(MPI_ROOT) : team.self); }
static int sends_to_root(word comm, word root) { return (int)root >= 0 && (int)root != team_of(comm).self; }
static struct traffic payload(int64_t sent) { return (struct traffic){sent, COLLECTIVE, 0}; }

static int64_t to_others(struct team team, word counts, int wide) {
  int64_t sum = 0;
  for (int i = 0; i < team.size; i++) sum += i == team.self ? 0 : element(counts, i, wide);
  return sum;
}

static struct traffic from_root(word comm, word root, int64_t elements, word type) {
  const struct team team = team_of(comm);
  return payload(is_root(team, root) ? bytes(elements * team.others, type) : 0);
}

static struct traffic to_root(word comm, word root, int64_t elements, word type) { return payload(sends_to_root(comm, root) ? bytes(elements, type) : 0); }

struct traffic of_barrier(const word *a, int wide) { return payload(0); }
struct traffic of_bcast(const word *a, int wide) { return from_root(a[4], a[3], count(a[1], wide), a[2]); }
struct traffic of_scatter(const word *a, int wide) { return from_root(a[7], a[6], count(a[1], wide), a[2]); }
struct traffic of_gather(const word *a, int wide) { return to_root(a[7], a[6], count(a[1], wide), a[2]); }
struct traffic of_gatherv(const word *a, int wide) { return to_root(a[8], a[7], count(a[1], wide), a[2]); }
struct traffic of_reduce(const word *a, int wide) { return to_root(a[6], a[5], count(a[2], wide), a[3]); }
struct traffic of_allreduce(const word *a, int wide) { return payload(team_of(a[5]).others ? bytes(count(a[2], wide), a[3]) : 0); }

struct traffic of_scan(const word *a, int wide) {
  const struct team team = team_of(a[5]);
  return payload(team.self < team.size - 1 ? bytes(count(a[2], wide), a[3]) : 0);
}

struct traffic of_scatterv(const word *a, int wide) {
  const struct team team = team_of(a[8]);
  return payload(is_root(team, a[7]) ? bytes(to_others(team, a[1], wide), a[3]) : 0);
}

/* Alltoall too: each other rank gets one block. */
struct traffic of_allgather(const word *a, int wide) {
  const word *side = in_place(a[0]) ? a + 3 : a;
  return payload(bytes(count(side[1], wide) * team_of(a[6]).others, side[2]));
}

struct traffic of_allgatherv(const word *a, int wide) {
  const struct team team = team_of(a[7]);
  return payload(in_place(a[0]) ? bytes(element(a[4], team.self, wide) * team.others, a[6]) : bytes(count(a[1], wide) * team.others, a[2]));
}

struct traffic of_alltoallv(const word *a, int wide) {
  const word *side = in_place(a[0]) ? a + 4 : a;
  return payload(bytes(to_others(team_of(a[8]), side[1], wide), side[3]));
}

struct traffic of_alltoallw(const word *a, int wide) {
  const word *side = in_place(a[0]) ? a + 4 : a;
  const struct team team = team_of(a[8]);
  int64_t sum = 0;
  for (int i = 0; i < team.size; i++) sum += i == team.self ? 0 : bytes(element(side[1], i, wide), handle_at(side[3], i));
  return payload(sum);
}

/* The counts of a reduce-scatter are for the rank's own group, also across an intercommunicator. */
static struct team scattered(word comm) {
  struct team team = team_of(comm);
  CALL(Comm_size, comm, &team.size);
  team.others = team.size - (team.self >= 0);
  return team;
}

struct traffic of_reduce_scatter(const word *a, int wide) { return payload(bytes(to_others(scattered(a[5]), a[2], wide), a[3])); }
struct traffic of_reduce_scatter_block(const word *a, int wide) { return payload(bytes(count(a[2], wide) * scattered(a[5]).others, a[3])); }

/* Sums a neighbourhood collective's blocks. counts and types are arrays where each_count and each_type say so. */
static struct traffic to_neighbors(word comm, word counts, int each_count, word types, int each_type, int wide) {
  int topology = 0, self = 0, in = 0, out = 0, weighted = 0;
  CALL(Topo_test, comm, &topology);
  CALL(Comm_rank, comm, &self);
  if (topology == CONSTANT(MPI_CART)) {
    CALL(Cartdim_get, comm, &out);
    out *= 2;
  } else if (topology == CONSTANT(MPI_GRAPH)) {
    CALL(Graph_neighbors_count, comm, self, &out);
  } else {
    CALL(Dist_graph_neighbors_count, comm, &in, &out, &weighted);
  }
  int *ranks = malloc((2 * (out + in) + 1) * sizeof *ranks);
  if (!ranks) {
    tally_failed = 1;
    return payload(0);
  }
  if (topology == CONSTANT(MPI_CART)) {
    for (int i = 0; i < out; i += 2) CALL(Cart_shift, comm, i / 2, 1, ranks + i, ranks + i + 1);
  } else if (topology == CONSTANT(MPI_GRAPH)) {
    CALL(Graph_neighbors, comm, self, out, ranks);
  } else {
    CALL(Dist_graph_neighbors, comm, in, ranks + 2 * out, ranks + 2 * out + in, out, ranks, ranks + out);
  }
  int64_t sum = 0;
  for (int i = 0; i < out; i++)
    if (ranks[i] >= 0 && ranks[i] != self) sum += bytes(each_count ? element(counts, i, wide) : count(counts, wide), each_type ? handle_at(types, i) : types);
  free(ranks);
  return payload(sum);
}

struct traffic of_neighbor(const word *a, int wide) { return to_neighbors(a[6], a[1], 0, a[2], 0, wide); }
struct traffic of_neighbor_allgatherv(const word *a, int wide) { return to_neighbors(a[7], a[1], 0, a[2], 0, wide); }
struct traffic of_neighbor_alltoallv(const word *a, int wide) { return to_neighbors(a[8], a[1], 1, a[3], 0, wide); }
struct traffic of_neighbor_alltoallw(const word *a, int wide) { return to_neighbors(a[8], a[1], 1, a[3], 1, wide); }
