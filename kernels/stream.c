/* A stream: a window of messages for each block that the kernel declares. */
#include "loop.h"

/* These two post the window that begins at a slot. They get and return the number of requests posted so far. */
static int post_receives(const struct cb_batch *b, size_t first_slot, int posted) {
  for (int block = 0; block < b->received.blocks; block++) {
    const int from = b->received.peers[block];
    for (int message = 0; message < b->window; message++) {
      char *data = cb_receive_slot(b, first_slot + message) + block * b->bytes;
      cb_Irecv(data, b->count, b->datatype, from, CB_TAG_DATA, b->comm, cb_request(b->requests, posted++));
    }
  }
  return posted;
}

static int post_sends(const struct cb_batch *b, size_t first_slot, int posted) {
  for (int block = 0; block < b->sent.blocks; block++) {
    const int to = b->sent.peers[block];
    for (int message = 0; message < b->window; message++) {
      const char *data = cb_send_slot(b, first_slot + message) + block * b->bytes;
      cb_Isend(data, b->count, b->datatype, to, CB_TAG_DATA, b->comm, cb_request(b->requests, posted++));
    }
  }
  return posted;
}

/* A finished send proves only that a buffer was copied, so each receiver tells its senders that all has arrived. */
static void exchange_answers(const struct cb_batch *b) {
  for (int block = 0; block < b->received.blocks; block++) {
    cb_Isend(NULL, 0, cb_mpi.byte, b->received.peers[block], CB_TAG_ANSWER, b->comm, cb_request(b->requests, block));
  }
  for (int block = 0; block < b->sent.blocks; block++) cb_await_signal(b, b->sent.peers[block], CB_TAG_ANSWER);
  cb_Waitall(b->received.blocks, b->requests, CB_IGNORE);
}

static void stream(const struct cb_batch *b, int i) {
  const size_t first_slot = (size_t)i * b->window;
  int posted = post_receives(b, first_slot, 0);
  posted = post_sends(b, first_slot, posted);
  cb_Waitall(posted, b->requests, CB_IGNORE);
  /* Both ways at once need no answer, since each end times what it receives. */
  const int both_ways = b->received.blocks > 0 && b->sent.blocks > 0;
  if (!both_ways) exchange_answers(b);
}

CB_OPERATIONS(stream, .repeat = stream)
