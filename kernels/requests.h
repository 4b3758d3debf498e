/* The requests of a kernel's nonblocking and persistent forms. */
#ifndef COMMBENCH_REQUESTS_H
#define COMMBENCH_REQUESTS_H

#include "loop.h"

/* These two make the request for one message. A nonblocking one has then started, and a persistent one has not. */
static inline void cb_post_receive(const struct cb_batch *b, char *data, int from, void *request) {
  const cb_function post = b->mode == CB_PERSISTENT ? cb_mpi.Recv_init : cb_mpi.Irecv;
  cb_like_Irecv(post, data, b->count, b->datatype, from, CB_TAG_DATA, b->comm, request);
}

static inline void cb_post_send(const struct cb_batch *b, const char *data, int to, void *request) {
  const cb_function post = b->mode == CB_PERSISTENT ? cb_mpi.Send_init : cb_mpi.Isend;
  cb_like_Isend(post, data, b->count, b->datatype, to, CB_TAG_DATA, b->comm, request);
}

/* Persistent requests are made once for a task, unless each message has buffers of its own. */
static inline int cb_keeps_requests(const struct cb_batch *b) { return b->mode == CB_PERSISTENT && b->stride == 0; }

static inline void cb_start_requests(const struct cb_batch *b, void *requests, int count) {
  if (b->mode != CB_PERSISTENT) return;
  if (count == 1) {
    cb_Start(requests);
  } else {
    cb_Startall(count, requests);
  }
}

static inline void cb_free_requests(void *requests, int count) {
  for (int i = 0; i < count; i++) cb_Request_free(cb_request(requests, i));
}

static inline void cb_finish_requests(const struct cb_batch *b, void *requests, int count) {
  if (count == 1) {
    cb_Wait(requests, CB_IGNORE);
  } else {
    cb_Waitall(count, requests, CB_IGNORE);
  }
  if (b->mode == CB_PERSISTENT && !cb_keeps_requests(b)) cb_free_requests(requests, count);
}

/* Starts all the requests of repetition i, and returns how many there are. */
static inline int cb_start(const struct cb_batch *b, int i) {
  const int count = cb_keeps_requests(b) ? b->kept_requests : b->operations->post(b, i);
  cb_start_requests(b, b->requests, count);
  return count;
}

/* A whole repetition, for operations that have a post. */
static inline void cb_start_and_finish(const struct cb_batch *b, int i) {
  cb_finish_requests(b, b->requests, cb_start(b, i));
}

/* A post for a kernel that sends and receives its blocks one by one. The receives come first. */
int cb_post_blocks(const struct cb_batch *b, int i);

#endif
