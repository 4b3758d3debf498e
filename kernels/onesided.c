/* One-sided kernels. Each rank's receive buffer is a window, which stays locked for the whole task. */
#include "loop.h"

static cb_handle window(const struct cb_batch *b) { return cb_handle_in(b->made); }

static const char *open_window(struct cb_batch *b) {
  const size_t bytes = b->received.blocks == 0 ? 0 : (b->slots - 1) * b->stride + b->bytes;
  /* A library may have windows for some transports and not for others. */
  cb_Comm_set_errhandler(b->comm, cb_mpi.errors_return);
  const int failure = cb_Win_create(b->receive, bytes, 1, cb_mpi.info_null, b->comm, &b->made);
  cb_Comm_set_errhandler(b->comm, cb_mpi.errors_are_fatal);
  if (failure != 0) {
    return "MPI_Win_create failed, so the library may have no one-sided communication between these ranks. "
           "Open MPI 4 needs --env OMPI_MCA_osc=pt2pt for TCP";
  }
  cb_Win_lock_all(0, window(b));
  return NULL;
}

static void close_window(struct cb_batch *b) {
  cb_Win_unlock_all(window(b));
  cb_Win_free(&b->made);
}

/* Keeps the target's own reads and writes of its window apart from a batch's. The target spends the batch in this
 * barrier, where a library that needs its help can have it. */
static void synchronise_window(const struct cb_batch *b) {
  cb_Win_sync(window(b));
  cb_Barrier(b->comm);
  cb_Win_sync(window(b));
}

#define WITH_WINDOW \
  .set_up = open_window, .tear_down = close_window, \
  .before_batch = synchronise_window, .after_batch = synchronise_window

static int64_t put(const struct cb_batch *b, int i) {
  if (b->sent.blocks == 0) return 0;
  const int target = b->sent.peers[0];
  cb_Put(cb_send_slot(b, i), b->count, b->datatype, target, i * b->stride, b->count, b->datatype, window(b));
  cb_Win_flush(target, window(b));
  return cb_now();
}

CB_OPERATIONS(put, WITH_WINDOW, .repeat_chained = put)
