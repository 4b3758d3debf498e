/* The MPI functions that commbench calls, each as X(name, (parameters), (arguments)).
 *
 * A handle is an int in one ABI and a pointer in the others, so the tables leave its type open. Handle is the type of
 * a handle and Address that of a pointer to one. handle() and address() convert an argument to them. */
#ifndef COMMBENCH_FUNCTIONS_H
#define COMMBENCH_FUNCTIONS_H

/* Every run needs these, and they are all in MPI 3.0. A library that lacks one cannot be loaded. */
#define CB_CORE_FUNCTIONS(X, Handle, Address, handle, address) \
  X(Init, (int *argc, char ***argv), (argc, argv)) \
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
  X(Barrier, (Handle comm), (handle(comm))) \
  X(Bcast, \
    (void *data, int count, Handle type, int root, Handle comm), \
    (data, count, handle(type), root, handle(comm))) \
  X(Reduce, \
    (const void *send, void *receive, int count, Handle type, Handle op, int root, Handle comm), \
    (send, receive, count, handle(type), handle(op), root, handle(comm))) \
  X(Ibarrier, (Handle comm, Address request), (handle(comm), address(request)))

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
  X(Allgather, \
    (const void *send, int count, Handle type, void *receive, int receive_count, Handle receive_type, Handle comm), \
    (send, count, handle(type), receive, receive_count, handle(receive_type), handle(comm)))

#endif
