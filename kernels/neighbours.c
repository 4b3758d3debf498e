/* Kernels in which each rank sends to its neighbours, and receives from them, with point-to-point calls. */
#include "requests.h"

static void sendrecv(const struct cb_batch *b, int i) {
  const int to = b->sent.peers[0];
  const int from = b->received.peers[0];
  cb_Sendrecv(cb_send_slot(b, i), b->count, b->datatype, to, CB_TAG_DATA,
              cb_receive_slot(b, i), b->count, b->datatype, from, CB_TAG_DATA, b->comm, CB_IGNORE);
}
CB_OPERATIONS(sendrecv, .repeat = sendrecv)
CB_OPERATIONS(sendrecv_by_request, .post = cb_post_blocks, .repeat = cb_start_and_finish)

/* Only the receives block, since blocking sends would wait for each other. */
static void exchange(const struct cb_batch *b, int i) {
  for (int block = 0; block < b->sent.blocks; block++) {
    cb_post_send(b, cb_send_slot(b, i) + block * b->bytes, b->sent.peers[block], cb_request(b->requests, block));
  }
  for (int block = 0; block < b->received.blocks; block++) {
    char *data = cb_receive_slot(b, i) + block * b->bytes;
    cb_Recv(data, b->count, b->datatype, b->received.peers[block], CB_TAG_DATA, b->comm, CB_IGNORE);
  }
  cb_finish_requests(b, b->requests, b->sent.blocks);
}
CB_OPERATIONS(exchange, .repeat = exchange)
CB_OPERATIONS(exchange_by_request, .post = cb_post_blocks, .repeat = cb_start_and_finish)

static int64_t pingping(const struct cb_batch *b, int i) {
  exchange(b, i);
  return cb_now();
}
CB_OPERATIONS(pingping, .repeat_chained = pingping)

static int64_t pingping_by_request(const struct cb_batch *b, int i) {
  cb_start_and_finish(b, i);
  return cb_now();
}
CB_OPERATIONS(pingping_by_request, .post = cb_post_blocks, .repeat_chained = pingping_by_request)
