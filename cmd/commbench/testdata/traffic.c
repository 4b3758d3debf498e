/* Makes every kind of call that the counter knows, on 4 ranks. profile_test.go has what each must add up to. */
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

enum { RANKS = 4, THREADS = 3, MESSAGES_PER_THREAD = 50, BUFFER_INTS = 4096, ROOT = 1 };

static int me, right, left;
static int out[BUFFER_INTS], in[BUFFER_INTS];

/* The blocks of the collectives whose ranks differ in size. Rank r's block has r + 1 elements. */
static const int rising_counts[RANKS] = {1, 2, 3, 4};
static const int offsets[RANKS] = {0, 40, 80, 120};

static void finish(MPI_Request *request) { MPI_Wait(request, MPI_STATUS_IGNORE); }

/* Returns once every rank has posted a receive from its left-hand neighbour, which a send in ready mode needs. */
static MPI_Request post_receives(void) {
  MPI_Request receive;
  MPI_Irecv(in, BUFFER_INTS, MPI_INT, left, 0, WORLD, &receive);
  MPI_Barrier(WORLD);
  return receive;
}

typedef int blocking_send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int nonblocking_send(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static void send_right(blocking_send *send, int count) {
  MPI_Request receive = post_receives();
  send(out, count, MPI_INT, right, 0, WORLD);
  finish(&receive);
}

static void start_right(nonblocking_send *start, int count) {
  MPI_Request receive = post_receives();
  MPI_Request send;
  start(out, count, MPI_INT, right, 0, WORLD, &send);
  finish(&send);
  finish(&receive);
}

static void send_modes(void) {
  send_right(MPI_Send, 1);
  send_right(MPI_Ssend, 2);
  send_right(MPI_Bsend, 3);
  send_right(MPI_Rsend, 4);
  start_right(MPI_Isend, 5);
  start_right(MPI_Issend, 6);
  start_right(MPI_Ibsend, 7);
  start_right(MPI_Irsend, 8);
  MPI_Send(out, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD);
}

/* Sends 3 blocks of 2 ints, with gaps, from a type that is freed before the request starts. */
static void persistent_send(void) {
  MPI_Datatype strided;
  MPI_Request send;
  MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Send_init(out, 1, strided, right, 0, WORLD, &send);
  MPI_Type_free(&strided);
  for (int i = 0; i < 3; i++) {
    MPI_Request receive = post_receives();
    MPI_Start(&send);
    finish(&send);
    finish(&receive);
  }
  MPI_Request_free(&send);
}

static void persistent_pair(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Recv_init(in, 10, MPI_INT, left, 0, WORLD, &requests[0]);
  MPI_Bsend_init(out, 10, MPI_INT, right, 0, WORLD, &requests[1]);
  for (int i = 0; i < 2; i++) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void *send_from_thread(void *own_tag) {
  const int tag = *(int *)own_tag;
  int word = 0;
  for (int i = 0; i < MESSAGES_PER_THREAD; i++) {
    MPI_Sendrecv_replace(&word, 1, MPI_INT, right, tag, left, tag, WORLD, MPI_STATUS_IGNORE);
  }
  return NULL;
}

static void concurrent_sends(void) {
  pthread_t threads[THREADS];
  int tags[THREADS] = {1, 2, 3};
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, send_from_thread, &tags[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void exchange(int count, int partner, MPI_Comm comm) {
  MPI_Sendrecv(out, count, MPI_INT, partner, 0, in, count, MPI_INT, partner, 0, comm, MPI_STATUS_IGNORE);
}

/* Rank r of the reversed world is 3 - r. Its freed handle then comes back with another meaning. */
static void reused_handle(void) {
  MPI_Comm reversed, in_order;
  MPI_Comm_split(WORLD, 0, -me, &reversed);
  exchange(100, me, reversed);
  MPI_Comm_free(&reversed);

  MPI_Comm_split(WORLD, 0, me, &in_order);
  exchange(1, me, in_order);
  MPI_Comm_free(&in_order);
}

/* What this rank gives as the root, on an intercommunicator between the two halves whose root is rank 0. */
static int root_across_halves(void) {
  if (me == 0) return MPI_ROOT;
  if (me == 1) return MPI_PROC_NULL;
  return 0;
}

static void intercommunicator(void) {
  const int my_half = me / 2;
  const int other_leader = 2 * (1 - my_half);
  MPI_Comm half, across;
  MPI_Comm_split(WORLD, my_half, me, &half);
  MPI_Intercomm_create(half, 0, WORLD, other_leader, 0, &across);
  exchange(200, me % 2, across);

  const int root = root_across_halves();
  MPI_Request request;
  MPI_Ibcast(out, 10, MPI_INT, root, across, &request);
  finish(&request);
  MPI_Ireduce(out, in, 10, MPI_INT, MPI_SUM, root, across, &request);
  finish(&request);
  MPI_Iallgather(out, 10, MPI_INT, in, 10, MPI_INT, across, &request);
  finish(&request);
}

static void neighbourhoods(void) {
  const int length = RANKS;
  const int is_periodic = 0;
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, &length, &is_periodic, 0, &line);
  MPI_Neighbor_alltoall(out, 10, MPI_INT, in, 10, MPI_INT, line);

  const int weight = 1;
  const int count = 7;
  const int offset = 0;
  MPI_Comm ring;
  MPI_Dist_graph_create_adjacent(WORLD, 1, &left, &weight, 1, &right, &weight, MPI_INFO_NULL, 0, &ring);
  MPI_Neighbor_alltoallv(out, &count, &offset, MPI_INT, in, &count, &offset, MPI_INT, ring);
}

/* Here and below, an argument that the standard says is ignored is given as null, so the counter must not read it. */
static void gather_and_scatter_as_root(void) {
  MPI_Gather(MPI_IN_PLACE, 10, MPI_DATATYPE_NULL, in, 10, MPI_INT, ROOT, WORLD);
  MPI_Gatherv(out, me + 1, MPI_INT, in, rising_counts, offsets, MPI_INT, ROOT, WORLD);
  MPI_Scatter(out, 10, MPI_INT, in, 10, MPI_INT, ROOT, WORLD);
  MPI_Scatterv(out, rising_counts, offsets, MPI_INT, in, me + 1, MPI_INT, ROOT, WORLD);
}

static void gather_and_scatter_as_other(void) {
  MPI_Gather(out, 10, MPI_INT, in, 10, MPI_INT, ROOT, WORLD);
  MPI_Gatherv(out, me + 1, MPI_INT, in, NULL, NULL, MPI_INT, ROOT, WORLD);
  MPI_Scatter(out, 10, MPI_DATATYPE_NULL, in, 10, MPI_INT, ROOT, WORLD);
  MPI_Scatterv(out, NULL, NULL, MPI_DATATYPE_NULL, in, me + 1, MPI_INT, ROOT, WORLD);
}

static void rooted_collectives(void) {
  MPI_Bcast(out, 10, MPI_INT, ROOT, WORLD);
  if (me == ROOT) {
    gather_and_scatter_as_root();
  } else {
    gather_and_scatter_as_other();
  }
}

static void all_to_all_collectives(void) {
  const int twos[RANKS] = {2, 2, 2, 2};
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 10, MPI_INT, WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, rising_counts, offsets, MPI_INT, WORLD);
  MPI_Alltoall(out, 10, MPI_INT, in, 10, MPI_INT, WORLD);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, twos, offsets, MPI_INT, WORLD);

  /* Each rank receives its own count and type from every rank. */
  const MPI_Datatype types[RANKS] = {MPI_INT, MPI_INT, MPI_DOUBLE, MPI_DOUBLE};
  MPI_Datatype my_types[RANKS];
  int my_counts[RANKS];
  for (int from = 0; from < RANKS; from++) {
    my_types[from] = types[me];
    my_counts[from] = rising_counts[me];
  }
  MPI_Alltoallw(out, rising_counts, offsets, types, in, my_counts, offsets, my_types, WORLD);

  MPI_Request request;
  MPI_Ialltoallv(out, rising_counts, offsets, MPI_INT, in, my_counts, offsets, MPI_INT, WORLD, &request);
  finish(&request);
}

static void reductions(void) {
  MPI_Reduce(out, in, 10, MPI_INT, MPI_SUM, ROOT, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Scan(out, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Exscan(out, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter(out, in, rising_counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, 10, MPI_INT, MPI_SUM, WORLD);
}

static void one_sided(void) {
  MPI_Win window;
  int *base;
  MPI_Win_allocate(4096, sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 10, MPI_INT, right, 0, 10, MPI_INT, window);
  MPI_Put(out, 10, MPI_INT, MPI_PROC_NULL, 0, 10, MPI_INT, window);
  MPI_Get(in, 20, MPI_INT, right, 100, 20, MPI_INT, window);
  MPI_Accumulate(out, 30, MPI_INT, right, 200, 30, MPI_INT, MPI_SUM, window);
  MPI_Get_accumulate(out, 5, MPI_INT, in + 100, 5, MPI_INT, right, 300, 5, MPI_INT, MPI_SUM, window);
  MPI_Fetch_and_op(out, in + 200, MPI_INT, right, 400, MPI_NO_OP, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

#if MPI_VERSION >= 4
static void large_counts(void) {
  MPI_Request receive = post_receives();
  MPI_Send_c(out, 11, MPI_INT, right, 0, WORLD);
  finish(&receive);
  MPI_Send_c(out, 1LL << 33, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);

  const MPI_Count counts[RANKS] = {2, 2, 2, 2};
  const MPI_Aint wide_offsets[RANKS] = {0, 10, 20, 30};
  MPI_Alltoallv_c(out, counts, wide_offsets, MPI_INT, in, counts, wide_offsets, MPI_INT, WORLD);
}

static void persistent_collective(void) {
  MPI_Request request;
  MPI_Allreduce_init(out, in, 10, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  finish(&request);
  MPI_Request_free(&request);
}
#endif

int main(int argc, char **argv) {
  static char room_for_buffered_sends[1 << 16];
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(WORLD, &me);
  MPI_Buffer_attach(room_for_buffered_sends, sizeof room_for_buffered_sends);
  right = (me + 1) % RANKS;
  left = (me + RANKS - 1) % RANKS;

  send_modes();
  persistent_send();
  persistent_pair();
  concurrent_sends();

  reused_handle();
  intercommunicator();
  neighbourhoods();

  rooted_collectives();
  all_to_all_collectives();
  reductions();
  one_sided();
#if MPI_VERSION >= 4
  large_counts();
  persistent_collective();
#endif
  return MPI_Finalize();
}
