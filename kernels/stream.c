/* A stream: a window of messages for each block that the kernel declares. */
#include "requests.h"

/* A finished send proves only that a buffer was copied, so each receiver tells its senders that all has arrived. */
static void exchange_answers(const struct cb_batch *b, void *requests) {
  for (int block = 0; block < b->received.blocks; block++) {
    cb_Isend(NULL, 0, cb_mpi.byte, b->received.peers[block], CB_TAG_ANSWER, b->comm, cb_request(requests, block));
  }
  for (int block = 0; block < b->sent.blocks; block++) cb_await_signal(b, b->sent.peers[block], CB_TAG_ANSWER);
  cb_Waitall(b->received.blocks, requests, CB_IGNORE);
}

static void stream(const struct cb_batch *b, int i) {
  cb_start_and_finish(b, i);
  /* Both ways at once need no answer, since each end times what it receives. */
  const int both_ways = b->received.blocks > 0 && b->sent.blocks > 0;
  if (!both_ways) exchange_answers(b, cb_request(b->requests, b->kept_requests));
}

CB_OPERATIONS(stream, .post = cb_post_blocks, .repeat = stream)
CB_OPERATIONS(stream_by_request, .post = cb_post_blocks, .repeat = stream)
