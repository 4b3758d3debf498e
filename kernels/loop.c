#include "loop.h"

#include <string.h>

#include "requests.h"

/* The count has a cache line to itself, so that the watchdog's rare read disturbs nothing else. */
static struct {
  _Alignas(64) uint64_t count;
} progress;

static const struct cb_operations *registered;

uint64_t cb_progress(void) { return __atomic_load_n(&progress.count, __ATOMIC_RELAXED); }

void cb_note_progress(void) { __atomic_store_n(&progress.count, progress.count + 1, __ATOMIC_RELAXED); }

void cb_register(struct cb_operations *operations) {
  operations->next = registered;
  registered = operations;
}

const struct cb_operations *cb_find_operations(const char *name) {
  for (const struct cb_operations *operations = registered; operations != NULL; operations = operations->next) {
    if (strcmp(operations->name, name) == 0) return operations;
  }
  return NULL;
}

/* Makes the message one element of a vector type, whose extent includes the gap after its last piece. */
static void use_strided_type(struct cb_batch *b) {
  cb_handle_slot vector;
  cb_Type_vector(b->bytes / b->piece_bytes, b->piece_bytes, 2 * b->piece_bytes, cb_mpi.byte, &vector);
  cb_Type_create_resized(cb_handle_in(vector), 0, 2 * b->bytes, &b->strided_type);
  cb_Type_free(&vector);
  cb_Type_commit(&b->strided_type);
  b->datatype = cb_handle_in(b->strided_type);
  b->count = 1;
}

const char *cb_set_up(struct cb_batch *b) {
  const char *problem = b->operations->set_up == NULL ? NULL : b->operations->set_up(b);
  if (problem != NULL) return problem;
  if (b->piece_bytes > 0) use_strided_type(b);
  if (cb_keeps_requests(b)) b->kept_requests = b->operations->post(b, 0);
  return NULL;
}

void cb_tear_down(struct cb_batch *b) {
  cb_free_requests(b->requests, b->kept_requests);
  if (b->piece_bytes > 0) cb_Type_free(&b->strided_type);
  if (b->operations->tear_down != NULL) b->operations->tear_down(b);
}

/* Spins, as a computing rank would. Waking from a sleep would be charged to the collective. */
static void hold_back(int64_t ns) {
  const int64_t until = cb_now() + ns;
  while (cb_now() < until) {
  }
}

int64_t cb_start_together(const struct cb_batch *b) {
  if (!b->untimed) cb_Barrier(b->comm);
  if (!b->untimed && b->threads > 1) cb_meet_threads(b->threads);
  if (b->delay_ns > 0) hold_back(b->delay_ns);
  return cb_now();
}

void cb_run(const struct cb_batch *b) {
  const struct cb_operations operations = *b->operations;
  const int chained = operations.repeat_chained != NULL;
  if (operations.before_batch != NULL) operations.before_batch(b);

  int64_t now = 0;
  for (int i = 0; i < b->lead + b->reps; i++) {
    if (i == 0 || !chained) now = cb_start_together(b);
    const int64_t entered = now;
    if (chained) {
      now = operations.repeat_chained(b, i);
    } else {
      operations.repeat(b, i);
      now = cb_now();
    }
    b->entered[i] = entered;
    b->left[i] = now;
    if (b->thread == 0) cb_note_progress();
  }

  if (operations.after_batch != NULL) operations.after_batch(b);
}
