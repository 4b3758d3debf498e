/* The counts. Each thread has its own tally, so that counting takes no lock. */
#ifndef COMMBENCH_TALLY_H
#define COMMBENCH_TALLY_H

#include "map.h"

struct function_count {
  uint64_t calls, bytes, ticks;
};

struct message_count {
  uint64_t messages, bytes;
};

struct partner {
  struct partner *next;
  int world_rank;
  struct message_count sent;
};

/* Messages are counted by the number of binary digits in their size. */
enum { SIZE_BUCKETS = 64 };

struct tally {
  struct tally *next;
  bool in_use;

  struct function_count functions[FUNCTION_COUNT];
  struct message_count sizes[CLASS_COUNT][SIZE_BUCKETS];
  /* The time in the barriers of --sync. */
  uint64_t wait_ticks;
  struct partner *partners;

  /* by_world_rank finds a partner by its rank in MPI_COMM_WORLD. */
  struct map by_world_rank;
  /* routes finds a partner by communicator and rank. It is emptied whenever a communicator has been freed. */
  struct map routes;
  unsigned freed_comms_seen;
};

/* The list of all tallies. It only grows, at its head, so the reporting thread reads it without a lock. */
INTERNAL struct tally *tallies;
/* Set once memory has run out, after which the counts are not whole. */
INTERNAL bool out_of_memory;

/* Returns zeroed memory, or NULL after setting out_of_memory. */
void *tally_allocate(size_t size);
/* Returns a tally for the calling thread, or NULL if memory has run out. */
struct tally *tally_claim(void);

static inline void count_message(struct message_count *count, int64_t bytes) {
  count->messages++;
  count->bytes += bytes;
}

static inline int binary_digits(uint64_t number) {
  if (number == 0) return 0;
  return 64 - __builtin_clzll(number);
}

/* Counts traffic under its function and its size. A size is negative if it was too large for the library to state. */
static inline void tally_add(struct tally *tally, enum function_id id, struct traffic traffic) {
  if (traffic.class == NOTHING || traffic.bytes < 0) return;
  tally->functions[id].bytes += traffic.bytes;
  count_message(&tally->sizes[traffic.class][binary_digits(traffic.bytes)], traffic.bytes);
}

/* Counts a point-to-point message under its partner, which is a rank of comm. */
void tally_add_partner(struct tally *, word comm, struct traffic);
/* Gives the answer of within_world, and remembers it. */
bool tally_within_world(struct tally *, word comm);
/* Makes every thread forget what it knows of communicators. */
void tally_forget_routes(void);

/* A persistent request sends the same at every start. Any thread may start it, so these take a lock. */
void request_remember(word request, struct traffic);
void request_forget(word request);
struct traffic request_traffic(word request);

#endif
