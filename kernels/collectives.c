/* One call of a collective. like_name serves every MPI function that has the signature of the one named. */
#include "loop.h"

static void like_barrier(const struct cb_batch *b, int i) { cb_like_Barrier(b->function, b->comm); }
CB_OPERATIONS(like_barrier, .repeat = like_barrier)

static void like_bcast(const struct cb_batch *b, int i) {
  char *data = b->rank == b->root ? cb_send_slot(b, i) : cb_receive_slot(b, i);
  cb_like_Bcast(b->function, data, b->count, b->datatype, b->root, b->comm);
}
CB_OPERATIONS(like_bcast, .repeat = like_bcast)

static void like_reduce(const struct cb_batch *b, int i) {
  const char *send = cb_send_slot(b, i);
  char *receive = cb_receive_slot(b, i);
  cb_like_Reduce(b->function, send, receive, b->count, b->datatype, b->op, b->root, b->comm);
}
CB_OPERATIONS(like_reduce, .repeat = like_reduce)

static void like_allreduce(const struct cb_batch *b, int i) {
  const char *send = cb_send_slot(b, i);
  char *receive = cb_receive_slot(b, i);
  cb_like_Allreduce(b->function, send, receive, b->count, b->datatype, b->op, b->comm);
}
CB_OPERATIONS(like_allreduce, .repeat = like_allreduce)

static void like_gather(const struct cb_batch *b, int i) {
  const char *send = cb_send_slot(b, i);
  char *receive = cb_receive_slot(b, i);
  cb_like_Gather(b->function, send, b->count, b->datatype, receive, b->count, b->datatype, b->root, b->comm);
}
CB_OPERATIONS(like_gather, .repeat = like_gather)

static void like_allgather(const struct cb_batch *b, int i) {
  const char *send = cb_send_slot(b, i);
  char *receive = cb_receive_slot(b, i);
  cb_like_Allgather(b->function, send, b->count, b->datatype, receive, b->count, b->datatype, b->comm);
}
CB_OPERATIONS(like_allgather, .repeat = like_allgather)

static void alltoallv(const struct cb_batch *b, int i) {
  cb_Alltoallv(cb_send_slot(b, i), b->sent.counts, b->sent.offsets, b->datatype,
               cb_receive_slot(b, i), b->received.counts, b->received.offsets, b->datatype, b->comm);
}
CB_OPERATIONS(alltoallv, .repeat = alltoallv)
