/* One-sided kernels. Rank 0 is the origin and rank 1 the target, unless they run both ways. */
#include <string.h>

#include "loop.h"

enum { PAGE_BYTES = 4096 };

static cb_handle window(const struct cb_batch *b) { return cb_handle_in(b->made); }
static int partner(const struct cb_batch *b) { return 1 - b->rank; }
static int is_origin(const struct cb_batch *b) { return b->rank == 0 || b->one_sided.both_ways; }
static int is_target(const struct cb_batch *b) { return b->rank == 1 || b->one_sided.both_ways; }

static int make_window(struct cb_batch *b) {
  struct cb_one_sided *w = &b->one_sided;
  /* MPICH 4.0 misplaces an allocated window if the one before it has an odd size. */
  const size_t padded = (w->bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  /* A library may have windows for some transports and not for others. */
  cb_Comm_set_errhandler(b->comm, cb_mpi.errors_return);
  const int failure = w->allocated ? cb_Win_allocate(padded, 1, cb_mpi.info_null, b->comm, &w->memory, &b->made)
                                   : cb_Win_create(w->buffer, w->bytes, 1, cb_mpi.info_null, b->comm, &b->made);
  cb_Comm_set_errhandler(b->comm, cb_mpi.errors_are_fatal);
  return failure;
}

static const char *open_window(struct cb_batch *b, char *buffer, size_t bytes) {
  b->one_sided.buffer = buffer;
  b->one_sided.bytes = is_target(b) ? bytes : 0;
  if (make_window(b) != 0) {
    return "the library could not make a window, so it may have no one-sided communication between these ranks. "
           "Open MPI 4 needs --env OMPI_MCA_osc=pt2pt for TCP";
  }
  if (b->one_sided.sync == CB_FLUSH) cb_Win_lock_all(0, window(b));

  const int other = partner(b);
  cb_handle_slot both;
  cb_Comm_group(b->comm, &both);
  cb_Group_incl(cb_handle_in(both), 1, &other, &b->one_sided.partner);
  cb_Group_free(&both);
  return NULL;
}

static const char *expose_receive_buffer(struct cb_batch *b) { return open_window(b, b->receive, b->receive_bytes); }
static const char *expose_send_buffer(struct cb_batch *b) { return open_window(b, b->send, b->send_bytes); }

static void close_window(struct cb_batch *b) {
  if (b->one_sided.sync == CB_FLUSH) cb_Win_unlock_all(window(b));
  cb_Group_free(&b->one_sided.partner);
  cb_Win_free(&b->made);
}

/* Makes the rank's own view of its window agree with its partner's. */
static void refresh_window(const struct cb_batch *b) {
  if (b->one_sided.sync == CB_FLUSH) cb_Win_sync(window(b));
  if (b->one_sided.sync == CB_LOCK) {
    cb_Win_lock(cb_mpi.lock_shared, b->rank, 0, window(b));
    cb_Win_unlock(b->rank, window(b));
  }
}

static void publish_window(const struct cb_batch *b) {
  const struct cb_one_sided *w = &b->one_sided;
  if (w->allocated && w->bytes > 0) memcpy(w->memory, w->buffer, w->bytes);
  refresh_window(b);
  if (w->sync == CB_FENCE) cb_Win_fence(0, window(b));
  cb_Barrier(b->comm);
}

/* A passive target spends the batch in this barrier, where a library that needs its help can have it. */
static void collect_window(const struct cb_batch *b) {
  const struct cb_one_sided *w = &b->one_sided;
  cb_Barrier(b->comm);
  refresh_window(b);
  if (w->allocated && w->bytes > 0) memcpy(w->buffer, w->memory, w->bytes);
}

static inline void open_epoch(const struct cb_batch *b) {
  if (b->one_sided.sync == CB_LOCK && is_origin(b)) cb_Win_lock(cb_mpi.lock_shared, partner(b), 0, window(b));
  if (b->one_sided.sync != CB_PSCW) return;
  const cb_handle other = cb_handle_in(b->one_sided.partner);
  if (is_target(b)) cb_Win_post(other, 0, window(b));
  if (is_origin(b)) cb_Win_start(other, 0, window(b));
}

static inline void close_epoch(const struct cb_batch *b) {
  switch (b->one_sided.sync) {
    case CB_FLUSH:
      if (is_origin(b)) cb_Win_flush(partner(b), window(b));
      break;
    case CB_LOCK:
      if (is_origin(b)) cb_Win_unlock(partner(b), window(b));
      break;
    case CB_FENCE:
      cb_Win_fence(0, window(b));
      break;
    case CB_PSCW:
      if (is_origin(b)) cb_Win_complete(window(b));
      if (is_target(b)) cb_Win_wait(window(b));
      break;
  }
}

/* One call, whose data lies at that offset in every buffer and in the window. */
typedef void (*one_sided_call)(const struct cb_batch *b, size_t offset);

static inline int64_t run_epoch(const struct cb_batch *b, int i, one_sided_call call) {
  /* Timed repetitions all use the same slots. */
  const size_t first_slot = b->untimed ? (size_t)i * b->window : 0;
  const int calls = is_origin(b) ? b->window : 0;
  open_epoch(b);
  for (int message = 0; message < calls; message++) call(b, (first_slot + message) * b->stride);
  close_epoch(b);
  return cb_now();
}

#define ONE_SIDED(call, expose) \
  static int64_t epoch_of_##call(const struct cb_batch *b, int i) { return run_epoch(b, i, call); } \
  CB_OPERATIONS(call, .set_up = expose, .tear_down = close_window, \
                .before_batch = publish_window, .after_batch = collect_window, .repeat_chained = epoch_of_##call)

#define ELEMENTS b->count, b->datatype

static void put(const struct cb_batch *b, size_t offset) {
  cb_Put(b->send + offset, ELEMENTS, partner(b), offset, ELEMENTS, window(b));
}
ONE_SIDED(put, expose_receive_buffer)

static void get(const struct cb_batch *b, size_t offset) {
  cb_Get(b->receive + offset, ELEMENTS, partner(b), offset, ELEMENTS, window(b));
}
ONE_SIDED(get, expose_send_buffer)

static void accumulate(const struct cb_batch *b, size_t offset) {
  cb_Accumulate(b->send + offset, ELEMENTS, partner(b), offset, ELEMENTS, cb_mpi.sum, window(b));
}
ONE_SIDED(accumulate, expose_receive_buffer)

static void get_accumulate(const struct cb_batch *b, size_t offset) {
  cb_Get_accumulate(b->send + offset, ELEMENTS, b->receive + offset, ELEMENTS,
                    partner(b), offset, ELEMENTS, cb_mpi.sum, window(b));
}
ONE_SIDED(get_accumulate, expose_receive_buffer)

static void fetch_and_op(const struct cb_batch *b, size_t offset) {
  cb_Fetch_and_op(b->send + offset, b->receive + offset, b->datatype, partner(b), offset, cb_mpi.sum, window(b));
}
ONE_SIDED(fetch_and_op, expose_receive_buffer)

/* The value to compare with is the second block. */
static void compare_and_swap(const struct cb_batch *b, size_t offset) {
  const char *value = b->send + offset;
  cb_Compare_and_swap(value, value + b->bytes, b->receive + offset, b->datatype, partner(b), offset, window(b));
}
ONE_SIDED(compare_and_swap, expose_receive_buffer)
