/* The ping-pong over MPI. */
#include "pingpong.h"
#include "requests.h"

static inline int partner(const struct cb_batch *b) { return b->sent.peers[0]; }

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

static int64_t round_trip(const struct cb_batch *b, int i) {
  return cb_round_trip(b, i, send_message, receive_message);
}
CB_OPERATIONS(round_trip, .before_batch = post_first_receive, .repeat_chained = round_trip)

/* Where cb_post_blocks puts the two requests. */
enum { RECEIVE_REQUEST, SEND_REQUEST };

static void receive_by_request(const struct cb_batch *b, int i) {
  void *request = cb_request(b->requests, RECEIVE_REQUEST);
  if (!cb_keeps_requests(b)) cb_post_receive(b, cb_receive_slot(b, i), partner(b), request);
  cb_start_requests(b, request, 1);
  cb_finish_requests(b, request, 1);
}

static void send_by_request(const struct cb_batch *b, int i) {
  void *request = cb_request(b->requests, SEND_REQUEST);
  if (!cb_keeps_requests(b)) cb_post_send(b, cb_send_slot(b, i), partner(b), request);
  cb_start_requests(b, request, 1);
  cb_finish_requests(b, request, 1);
}

static int64_t round_trip_by_request(const struct cb_batch *b, int i) {
  return cb_round_trip(b, i, send_by_request, receive_by_request);
}
CB_OPERATIONS(round_trip_by_request, .post = cb_post_blocks, .repeat_chained = round_trip_by_request)
