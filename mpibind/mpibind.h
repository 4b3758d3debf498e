/* Calls into an MPI library that was opened at run time.
 *
 * Handles travel as cb_handle. Each cb_Name() casts them to what the library's
 * ABI has, an int or a pointer, and calls through a pointer of that exact type.
 * cb_like_Name(f, ...) does the same for any function f with Name's signature. */
#ifndef COMMBENCH_MPIBIND_H
#define COMMBENCH_MPIBIND_H

#include <stddef.h>
#include <stdint.h>

typedef uintptr_t cb_handle;

/* X(name, parameters, arguments). H is the type of a handle and P that of a
 * pointer to one; h() and p() convert an argument to them. */
#define CB_FUNCTIONS(X, H, P, h, p) \
  X(Init, (int *argc, char ***argv), (argc, argv)) \
  X(Get_library_version, (char *text, int *length), (text, length)) \
  X(Comm_rank, (H comm, int *rank), (h(comm), rank)) \
  X(Comm_size, (H comm, int *size), (h(comm), size)) \
  X(Comm_set_errhandler, (H comm, H handler), (h(comm), h(handler))) \
  X(Comm_group, (H comm, P group), (h(comm), p(group))) \
  X(Group_incl, (H all, int n, const int *ranks, P group), (h(all), n, ranks, p(group))) \
  X(Group_free, (P group), (p(group))) \
  X(Comm_create_group, (H comm, H group, int tag, P made), (h(comm), h(group), tag, p(made))) \
  X(Comm_free, (P comm), (p(comm))) \
  X(Send, (const void *buf, int n, H type, int to, int tag, H comm), (buf, n, h(type), to, tag, h(comm))) \
  X(Ssend, (const void *buf, int n, H type, int to, int tag, H comm), (buf, n, h(type), to, tag, h(comm))) \
  X(Recv, (void *buf, int n, H type, int from, int tag, H comm, void *status), (buf, n, h(type), from, tag, h(comm), status)) \
  X(Isend, (const void *buf, int n, H type, int to, int tag, H comm, P request), (buf, n, h(type), to, tag, h(comm), p(request))) \
  X(Irecv, (void *buf, int n, H type, int from, int tag, H comm, P request), (buf, n, h(type), from, tag, h(comm), p(request))) \
  X(Test, (P request, int *done, void *status), (p(request), done, status)) \
  X(Wait, (P request, void *status), (p(request), status)) \
  X(Waitall, (int n, P requests, void *statuses), (n, p(requests), statuses)) \
  X(Barrier, (H comm), (h(comm))) \
  X(Bcast, (void *buf, int n, H type, int root, H comm), (buf, n, h(type), root, h(comm))) \
  X(Reduce, (const void *in, void *out, int n, H type, H op, int root, H comm), (in, out, n, h(type), h(op), root, h(comm))) \
  X(Allreduce, (const void *in, void *out, int n, H type, H op, H comm), (in, out, n, h(type), h(op), h(comm))) \
  X(Gather, (const void *in, int n, H type, void *out, int out_n, H out_type, int root, H comm), \
    (in, n, h(type), out, out_n, h(out_type), root, h(comm))) \
  X(Allgather, (const void *in, int n, H type, void *out, int out_n, H out_type, H comm), \
    (in, n, h(type), out, out_n, h(out_type), h(comm))) \
  X(Ibarrier, (H comm, P request), (h(comm), p(request))) \
  X(Ibcast, (void *buf, int n, H type, int root, H comm, P request), (buf, n, h(type), root, h(comm), p(request))) \
  X(Igatherv, (const void *in, int n, H type, void *out, const int *counts, const int *offsets, H out_type, int root, H comm, P request), \
    (in, n, h(type), out, counts, offsets, h(out_type), root, h(comm), p(request)))

typedef void (*cb_function)(void);

struct cb_library {
  int pointer_handles;
  cb_handle byte;
  uintptr_t status_ignore;
#define CB_FIELD(name, parameters, arguments) cb_function name;
  CB_FUNCTIONS(CB_FIELD, , , , )
};
extern struct cb_library cb_mpi;

#define CB_IGNORE ((void *)cb_mpi.status_ignore)
#define CB_LIST(...) __VA_ARGS__

#define CB_INT_TYPE(name, parameters, arguments) typedef int (*cb_int_##name) parameters;
#define CB_POINTER_TYPE(name, parameters, arguments) typedef int (*cb_pointer_##name) parameters;
CB_FUNCTIONS(CB_INT_TYPE, int, int *, , )
CB_FUNCTIONS(CB_POINTER_TYPE, void *, void **, , )

#define CB_INT_CALL(name, parameters, arguments) \
  static inline int cb_by_int_##name(cb_function f, CB_LIST parameters) { return ((cb_int_##name)f)arguments; }
#define CB_POINTER_CALL(name, parameters, arguments) \
  static inline int cb_by_pointer_##name(cb_function f, CB_LIST parameters) { return ((cb_pointer_##name)f)arguments; }
CB_FUNCTIONS(CB_INT_CALL, cb_handle, void *, (int), (int *))
CB_FUNCTIONS(CB_POINTER_CALL, cb_handle, void *, (void *), (void **))

#define CB_CALL(name, parameters, arguments) \
  static inline int cb_like_##name(cb_function f, CB_LIST parameters) { \
    return cb_mpi.pointer_handles ? cb_by_pointer_##name(f, CB_LIST arguments) : cb_by_int_##name(f, CB_LIST arguments); \
  } \
  static inline int cb_##name parameters { return cb_like_##name(cb_mpi.name, CB_LIST arguments); }
CB_FUNCTIONS(CB_CALL, cb_handle, void *, , )

/* The address of element i in an array of requests. */
static inline void *cb_request(void *requests, int i) {
  return (char *)requests + (size_t)i * (cb_mpi.pointer_handles ? sizeof(void *) : sizeof(int));
}

/* Finds every function in CB_FUNCTIONS. Returns the name of one that is missing, or NULL. */
const char *cb_resolve(void);
cb_function cb_lookup(const char *name);
/* The file that PMPI_Init really comes from. */
const char *cb_loaded_file(void);
int cb_Finalize(void);
/* Waits for a request, sleeping ever longer so as to leave the core to ranks that are being timed. */
void cb_wait_quietly(void *request);
/* Nanoseconds on the monotonic clock. */
int64_t cb_now(void);

#endif
