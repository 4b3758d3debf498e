/* The MPI functions that commbench calls, each as X(name, (parameters), (arguments)).
 *
 * A handle is an int in one ABI and a pointer in the others, so the tables leave its type open. Handle is the type of
 * a handle and Address that of a pointer to one. handle() and address() convert an argument to them. */
#ifndef COMMBENCH_FUNCTIONS_H
#define COMMBENCH_FUNCTIONS_H

/* The collectives have tables of their own, since mpibind.h derives their nonblocking and persistent forms. */
#define CB_CORE_COLLECTIVES(X, Handle, handle) \
  X(Barrier, (Handle comm), (handle(comm))) \
  X(Bcast, \
    (void *data, int count, Handle type, int root, Handle comm), \
    (data, count, handle(type), root, handle(comm))) \
  X(Reduce, \
    (const void *send, void *receive, int count, Handle type, Handle op, int root, Handle comm), \
    (send, receive, count, handle(type), handle(op), root, handle(comm)))

/* Every run needs these, and they are all in MPI 3.0. A library that lacks one cannot be loaded. */
#define CB_CORE_FUNCTIONS(X, Handle, Address, handle, address) \
  X(Init, (int *argc, char ***argv), (argc, argv)) \
  X(Init_thread, (int *argc, char ***argv, int wanted, int *provided), (argc, argv, wanted, provided)) \
  X(Get_library_version, (char *text, int *length), (text, length)) \
  X(Comm_rank, (Handle comm, int *rank), (handle(comm), rank)) \
  X(Comm_size, (Handle comm, int *size), (handle(comm), size)) \
  X(Comm_set_errhandler, (Handle comm, Handle handler), (handle(comm), handle(handler))) \
  X(Comm_group, (Handle comm, Address group), (handle(comm), address(group))) \
  X(Group_incl, \
    (Handle all, int count, const int *ranks, Address group), \
    (handle(all), count, ranks, address(group))) \
  X(Group_free, (Address group), (address(group))) \
  X(Comm_create_group, \
    (Handle comm, Handle group, int tag, Address made), \
    (handle(comm), handle(group), tag, address(made))) \
  X(Comm_free, (Address comm), (address(comm))) \
  X(Send, \
    (const void *data, int count, Handle type, int to, int tag, Handle comm), \
    (data, count, handle(type), to, tag, handle(comm))) \
  X(Recv, \
    (void *data, int count, Handle type, int from, int tag, Handle comm, void *status), \
    (data, count, handle(type), from, tag, handle(comm), status)) \
  X(Isend, \
    (const void *data, int count, Handle type, int to, int tag, Handle comm, Address request), \
    (data, count, handle(type), to, tag, handle(comm), address(request))) \
  X(Irecv, \
    (void *data, int count, Handle type, int from, int tag, Handle comm, Address request), \
    (data, count, handle(type), from, tag, handle(comm), address(request))) \
  X(Test, (Address request, int *done, void *status), (address(request), done, status)) \
  X(Testany, \
    (int count, Address requests, int *index, int *done, void *status), \
    (count, address(requests), index, done, status)) \
  X(Wait, (Address request, void *status), (address(request), status)) \
  X(Waitall, (int count, Address requests, void *statuses), (count, address(requests), statuses)) \
  X(Ibarrier, (Handle comm, Address request), (handle(comm), address(request))) \
  CB_CORE_COLLECTIVES(X, Handle, handle)

/* Only kernels need these. Each is looked up when a kernel that lists it under Needs is run. */
#define CB_KERNEL_FUNCTIONS(X, Handle, Address, handle, address) \
  X(Ssend, \
    (const void *data, int count, Handle type, int to, int tag, Handle comm), \
    (data, count, handle(type), to, tag, handle(comm))) \
  X(Sendrecv, \
    (const void *send, int count, Handle type, int to, int tag, \
     void *receive, int receive_count, Handle receive_type, int from, int receive_tag, Handle comm, void *status), \
    (send, count, handle(type), to, tag, \
     receive, receive_count, handle(receive_type), from, receive_tag, handle(comm), status)) \
  X(Win_create, \
    (void *base, intptr_t bytes, int unit, Handle info, Handle comm, Address window), \
    (base, bytes, unit, handle(info), handle(comm), address(window))) \
  X(Win_free, (Address window), (address(window))) \
  X(Win_lock_all, (int assertions, Handle window), (assertions, handle(window))) \
  X(Win_unlock_all, (Handle window), (handle(window))) \
  X(Win_flush, (int target, Handle window), (target, handle(window))) \
  X(Win_sync, (Handle window), (handle(window))) \
  X(Put, \
    (const void *data, int count, Handle type, int target, intptr_t offset, int target_count, Handle target_type, \
     Handle window), \
    (data, count, handle(type), target, offset, target_count, handle(target_type), handle(window))) \
  X(Get, \
    (void *data, int count, Handle type, int target, intptr_t offset, int target_count, Handle target_type, \
     Handle window), \
    (data, count, handle(type), target, offset, target_count, handle(target_type), handle(window))) \
  X(Accumulate, \
    (const void *data, int count, Handle type, int target, intptr_t offset, int target_count, Handle target_type, \
     Handle op, Handle window), \
    (data, count, handle(type), target, offset, target_count, handle(target_type), handle(op), handle(window))) \
  X(Get_accumulate, \
    (const void *data, int count, Handle type, void *result, int result_count, Handle result_type, \
     int target, intptr_t offset, int target_count, Handle target_type, Handle op, Handle window), \
    (data, count, handle(type), result, result_count, handle(result_type), \
     target, offset, target_count, handle(target_type), handle(op), handle(window))) \
  X(Fetch_and_op, \
    (const void *data, void *result, Handle type, int target, intptr_t offset, Handle op, Handle window), \
    (data, result, handle(type), target, offset, handle(op), handle(window))) \
  X(Compare_and_swap, \
    (const void *data, const void *expected, void *result, Handle type, int target, intptr_t offset, Handle window), \
    (data, expected, result, handle(type), target, offset, handle(window))) \
  X(Win_allocate, \
    (intptr_t bytes, int unit, Handle info, Handle comm, void *base, Address window), \
    (bytes, unit, handle(info), handle(comm), base, address(window))) \
  X(Win_lock, (int kind, int target, int assertions, Handle window), (kind, target, assertions, handle(window))) \
  X(Win_unlock, (int target, Handle window), (target, handle(window))) \
  X(Win_fence, (int assertions, Handle window), (assertions, handle(window))) \
  X(Win_post, (Handle group, int assertions, Handle window), (handle(group), assertions, handle(window))) \
  X(Win_start, (Handle group, int assertions, Handle window), (handle(group), assertions, handle(window))) \
  X(Win_complete, (Handle window), (handle(window))) \
  X(Win_wait, (Handle window), (handle(window))) \
  X(Send_init, \
    (const void *data, int count, Handle type, int to, int tag, Handle comm, Address request), \
    (data, count, handle(type), to, tag, handle(comm), address(request))) \
  X(Recv_init, \
    (void *data, int count, Handle type, int from, int tag, Handle comm, Address request), \
    (data, count, handle(type), from, tag, handle(comm), address(request))) \
  X(Start, (Address request), (address(request))) \
  X(Startall, (int count, Address requests), (count, address(requests))) \
  X(Request_free, (Address request), (address(request))) \
  X(Type_vector, \
    (int count, int length, int stride, Handle type, Address made), \
    (count, length, stride, handle(type), address(made))) \
  X(Type_create_resized, \
    (Handle type, intptr_t lower_bound, intptr_t extent, Address made), \
    (handle(type), lower_bound, extent, address(made))) \
  X(Type_commit, (Address type), (address(type))) \
  X(Type_free, (Address type), (address(type))) \
  X(Dist_graph_create_adjacent, \
    (Handle comm, int sources, const int *from, const int *from_weights, int destinations, const int *to, \
     const int *to_weights, Handle info, int reorder, Address made), \
    (handle(comm), sources, from, from_weights, destinations, to, to_weights, handle(info), reorder, address(made))) \
  CB_KERNEL_COLLECTIVES(X, Handle, handle)

#define CB_KERNEL_COLLECTIVES(X, Handle, handle) \
  X(Allreduce, \
    (const void *send, void *receive, int count, Handle type, Handle op, Handle comm), \
    (send, receive, count, handle(type), handle(op), handle(comm))) \
  X(Gather, \
    (const void *send, int count, Handle type, void *receive, int receive_count, Handle receive_type, int root, \
     Handle comm), \
    (send, count, handle(type), receive, receive_count, handle(receive_type), root, handle(comm))) \
  X(Alltoallv, \
    (const void *send, const int *counts, const int *offsets, Handle type, \
     void *receive, const int *receive_counts, const int *receive_offsets, Handle receive_type, Handle comm), \
    (send, counts, offsets, handle(type), \
     receive, receive_counts, receive_offsets, handle(receive_type), handle(comm))) \
  X(Alltoallw, \
    (const void *send, const int *counts, const int *offsets, const void *types, \
     void *receive, const int *receive_counts, const int *receive_offsets, const void *receive_types, Handle comm), \
    (send, counts, offsets, types, receive, receive_counts, receive_offsets, receive_types, handle(comm))) \
  X(Allgather, \
    (const void *send, int count, Handle type, void *receive, int receive_count, Handle receive_type, Handle comm), \
    (send, count, handle(type), receive, receive_count, handle(receive_type), handle(comm))) \
  X(Allgatherv, \
    (const void *send, int count, Handle type, \
     void *receive, const int *receive_counts, const int *receive_offsets, Handle receive_type, Handle comm), \
    (send, count, handle(type), receive, receive_counts, receive_offsets, handle(receive_type), handle(comm))) \
  X(Gatherv, \
    (const void *send, int count, Handle type, \
     void *receive, const int *receive_counts, const int *receive_offsets, Handle receive_type, int root, \
     Handle comm), \
    (send, count, handle(type), receive, receive_counts, receive_offsets, handle(receive_type), root, handle(comm))) \
  X(Scatterv, \
    (const void *send, const int *counts, const int *offsets, Handle type, \
     void *receive, int receive_count, Handle receive_type, int root, Handle comm), \
    (send, counts, offsets, handle(type), receive, receive_count, handle(receive_type), root, handle(comm))) \
  X(Reduce_scatter, \
    (const void *send, void *receive, const int *counts, Handle type, Handle op, Handle comm), \
    (send, receive, counts, handle(type), handle(op), handle(comm)))

#endif
