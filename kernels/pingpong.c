/* The ping-pong. Rank 0 sends the ping, and is timed. */
#include "loop.h"

/* Up to this size a send returns while its message is still in flight. */
enum { SMALL_BYTES = 1024 };

static inline int partner(const struct cb_batch *b) { return 1 - b->rank; }

static void post_receive(const struct cb_batch *b, int i) {
  cb_Irecv(cb_receive_slot(b, i), b->count, b->datatype, partner(b), CB_TAG_DATA, b->comm, b->requests);
}

static void post_first_receive(const struct cb_batch *b) {
  if (b->prepost) post_receive(b, 0);
}

static inline void receive_message(const struct cb_batch *b, int i) {
  if (!b->prepost) {
    cb_Recv(cb_receive_slot(b, i), b->count, b->datatype, partner(b), CB_TAG_DATA, b->comm, CB_IGNORE);
    return;
  }
  cb_Wait(b->requests, CB_IGNORE);
  if (i + 1 < b->lead + b->reps) post_receive(b, i + 1);
}

static inline void send_message(const struct cb_batch *b, int i) {
  const cb_function send = b->synchronous ? cb_mpi.Ssend : cb_mpi.Send;
  cb_like_Send(send, cb_send_slot(b, i), b->count, b->datatype, partner(b), CB_TAG_DATA, b->comm);
}

/* For a small message the clock is read while the ping is in flight, where that costs nothing. From one such reading
 * to the next is still one round trip. Only the first is short, so this needs an untimed repetition in the lead. */
static int64_t round_trip(const struct cb_batch *b, int i) {
  if (b->rank != 0) {
    receive_message(b, i);
    send_message(b, i);
    return 0;
  }
  send_message(b, i);
  const int ping_is_in_flight = b->bytes <= SMALL_BYTES && !b->synchronous;
  if (ping_is_in_flight && b->lead > 0) {
    const int64_t now = cb_now();
    receive_message(b, i);
    return now;
  }
  receive_message(b, i);
  return cb_now();
}

CB_OPERATIONS(round_trip, .before_batch = post_first_receive, .repeat_chained = round_trip)
