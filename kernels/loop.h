/* The one timing loop. */
#ifndef COMMBENCH_LOOP_H
#define COMMBENCH_LOOP_H

#include "mpibind.h"

/* In the order of catalog.Call. */
enum cb_call {
  CB_ROUND_TRIP, CB_STREAM, CB_ORDERED_EXCHANGE,
  CB_LIKE_BARRIER, CB_LIKE_BCAST, CB_LIKE_REDUCE, CB_LIKE_ALLREDUCE, CB_LIKE_GATHER, CB_LIKE_ALLGATHER
};

/* As catalog.Move. A negative rank is nobody. */
struct cb_move { int32_t turn_from, from, to, turn_to; };

struct cb_batch {
  enum cb_call call;
  cb_function function;
  cb_handle comm, datatype, op;
  int rank, root, count;
  size_t bytes;
  char *send, *receive;
  /* Where stride is not 0, each repetition has buffers of its own, and so has each message of a window. */
  size_t stride;
  /* Repetitions that are only checked need no barrier between them. */
  int untimed;
  int synchronous, prepost;

  /* A stream's partners, and room for its requests. */
  int window, targets, sources;
  const int32_t *target, *source;
  void *requests;

  int moves;
  const struct cb_move *move;

  /* How long this rank is held back after each barrier. */
  int64_t delay_ns;
  /* lead untimed repetitions run straight into reps timed ones. */
  int lead, reps;
  /* lead + reps clock readings each. */
  int64_t *entered, *left;
};

void cb_run(const struct cb_batch *batch);
/* Rises with every repetition, for the watchdog. */
uint64_t cb_progress(void);

#endif
