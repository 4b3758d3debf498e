/* The one table of wrapped functions: X(name, number of arguments, role, measure, whether counts are 64-bit). */

#define MEASURES(M) \
  M(send) M(partitioned) M(barrier) M(bcast) M(gather) M(gatherv) M(scatter) M(scatterv) M(allgather) M(allgatherv) \
  M(alltoallv) M(alltoallw) M(reduce) M(allreduce) M(scan) M(reduce_scatter) M(reduce_scatter_block) M(neighbor) M(neighbor_allgatherv) \
  M(neighbor_alltoallv) M(neighbor_alltoallw) M(put) M(get_accumulate) M(fetch_and_op) M(compare_and_swap) M(nothing)

#define ONE(name, n, role, measure) X(name, n, role, measure, 0)
#define BOTH(name, n, role, measure) X(name, n, role, measure, 0) X(name##_c, n, role, measure, 1)
#define TIMED(name, n) ONE(name, n, PLAIN, nothing)
#define TIMED_BOTH(name, n) BOTH(name, n, PLAIN, nothing)
/* The blocking, nonblocking and persistent forms, with their numbers of arguments. */
#define SEND(Name, name) BOTH(Name, 6, SENDS, send) BOTH(I##name, 7, SENDS, send) BOTH(Name##_init, 7, PREPARES, send)
#define GROUP(Name, name, n, n1, n2, measure) BOTH(Name, n, BLOCKS, measure) BOTH(I##name, n1, SENDS, measure) BOTH(Name##_init, n2, PREPARES, measure)
/* File calls are wrapped so that the messages that they make inside the library are not taken for the application's. */
#define READ_WRITE(before, after, n) TIMED_BOTH(File_##before##read##after, n) TIMED_BOTH(File_##before##write##after, n)

#define FUNCTIONS \
  ONE(Init, 2, BEGINS, nothing) ONE(Init_thread, 4, BEGINS, nothing) ONE(Finalize, 0, ENDS, nothing) ONE(Abort, 2, ABORTS, nothing) \
  SEND(Send, send) SEND(Bsend, bsend) SEND(Ssend, ssend) SEND(Rsend, rsend) ONE(Psend_init, 9, PREPARES, partitioned) \
  BOTH(Sendrecv, 12, SENDS, send) BOTH(Isendrecv, 12, SENDS, send) BOTH(Sendrecv_replace, 9, SENDS, send) BOTH(Isendrecv_replace, 9, SENDS, send) \
  ONE(Start, 1, STARTS, nothing) ONE(Startall, 2, STARTS, nothing) ONE(Request_free, 1, FREES_REQUEST, nothing) \
  TIMED_BOTH(Recv, 7) TIMED_BOTH(Irecv, 7) TIMED_BOTH(Recv_init, 7) TIMED_BOTH(Mrecv, 5) TIMED_BOTH(Imrecv, 5) \
  TIMED(Probe, 4) TIMED(Iprobe, 5) TIMED(Mprobe, 5) TIMED(Improbe, 6) TIMED(Cancel, 1) TIMED_BOTH(Buffer_detach, 2) \
  TIMED(Wait, 2) TIMED(Waitall, 3) TIMED(Waitany, 4) TIMED(Waitsome, 5) TIMED(Test, 3) TIMED(Testall, 4) TIMED(Testany, 5) TIMED(Testsome, 5) \
  ONE(Barrier, 1, BLOCKS, barrier) ONE(Ibarrier, 2, SENDS, barrier) ONE(Barrier_init, 3, PREPARES, barrier) \
  GROUP(Bcast, bcast, 5, 6, 7, bcast) \
  GROUP(Gather, gather, 8, 9, 10, gather) \
  GROUP(Gatherv, gatherv, 9, 10, 11, gatherv) \
  GROUP(Scatter, scatter, 8, 9, 10, scatter) \
  GROUP(Scatterv, scatterv, 9, 10, 11, scatterv) \
  GROUP(Allgather, allgather, 7, 8, 9, allgather) \
  GROUP(Allgatherv, allgatherv, 8, 9, 10, allgatherv) \
  GROUP(Alltoall, alltoall, 7, 8, 9, allgather) \
  GROUP(Alltoallv, alltoallv, 9, 10, 11, alltoallv) \
  GROUP(Alltoallw, alltoallw, 9, 10, 11, alltoallw) \
  GROUP(Reduce, reduce, 7, 8, 9, reduce) \
  GROUP(Allreduce, allreduce, 6, 7, 8, allreduce) \
  GROUP(Scan, scan, 6, 7, 8, scan) \
  GROUP(Exscan, exscan, 6, 7, 8, scan) \
  GROUP(Reduce_scatter, reduce_scatter, 6, 7, 8, reduce_scatter) \
  GROUP(Reduce_scatter_block, reduce_scatter_block, 6, 7, 8, reduce_scatter_block) \
  GROUP(Neighbor_allgather, neighbor_allgather, 7, 8, 9, neighbor) \
  GROUP(Neighbor_allgatherv, neighbor_allgatherv, 8, 9, 10, neighbor_allgatherv) \
  GROUP(Neighbor_alltoall, neighbor_alltoall, 7, 8, 9, neighbor) \
  GROUP(Neighbor_alltoallv, neighbor_alltoallv, 9, 10, 11, neighbor_alltoallv) \
  GROUP(Neighbor_alltoallw, neighbor_alltoallw, 9, 10, 11, neighbor_alltoallw) \
  BOTH(Put, 8, SENDS, put) BOTH(Rput, 9, SENDS, put) BOTH(Get, 8, SENDS, put) BOTH(Rget, 9, SENDS, put) \
  BOTH(Accumulate, 9, SENDS, put) BOTH(Raccumulate, 10, SENDS, put) BOTH(Get_accumulate, 12, SENDS, get_accumulate) \
  BOTH(Rget_accumulate, 13, SENDS, get_accumulate) ONE(Fetch_and_op, 7, SENDS, fetch_and_op) ONE(Compare_and_swap, 7, SENDS, compare_and_swap) \
  TIMED_BOTH(Win_create, 6) TIMED_BOTH(Win_allocate, 6) TIMED_BOTH(Win_allocate_shared, 6) TIMED(Win_create_dynamic, 3) TIMED(Win_free, 1) \
  TIMED(Win_fence, 2) TIMED(Win_start, 3) TIMED(Win_complete, 1) TIMED(Win_post, 3) TIMED(Win_wait, 1) TIMED(Win_lock, 4) TIMED(Win_unlock, 2) \
  TIMED(Win_lock_all, 2) TIMED(Win_unlock_all, 1) TIMED(Win_flush, 2) TIMED(Win_flush_all, 1) TIMED(Win_flush_local, 2) TIMED(Win_flush_local_all, 1) \
  ONE(Comm_free, 1, FREES_COMM, nothing) ONE(Comm_disconnect, 1, FREES_COMM, nothing) \
  TIMED(Comm_dup, 2) TIMED(Comm_split, 4) TIMED(Comm_split_type, 5) TIMED(Comm_create, 3) TIMED(Comm_create_group, 4) TIMED(Cart_create, 6) \
  TIMED(Cart_sub, 3) TIMED(Graph_create, 6) TIMED(Dist_graph_create, 9) TIMED(Dist_graph_create_adjacent, 10) TIMED(Intercomm_create, 6) \
  TIMED(Intercomm_merge, 3) TIMED(Comm_spawn, 8) TIMED(Comm_spawn_multiple, 9) TIMED(Comm_accept, 5) TIMED(Comm_connect, 5) \
  TIMED(File_open, 5) TIMED(File_close, 1) TIMED(File_delete, 2) TIMED(File_set_view, 6) TIMED(File_set_size, 2) TIMED(File_preallocate, 2) \
  TIMED(File_set_info, 2) TIMED(File_set_atomicity, 2) TIMED(File_sync, 1) TIMED(File_seek_shared, 3) TIMED(File_get_position_shared, 2) \
  READ_WRITE(, , 5) READ_WRITE(, _at, 6) READ_WRITE(, _all, 5) READ_WRITE(, _at_all, 6) READ_WRITE(, _shared, 5) READ_WRITE(, _ordered, 5) \
  READ_WRITE(i, , 5) READ_WRITE(i, _at, 6) READ_WRITE(i, _all, 5) READ_WRITE(i, _at_all, 6) READ_WRITE(i, _shared, 5) \
  READ_WRITE(, _all_begin, 4) READ_WRITE(, _at_all_begin, 5) READ_WRITE(, _ordered_begin, 4)
