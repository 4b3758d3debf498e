/* Makes every kind of call that the counter knows, on 4 ranks. profile_test.go has what each must add up to. */
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>

enum { RANKS = 4, THREADS = 3 };
static int me, right, left, out[4096], in[4096];
static MPI_Request requests[4];
#define WORLD MPI_COMM_WORLD
#define FINISH(call) (call, MPI_Wait(requests, MPI_STATUS_IGNORE))
/* A message to the right-hand neighbour, whose receive is sure to be posted. */
#define RING(call) (MPI_Irecv(in, 4096, MPI_INT, left, 0, WORLD, requests + 1), MPI_Barrier(WORLD), call, MPI_Wait(requests + 1, MPI_STATUS_IGNORE))

static void *chatter(void *tag) {
  for (int i = 0, got; i < 50; i++) MPI_Sendrecv_replace(&got, 1, MPI_INT, right, *(int *)tag, left, *(int *)tag, WORLD, MPI_STATUS_IGNORE);
  return NULL;
}

static void point_to_point(void) {
  static char spare[1 << 16];
  MPI_Buffer_attach(spare, sizeof spare);
  RING(MPI_Send(out, 1, MPI_INT, right, 0, WORLD));
  RING(MPI_Ssend(out, 2, MPI_INT, right, 0, WORLD));
  RING(MPI_Bsend(out, 3, MPI_INT, right, 0, WORLD));
  RING(MPI_Rsend(out, 4, MPI_INT, right, 0, WORLD));
  RING(FINISH(MPI_Isend(out, 5, MPI_INT, right, 0, WORLD, requests)));
  RING(FINISH(MPI_Issend(out, 6, MPI_INT, right, 0, WORLD, requests)));
  RING(FINISH(MPI_Ibsend(out, 7, MPI_INT, right, 0, WORLD, requests)));
  RING(FINISH(MPI_Irsend(out, 8, MPI_INT, right, 0, WORLD, requests)));
  MPI_Send(out, 1000, MPI_INT, MPI_PROC_NULL, 0, WORLD);

  /* 3 blocks of 2 ints, with gaps, from a type that is freed before the request starts. */
  MPI_Datatype strided;
  MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Send_init(out, 1, strided, right, 0, WORLD, requests);
  MPI_Type_free(&strided);
  for (int i = 0; i < 3; i++) RING(FINISH(MPI_Start(requests)));
  MPI_Request_free(requests);
  MPI_Recv_init(in, 10, MPI_INT, left, 0, WORLD, requests);
  MPI_Bsend_init(out, 10, MPI_INT, right, 0, WORLD, requests + 1);
  MPI_Status statuses[2];
  for (int i = 0; i < 2; i++) MPI_Startall(2, requests), MPI_Waitall(2, requests, statuses);
  MPI_Request_free(requests);
  MPI_Request_free(requests + 1);

  pthread_t threads[THREADS];
  int tags[THREADS] = {1, 2, 3};
  for (int i = 0; i < THREADS; i++) pthread_create(threads + i, NULL, chatter, tags + i);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void communicators(void) {
  /* Rank r of the reversed world is 3 - r. A freed handle then comes back with another meaning. */
  MPI_Comm comm, half, across;
  MPI_Comm_split(WORLD, 0, -me, &comm);
  MPI_Sendrecv(out, 100, MPI_INT, me, 0, in, 100, MPI_INT, me, 0, comm, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
  MPI_Comm_split(WORLD, 0, me, &comm);
  MPI_Sendrecv(out, 1, MPI_INT, me, 0, in, 1, MPI_INT, me, 0, comm, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
  MPI_Comm_split(WORLD, me / 2, me, &half);
  MPI_Intercomm_create(half, 0, WORLD, me < 2 ? 2 : 0, 0, &across);
  MPI_Sendrecv(out, 200, MPI_INT, me % 2, 0, in, 200, MPI_INT, me % 2, 0, across, MPI_STATUS_IGNORE);
  FINISH(MPI_Ibcast(out, 10, MPI_INT, me == 0 ? MPI_ROOT : me == 1 ? MPI_PROC_NULL : 0, across, requests));
  FINISH(MPI_Ireduce(out, in, 10, MPI_INT, MPI_SUM, me == 0 ? MPI_ROOT : me == 1 ? MPI_PROC_NULL : 0, across, requests));
  FINISH(MPI_Iallgather(out, 10, MPI_INT, in, 10, MPI_INT, across, requests));

  MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &comm);
  MPI_Neighbor_alltoall(out, 10, MPI_INT, in, 10, MPI_INT, comm);
  MPI_Dist_graph_create_adjacent(WORLD, 1, &left, (int[]){1}, 1, &right, (int[]){1}, MPI_INFO_NULL, 0, &comm);
  MPI_Neighbor_alltoallv(out, (int[]){7}, (int[]){0}, MPI_INT, in, (int[]){7}, (int[]){0}, MPI_INT, comm);
}

static void collectives(void) {
  const int counts[] = {1, 2, 3, 4}, mine[] = {me + 1, me + 1, me + 1, me + 1}, twos[] = {2, 2, 2, 2}, offsets[] = {0, 40, 80, 120}, root = me == 1;
  const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_DOUBLE, MPI_DOUBLE}, own[] = {types[me], types[me], types[me], types[me]};
  /* What the standard says is ignored is given as null. */
  MPI_Bcast(out, 10, MPI_INT, 1, WORLD);
  MPI_Gather(root ? MPI_IN_PLACE : out, 10, root ? MPI_DATATYPE_NULL : MPI_INT, in, 10, MPI_INT, 1, WORLD);
  MPI_Gatherv(out, me + 1, MPI_INT, in, root ? counts : NULL, root ? offsets : NULL, MPI_INT, 1, WORLD);
  MPI_Scatter(out, 10, root ? MPI_INT : MPI_DATATYPE_NULL, in, 10, MPI_INT, 1, WORLD);
  MPI_Scatterv(out, root ? counts : NULL, root ? offsets : NULL, root ? MPI_INT : MPI_DATATYPE_NULL, in, me + 1, MPI_INT, 1, WORLD);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 10, MPI_INT, WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, counts, offsets, MPI_INT, WORLD);
  MPI_Alltoall(out, 10, MPI_INT, in, 10, MPI_INT, WORLD);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, twos, offsets, MPI_INT, WORLD);
  MPI_Alltoallw(out, counts, offsets, types, in, mine, offsets, own, WORLD);
  MPI_Reduce(out, in, 10, MPI_INT, MPI_SUM, 1, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Scan(out, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Exscan(out, in, 10, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Reduce_scatter_block(out, in, 10, MPI_INT, MPI_SUM, WORLD);
  FINISH(MPI_Ialltoallv(out, counts, offsets, MPI_INT, in, mine, offsets, MPI_INT, WORLD, requests));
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
static void newer(void) {
  const MPI_Count counts[] = {2, 2, 2, 2};
  const MPI_Aint offsets[] = {0, 10, 20, 30};
  RING(MPI_Send_c(out, 11, MPI_INT, right, 0, WORLD));
  MPI_Send_c(out, 1LL << 33, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
  MPI_Alltoallv_c(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, WORLD);
  MPI_Allreduce_init(out, in, 10, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, requests);
  FINISH(MPI_Start(requests));
  MPI_Request_free(requests);
}
#endif

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(WORLD, &me);
  right = (me + 1) % RANKS, left = (me + RANKS - 1) % RANKS;
  point_to_point();
  communicators();
  collectives();
  one_sided();
#if MPI_VERSION >= 4
  newer();
#endif
  return MPI_Finalize();
}
