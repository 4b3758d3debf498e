/* The one timing loop, and what a kernel's C operations get from it. */
#ifndef COMMBENCH_LOOP_H
#define COMMBENCH_LOOP_H

#include <sched.h>

#include "mpibind.h"

enum { CB_TAG_DATA = 1, CB_TAG_ANSWER, CB_TAG_TURN };

/* The blocks of one buffer, as the kernel's declaration lists them. Counts and offsets are in elements. */
struct cb_blocks {
  int blocks;
  const int *peers, *counts, *offsets;
};

/* As catalog.Mode and catalog.Sync. */
enum cb_mode { CB_BLOCKING, CB_NONBLOCKING, CB_PERSISTENT };
enum cb_sync { CB_FLUSH, CB_LOCK, CB_FENCE, CB_PSCW };

/* A one-sided kernel's window. The first three are as catalog.Window, and set_up fills in the rest. */
struct cb_one_sided {
  enum cb_sync sync;
  int allocated, both_ways;
  /* The buffer that is exposed, and the library's memory that stands for it if the window is allocated. */
  char *buffer, *memory;
  size_t bytes;
  /* The group of the other rank. */
  cb_handle_slot partner;
};

/* One thread's part in a batch of repetitions. */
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
  enum cb_mode mode;
  /* How many messages are in flight to each peer. It is 1 unless the kernel is a stream. */
  int window;
  /* Unless this is 0, a message is sent in pieces of that many bytes, each with a gap of the same size after it. */
  int piece_bytes;

  char *send, *receive;
  size_t send_bytes, receive_bytes;
  struct cb_blocks sent, received;
  /* The distance between the slots of the buffers. Where it is not 0, each message has a slot of its own. */
  size_t stride;
  /* Room for a request for every message of a window, and for an answer to each peer. */
  void *requests;
  /* How many persistent requests, at the start of that room, last for the whole task. */
  int kept_requests;
  /* The numbers of an algorithm's schedule. */
  const int *schedule;
  int schedule_length;
  /* For whatever set_up makes, and for the datatype of a message in pieces. */
  cb_handle_slot made, strided_type;
  struct cb_one_sided one_sided;
  /* An array with the datatype of each block. */
  void *types;
  /* The floors: a socket to the other rank, or each rank's shared memory. */
  int socket;
  struct segment *own_segment, *other_segment;

  /* This is that thread of so many. Any but the first may run on those processors, or where the first does. */
  int thread, threads;
  const int *cpus;
  int cpu_count;
  struct cb_batch *next_thread;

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
  /* Makes all the requests of repetition i, and returns how many there are. requests.h has its uses. */
  int (*post)(const struct cb_batch *batch, int i);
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
/* Runs a batch and those of the threads that follow it, all at once. */
void cb_run_threads(struct cb_batch *batch);
/* Runs repetitions that compute for work_ns between start and wait. Their times leave the computation out. */
void cb_run_beside_work(const struct cb_batch *batch, int64_t work_ns);
void cb_tear_down(struct cb_batch *batch);

/* Brings the ranks and their threads together, and returns the time at which this one starts. */
int64_t cb_start_together(const struct cb_batch *batch);
void cb_meet_threads(int threads);
/* Rises with every repetition, for the watchdog. */
uint64_t cb_progress(void);
void cb_note_progress(void);

/* Counts a poll that found nothing, and now and then offers the core to whatever shares it. */
static inline void cb_poll_politely(unsigned *idle_polls) {
  enum { POLLS_BEFORE_YIELD = 1024 };
  if (++*idle_polls % POLLS_BEFORE_YIELD == 0) sched_yield();
}

static inline char *cb_send_slot(const struct cb_batch *b, size_t slot) { return b->send + slot * b->stride; }
static inline char *cb_receive_slot(const struct cb_batch *b, size_t slot) { return b->receive + slot * b->stride; }

/* Waits for a message that has no data. */
static inline void cb_await_signal(const struct cb_batch *b, int from, int tag) {
  cb_Recv(NULL, 0, cb_mpi.byte, from, tag, b->comm, CB_IGNORE);
}

#endif
