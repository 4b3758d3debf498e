/* The ping-pong without MPI, over a TCP socket or through shared memory. Rank 0 sends the ping, and is timed. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/socket.h>

#include "pingpong.h"

static void give_up(const char *why) {
  fprintf(stderr, "commbench: the raw TCP connection failed: %s\n", why);
  _Exit(EXIT_FAILURE);
}

/* Returns how many bytes a call on the socket has moved. It polls, as MPI libraries do. */
static size_t progress_of(ssize_t moved, unsigned *idle_polls) {
  if (moved == 0) give_up("the other rank has closed it");
  if (moved > 0) return moved;
  if (errno != EAGAIN && errno != EINTR) give_up(strerror(errno));
  cb_poll_politely(idle_polls);
  return 0;
}

/* TCP has no empty message, so one byte stands for it. */
static void send_by_tcp(const struct cb_batch *b, int i) {
  const char *data = b->bytes > 0 ? cb_send_slot(b, i) : "";
  const size_t bytes = b->bytes > 0 ? b->bytes : 1;
  unsigned idle_polls = 0;
  for (size_t done = 0; done < bytes;) {
    done += progress_of(send(b->socket, data + done, bytes - done, MSG_DONTWAIT | MSG_NOSIGNAL), &idle_polls);
  }
}

static void receive_by_tcp(const struct cb_batch *b, int i) {
  char nothing;
  char *data = b->bytes > 0 ? cb_receive_slot(b, i) : &nothing;
  const size_t bytes = b->bytes > 0 ? b->bytes : 1;
  unsigned idle_polls = 0;
  for (size_t done = 0; done < bytes;) {
    done += progress_of(recv(b->socket, data + done, bytes - done, MSG_DONTWAIT), &idle_polls);
  }
}

static int64_t round_trip_by_tcp(const struct cb_batch *b, int i) {
  return cb_round_trip(b, i, send_by_tcp, receive_by_tcp);
}
CB_OPERATIONS(round_trip_by_tcp, .repeat_chained = round_trip_by_tcp)

/* Each rank has a segment of shared memory. Its counts lie too far apart for a prefetcher to join them. */
struct segment {
  _Alignas(128) uint64_t sent;
  _Alignas(128) uint64_t received;
  _Alignas(4096) char data[];
};

/* Returns NULL if there is no such segment. */
static struct segment *attach(int id) {
  void *memory = shmat(id, NULL, 0);
  return memory == (void *)-1 ? NULL : memory;
}

static void detach_segments(struct cb_batch *b) {
  if (b->own_segment != NULL) shmdt(b->own_segment);
  if (b->other_segment != NULL) shmdt(b->other_segment);
}

/* Linux lets a segment be attached after it is marked for removal, so not even a crash leaves one behind. */
static const char *share_segments(struct cb_batch *b) {
  const int own_id = shmget(IPC_PRIVATE, sizeof(struct segment) + b->send_bytes, IPC_CREAT | 0600);
  b->own_segment = attach(own_id);
  shmctl(own_id, IPC_RMID, NULL);

  int other_id;
  const int other = 1 - b->rank;
  cb_Isend(&own_id, sizeof own_id, cb_mpi.byte, other, CB_TAG_ANSWER, b->comm, b->requests);
  cb_Recv(&other_id, sizeof other_id, cb_mpi.byte, other, CB_TAG_ANSWER, b->comm, CB_IGNORE);
  cb_Wait(b->requests, CB_IGNORE);
  b->other_segment = attach(other_id);
  if (b->own_segment != NULL && b->other_segment != NULL) return NULL;
  detach_segments(b);
  return "the two ranks could not share a segment of System V memory";
}

static void publish_data(const struct cb_batch *b) { memcpy(b->own_segment->data, b->send, b->send_bytes); }

static void send_by_memcpy(const struct cb_batch *b, int i) {
  __atomic_store_n(&b->own_segment->sent, b->own_segment->received + 1 - b->rank, __ATOMIC_RELEASE);
}

/* The receiver copies straight from the sender's data, which is the least that any library must do. */
static void receive_by_memcpy(const struct cb_batch *b, int i) {
  const uint64_t awaited = ++b->own_segment->received;
  unsigned idle_polls = 0;
  while (__atomic_load_n(&b->other_segment->sent, __ATOMIC_ACQUIRE) < awaited) cb_poll_politely(&idle_polls);
  memcpy(cb_receive_slot(b, i), b->other_segment->data + i * b->stride, b->bytes);
}

static int64_t round_trip_by_memcpy(const struct cb_batch *b, int i) {
  return cb_round_trip(b, i, send_by_memcpy, receive_by_memcpy);
}
CB_OPERATIONS(round_trip_by_memcpy, .set_up = share_segments, .tear_down = detach_segments,
              .before_batch = publish_data, .repeat_chained = round_trip_by_memcpy)
