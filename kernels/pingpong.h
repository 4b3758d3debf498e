/* A round trip, by any means of sending and receiving. The lower rank of a pair sends the ping, and is timed. */
#ifndef COMMBENCH_PINGPONG_H
#define COMMBENCH_PINGPONG_H

#include "loop.h"

/* Up to this size a send returns while its message is still in flight. */
enum { CB_SMALL_BYTES = 1024 };

typedef void (*cb_transfer)(const struct cb_batch *b, int i);

/* For a small message the clock is read while the ping is in flight, where that costs nothing. From one such reading
 * to the next is still one round trip. Only the first is short, so this needs an untimed repetition in the lead. */
static inline int64_t cb_round_trip(const struct cb_batch *b, int i, cb_transfer send, cb_transfer receive) {
  if (b->rank > b->sent.peers[0]) {
    receive(b, i);
    send(b, i);
    return 0;
  }
  send(b, i);
  const int ping_is_in_flight = b->bytes <= CB_SMALL_BYTES && !b->synchronous;
  if (ping_is_in_flight && b->lead > 0) {
    const int64_t now = cb_now();
    receive(b, i);
    return now;
  }
  receive(b, i);
  return cb_now();
}

#endif
