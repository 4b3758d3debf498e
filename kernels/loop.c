#include "loop.h"

#include <string.h>

/* The count has a cache line to itself, so that the watchdog's rare read disturbs nothing else. */
static struct {
  _Alignas(64) uint64_t count;
} progress;

static const struct cb_operations *registered;

uint64_t cb_progress(void) { return __atomic_load_n(&progress.count, __ATOMIC_RELAXED); }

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

const char *cb_set_up(struct cb_batch *b) {
  if (b->operations->set_up == NULL) return NULL;
  return b->operations->set_up(b);
}

void cb_tear_down(struct cb_batch *b) {
  if (b->operations->tear_down != NULL) b->operations->tear_down(b);
}

/* Spins, as a computing rank would. Waking from a sleep would be charged to the collective. */
static void hold_back(int64_t ns) {
  const int64_t until = cb_now() + ns;
  while (cb_now() < until) {
  }
}

/* Brings the ranks together, and returns the time at which this one starts. */
static int64_t start_together(const struct cb_batch *b) {
  if (!b->untimed) cb_Barrier(b->comm);
  if (b->delay_ns > 0) hold_back(b->delay_ns);
  return cb_now();
}

void cb_run(const struct cb_batch *b) {
  const struct cb_operations operations = *b->operations;
  const int chained = operations.repeat_chained != NULL;
  if (operations.before_batch != NULL) operations.before_batch(b);

  int64_t now = 0;
  for (int i = 0; i < b->lead + b->reps; i++) {
    if (i == 0 || !chained) now = start_together(b);
    const int64_t entered = now;
    if (chained) {
      now = operations.repeat_chained(b, i);
    } else {
      operations.repeat(b, i);
      now = cb_now();
    }
    b->entered[i] = entered;
    b->left[i] = now;
    __atomic_store_n(&progress.count, progress.count + 1, __ATOMIC_RELAXED);
  }

  if (operations.after_batch != NULL) operations.after_batch(b);
}
