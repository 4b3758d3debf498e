#include "loop.h"

#include <string.h>
#include <time.h>

enum { TAG_DATA = 1, TAG_ANSWER, TAG_TURN };
/* Up to this size a send returns while its message is still in flight. */
enum { SMALL_BYTES = 1024 };

/* On a cache line of its own: the watchdog's rare read must not disturb anything else. */
static struct { _Alignas(64) uint64_t count; } progress;

uint64_t cb_progress(void) { return __atomic_load_n(&progress.count, __ATOMIC_RELAXED); }

static void signal_to(const struct cb_batch *b, int to, int tag) { cb_Send(NULL, 0, cb_mpi.byte, to, tag, b->comm); }
static void await(const struct cb_batch *b, int from, int tag) { cb_Recv(NULL, 0, cb_mpi.byte, from, tag, b->comm, CB_IGNORE); }

static void post_receive(const struct cb_batch *b, int i) {
  cb_Irecv(b->receive + i * b->stride, b->count, b->datatype, 1 - b->rank, TAG_DATA, b->comm, b->requests);
}

static inline void receive_leg(const struct cb_batch *b, int i) {
  if (!b->prepost) {
    cb_Recv(b->receive + i * b->stride, b->count, b->datatype, 1 - b->rank, TAG_DATA, b->comm, CB_IGNORE);
    return;
  }
  cb_Wait(b->requests, CB_IGNORE);
  if (i + 1 < b->lead + b->reps) post_receive(b, i + 1);
}

/* Returns the one clock reading of a round trip. For small messages it is taken while the ping is
 * in flight, where it costs nothing; from one such reading to the next is still one round trip. */
static inline int64_t round_trip(const struct cb_batch *b, int i) {
  const cb_function send = b->synchronous ? cb_mpi.Ssend : cb_mpi.Send;
  if (b->rank != 0) receive_leg(b, i);
  cb_like_Send(send, b->send + i * b->stride, b->count, b->datatype, 1 - b->rank, TAG_DATA, b->comm);
  if (b->rank != 0) return 0;
  const int64_t in_flight = b->bytes <= SMALL_BYTES && b->lead > 0 && !b->synchronous ? cb_now() : 0;
  receive_leg(b, i);
  return in_flight ? in_flight : cb_now();
}

/* A window of messages to each target, ended by the target's answer: a finished send proves only that a buffer was copied.
 * Both ways at once need no answer, since each end times what it receives. */
static void stream(const struct cb_batch *b, int i) {
  const size_t first = (size_t)i * b->window;
  int posted = 0;
  for (int s = 0; s < b->sources; s++)
    for (int w = 0; w < b->window; w++) {
      char *receive = b->receive + (first + w) * b->stride + s * b->bytes;
      cb_Irecv(receive, b->count, b->datatype, b->source[s], TAG_DATA, b->comm, cb_request(b->requests, posted++));
    }
  for (int t = 0; t < b->targets; t++)
    for (int w = 0; w < b->window; w++) {
      const char *send = b->send + (first + w) * b->stride;
      cb_Isend(send, b->count, b->datatype, b->target[t], TAG_DATA, b->comm, cb_request(b->requests, posted++));
    }
  cb_Waitall(posted, b->requests, CB_IGNORE);
  if (b->sources && b->targets) return;
  for (posted = 0; posted < b->sources; posted++)
    cb_Isend(NULL, 0, cb_mpi.byte, b->source[posted], TAG_ANSWER, b->comm, cb_request(b->requests, posted));
  for (int t = 0; t < b->targets; t++) await(b, b->target[t], TAG_ANSWER);
  cb_Waitall(posted, b->requests, CB_IGNORE);
}

static void ordered_exchange(const struct cb_batch *b, const char *send, char *receive) {
  memcpy(receive + b->rank * b->bytes, send + b->rank * b->bytes, b->bytes);
  for (const struct cb_move *m = b->move; m < b->move + b->moves; m++) {
    int posted = 0;
    if (m->turn_from >= 0) await(b, m->turn_from, TAG_TURN);
    if (m->from >= 0) {
      char *block = receive + m->from * b->bytes;
      cb_Irecv(block, b->count, b->datatype, m->from, TAG_DATA, b->comm, cb_request(b->requests, posted++));
      cb_Isend(NULL, 0, cb_mpi.byte, m->from, TAG_ANSWER, b->comm, cb_request(b->requests, posted++));
    }
    if (m->to >= 0) {
      await(b, m->to, TAG_ANSWER);
      const char *block = send + m->to * b->bytes;
      cb_Isend(block, b->count, b->datatype, m->to, TAG_DATA, b->comm, cb_request(b->requests, posted++));
    }
    cb_Waitall(posted, b->requests, CB_IGNORE);
    if (m->turn_to >= 0) signal_to(b, m->turn_to, TAG_TURN);
  }
}

static inline void call(const struct cb_batch *b, int i) {
  char *send = b->send + i * b->stride, *receive = b->receive + i * b->stride;
  const cb_function f = b->function;
  switch (b->call) {
  case CB_ROUND_TRIP: break;
  case CB_STREAM: stream(b, i); break;
  case CB_ORDERED_EXCHANGE: ordered_exchange(b, send, receive); break;
  case CB_LIKE_BARRIER: cb_like_Barrier(f, b->comm); break;
  case CB_LIKE_BCAST:
    cb_like_Bcast(f, b->rank == b->root ? send : receive, b->count, b->datatype, b->root, b->comm);
    break;
  case CB_LIKE_REDUCE: cb_like_Reduce(f, send, receive, b->count, b->datatype, b->op, b->root, b->comm); break;
  case CB_LIKE_ALLREDUCE: cb_like_Allreduce(f, send, receive, b->count, b->datatype, b->op, b->comm); break;
  case CB_LIKE_GATHER:
    cb_like_Gather(f, send, b->count, b->datatype, receive, b->count, b->datatype, b->root, b->comm);
    break;
  case CB_LIKE_ALLGATHER:
    cb_like_Allgather(f, send, b->count, b->datatype, receive, b->count, b->datatype, b->comm);
    break;
  }
}

/* Spins, as a computing rank would: waking from a sleep would be charged to the collective. */
static void hold_back(int64_t ns) {
  for (const int64_t until = cb_now() + ns; cb_now() < until;) {
  }
}

void cb_run(const struct cb_batch *b) {
  const int chained = b->call == CB_ROUND_TRIP;
  if (chained && b->prepost) post_receive(b, 0);
  int64_t now = 0;
  for (int i = 0; i < b->lead + b->reps; i++) {
    if (!chained || i == 0) {
      if (!b->untimed) cb_Barrier(b->comm);
      if (b->delay_ns) hold_back(b->delay_ns);
      now = cb_now();
    }
    const int64_t entered = now;
    if (chained) {
      now = round_trip(b, i);
    } else {
      call(b, i);
      now = cb_now();
    }
    b->entered[i] = entered;
    b->left[i] = now;
    __atomic_store_n(&progress.count, progress.count + 1, __ATOMIC_RELAXED);
  }
}
