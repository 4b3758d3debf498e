/* The ordered exchange, which is an alltoall that follows schedule.OrderedMoves. */
#include <string.h>

#include "loop.h"

/* As schedule.Move. */
struct move {
  int turn_from, from, to, turn_to;
};
enum { NOBODY = -1, NUMBERS_IN_MOVE = sizeof(struct move) / sizeof(int) };

static void make_move(const struct cb_batch *b, struct move move, const char *send, char *receive) {
  int posted = 0;
  if (move.turn_from != NOBODY) cb_await_signal(b, move.turn_from, CB_TAG_TURN);
  if (move.from != NOBODY) {
    char *block = receive + move.from * b->bytes;
    cb_Irecv(block, b->count, b->datatype, move.from, CB_TAG_DATA, b->comm, cb_request(b->requests, posted++));
    /* This invites the sender. */
    cb_Isend(NULL, 0, cb_mpi.byte, move.from, CB_TAG_ANSWER, b->comm, cb_request(b->requests, posted++));
  }
  if (move.to != NOBODY) {
    const char *block = send + move.to * b->bytes;
    cb_await_signal(b, move.to, CB_TAG_ANSWER);
    cb_Isend(block, b->count, b->datatype, move.to, CB_TAG_DATA, b->comm, cb_request(b->requests, posted++));
  }
  cb_Waitall(posted, b->requests, CB_IGNORE);
  if (move.turn_to != NOBODY) cb_Send(NULL, 0, cb_mpi.byte, move.turn_to, CB_TAG_TURN, b->comm);
}

static void ordered_exchange(const struct cb_batch *b, int i) {
  const char *send = cb_send_slot(b, i);
  char *receive = cb_receive_slot(b, i);
  const size_t own_block = b->rank * b->bytes;
  memcpy(receive + own_block, send + own_block, b->bytes);

  const struct move *moves = (const struct move *)b->schedule;
  for (int m = 0; m < b->schedule_length / NUMBERS_IN_MOVE; m++) make_move(b, moves[m], send, receive);
}

CB_OPERATIONS(ordered_exchange, .repeat = ordered_exchange)
