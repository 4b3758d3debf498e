#include "requests.h"

int cb_post_blocks(const struct cb_batch *b, int i) {
  int posted = 0;
  for (int block = 0; block < b->received.blocks; block++) {
    for (int message = 0; message < b->window; message++) {
      char *data = cb_receive_slot(b, (size_t)i * b->window + message) + block * b->bytes;
      cb_post_receive(b, data, b->received.peers[block], cb_request(b->requests, posted++));
    }
  }
  for (int block = 0; block < b->sent.blocks; block++) {
    for (int message = 0; message < b->window; message++) {
      const char *data = cb_send_slot(b, (size_t)i * b->window + message) + block * b->bytes;
      cb_post_send(b, data, b->sent.peers[block], cb_request(b->requests, posted++));
    }
  }
  return posted;
}
