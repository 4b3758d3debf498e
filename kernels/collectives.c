/* One call of a collective. like_name serves every MPI function that has the signature of the one named. */
#include <stdlib.h>

#include "requests.h"

/* Defines the operations name and name_by_request. They call the kernel's function, which has the signature of
 * MPI_Like or of its nonblocking or persistent form, with these arguments. others has any further operations. */
#define COLLECTIVE_WITH(others, name, Like, ...) \
  static void name(const struct cb_batch *b, int i) { cb_like_##Like(b->function, __VA_ARGS__); } \
  static int post_##name(const struct cb_batch *b, int i) { \
    if (b->mode == CB_PERSISTENT) { \
      cb_like_##Like##_init(b->function, __VA_ARGS__, cb_mpi.info_null, b->requests); \
    } else { \
      cb_like_##Like##_nonblocking(b->function, __VA_ARGS__, b->requests); \
    } \
    return 1; \
  } \
  CB_OPERATIONS(name, .repeat = name, CB_LIST others) \
  CB_OPERATIONS(name##_by_request, .post = post_##name, .repeat = cb_start_and_finish, CB_LIST others)
#define COLLECTIVE(...) COLLECTIVE_WITH((), __VA_ARGS__)

#define SEND cb_send_slot(b, i)
#define RECEIVE cb_receive_slot(b, i)
/* How a call describes a buffer: as blocks of the message size, as the rank's one block, or as blocks that differ. */
#define EVEN b->count, b->datatype
#define ONE(blocks) (blocks).counts[0], b->datatype
#define UNEVEN(blocks) (blocks).counts, (blocks).offsets, b->datatype

COLLECTIVE(like_barrier, Barrier, b->comm)
COLLECTIVE(like_bcast, Bcast, b->rank == b->root ? SEND : RECEIVE, EVEN, b->root, b->comm)
COLLECTIVE(like_reduce, Reduce, SEND, RECEIVE, EVEN, b->op, b->root, b->comm)
COLLECTIVE(like_allreduce, Allreduce, SEND, RECEIVE, EVEN, b->op, b->comm)
COLLECTIVE(like_gather, Gather, SEND, EVEN, RECEIVE, EVEN, b->root, b->comm)
COLLECTIVE(like_allgather, Allgather, SEND, EVEN, RECEIVE, EVEN, b->comm)
COLLECTIVE(alltoallv, Alltoallv, SEND, UNEVEN(b->sent), RECEIVE, UNEVEN(b->received), b->comm)
COLLECTIVE(allgatherv, Allgatherv, SEND, ONE(b->sent), RECEIVE, UNEVEN(b->received), b->comm)
COLLECTIVE(gatherv, Gatherv, SEND, ONE(b->sent), RECEIVE, UNEVEN(b->received), b->root, b->comm)
COLLECTIVE(scatterv, Scatterv, SEND, UNEVEN(b->sent), RECEIVE, ONE(b->received), b->root, b->comm)
COLLECTIVE(reduce_scatter, Reduce_scatter, SEND, RECEIVE, b->sent.counts, b->datatype, b->op, b->comm)

static const char *list_types(struct cb_batch *b) {
  b->types = malloc(b->sent.blocks * sizeof(cb_handle));
  if (b->types == NULL) return "there is no memory for its list of types";
  for (int block = 0; block < b->sent.blocks; block++) cb_store_handle(b->types, block, b->datatype);
  return NULL;
}

static void free_types(struct cb_batch *b) { free(b->types); }

/* Its elements are bytes, so its offsets are in bytes too. */
COLLECTIVE_WITH((.set_up = list_types, .tear_down = free_types), alltoallw, Alltoallw,
                SEND, b->sent.counts, b->sent.offsets, b->types,
                RECEIVE, b->received.counts, b->received.offsets, b->types, b->comm)

/* The ranks keep their numbers. Any equal weights will do, and need no constant of the ABI. */
static const char *join_neighbours(struct cb_batch *b) {
  const struct cb_blocks neighbours = b->received;
  const int *weights = neighbours.counts;
  cb_Dist_graph_create_adjacent(b->comm, neighbours.blocks, neighbours.peers, weights,
                                neighbours.blocks, neighbours.peers, weights, cb_mpi.info_null, 0, &b->made);
  return NULL;
}

static void leave_neighbours(struct cb_batch *b) { cb_Comm_free(&b->made); }

COLLECTIVE_WITH((.set_up = join_neighbours, .tear_down = leave_neighbours),
                halo, Allgather, SEND, EVEN, RECEIVE, EVEN, cb_handle_in(b->made))
