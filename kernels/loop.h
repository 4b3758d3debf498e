/* The one timing loop, and what a kernel's C operations get from it. */
#ifndef COMMBENCH_LOOP_H
#define COMMBENCH_LOOP_H

#include "mpibind.h"

enum { CB_TAG_DATA = 1, CB_TAG_ANSWER, CB_TAG_TURN };

/* The blocks of one buffer, as the kernel's declaration lists them. Counts and offsets are in elements. */
struct cb_blocks {
  int blocks;
  const int *peers, *counts, *offsets;
};

/* One rank's part in a batch of repetitions. */
struct cb_batch {
  const struct cb_operations *operations;
  /* The first function that the kernel needs. */
  cb_function function;

  cb_handle comm, datatype, op;
  int rank, root;
  /* The message size, in elements and in bytes. */
  int count;
  size_t bytes;
  int synchronous, prepost;
  /* How many messages a stream keeps in flight to each peer. */
  int window;

  char *send, *receive;
  struct cb_blocks sent, received;
  /* The buffers have that many slots, stride bytes apart. Where stride is not 0, each message has a slot of its own. */
  int slots;
  size_t stride;
  /* Room for a request for every message of a window, and a few more. */
  void *requests;
  /* The numbers of an algorithm's schedule. */
  const int *schedule;
  int schedule_length;
  /* For whatever set_up makes. */
  cb_handle_slot made;

  /* Repetitions that are only checked need no barrier between them. */
  int untimed;
  /* How long this rank is held back after each barrier. */
  int64_t delay_ns;
  /* lead untimed repetitions run straight into reps timed ones. */
  int lead, reps;
  /* These have lead + reps clock readings each. */
  int64_t *entered, *left;
};

/* What a kernel does. It has either repeat or repeat_chained, and the rest may be left out. */
struct cb_operations {
  /* These run once for a task, and are not timed. set_up returns NULL, or a message that says why it failed. */
  const char *(*set_up)(struct cb_batch *batch);
  void (*tear_down)(struct cb_batch *batch);
  /* These run after the data is laid out, and before it is checked. They are not timed. */
  void (*before_batch)(const struct cb_batch *batch);
  void (*after_batch)(const struct cb_batch *batch);
  /* Runs repetition i, which begins with a barrier and a reading of the clock. */
  void (*repeat)(const struct cb_batch *batch, int i);
  /* Runs repetition i straight after the one before. It returns the reading of the clock that ends this repetition
   * and begins the next, or 0 on a rank that is not timed. */
  int64_t (*repeat_chained)(const struct cb_batch *batch, int i);

  const char *name;
  const struct cb_operations *next;
};

/* Defines operations under the name that a kernel's declaration gives, as in CB_OPERATIONS(stream, .repeat = f). */
#define CB_OPERATIONS(declared_name, ...) \
  __attribute__((constructor)) static void register_##declared_name(void) { \
    static struct cb_operations operations = {.name = #declared_name, __VA_ARGS__}; \
    cb_register(&operations); \
  }

void cb_register(struct cb_operations *operations);
/* Returns the operations of that name, or NULL. */
const struct cb_operations *cb_find_operations(const char *name);

const char *cb_set_up(struct cb_batch *batch);
void cb_run(const struct cb_batch *batch);
void cb_tear_down(struct cb_batch *batch);
/* Rises with every repetition, for the watchdog. */
uint64_t cb_progress(void);

static inline char *cb_send_slot(const struct cb_batch *b, size_t slot) { return b->send + slot * b->stride; }
static inline char *cb_receive_slot(const struct cb_batch *b, size_t slot) { return b->receive + slot * b->stride; }

/* Waits for a message that has no data. */
static inline void cb_await_signal(const struct cb_batch *b, int from, int tag) {
  cb_Recv(NULL, 0, cb_mpi.byte, from, tag, b->comm, CB_IGNORE);
}

#endif
