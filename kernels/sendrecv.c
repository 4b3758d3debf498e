#include "loop.h"

static void sendrecv(const struct cb_batch *b, int i) {
  const int to = b->sent.peers[0];
  const int from = b->received.peers[0];
  cb_Sendrecv(cb_send_slot(b, i), b->count, b->datatype, to, CB_TAG_DATA,
              cb_receive_slot(b, i), b->count, b->datatype, from, CB_TAG_DATA, b->comm, CB_IGNORE);
}

CB_OPERATIONS(sendrecv, .repeat = sendrecv)
