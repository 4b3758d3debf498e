/* Calls into an MPI library that was opened at run time.
 *
 * Handles travel as cb_handle. For each Name in functions.h, cb_Name(...) converts them to what the library's ABI has,
 * an int or a pointer, and calls through a pointer of exactly that type. cb_like_Name(function, ...) does the same for
 * any function that has Name's signature. */
#ifndef COMMBENCH_MPIBIND_H
#define COMMBENCH_MPIBIND_H

#include <stddef.h>
#include <stdint.h>

#include "functions.h"

typedef uintptr_t cb_handle;
typedef void (*cb_function)(void);

#define CB_FUNCTIONS(...) CB_CORE_FUNCTIONS(__VA_ARGS__) CB_KERNEL_FUNCTIONS(__VA_ARGS__)
/* Takes the parentheses off a list. */
#define CB_LIST(...) __VA_ARGS__

/* The loaded library, with the address of each function. */
struct cb_library {
  int pointer_handles;
  cb_handle byte, sum, info_null, errors_return, errors_are_fatal;
  int lock_shared;
  uintptr_t status_ignore;
  /* The longest sleep of cb_wait_quietly. */
  int64_t longest_sleep_ns;
#define CB_FIELD(name, parameters, arguments) cb_function name;
  CB_FUNCTIONS(CB_FIELD, , , , )
};
extern struct cb_library cb_mpi;

/* MPI_STATUS_IGNORE, which is also MPI_STATUSES_IGNORE in every ABI. */
#define CB_IGNORE ((void *)cb_mpi.status_ignore)

/* Each function's type where handles are ints, and where they are pointers. */
#define CB_INT_TYPE(name, parameters, arguments) typedef int (*cb_int_##name) parameters;
#define CB_POINTER_TYPE(name, parameters, arguments) typedef int (*cb_pointer_##name) parameters;
CB_FUNCTIONS(CB_INT_TYPE, int, int *, , )
CB_FUNCTIONS(CB_POINTER_TYPE, void *, void **, , )

/* A call through each of those two types. */
#define CB_INT_CALL(name, parameters, arguments) \
  static inline int cb_by_int_##name(cb_function function, CB_LIST parameters) { \
    return ((cb_int_##name)function)arguments; \
  }
#define CB_POINTER_CALL(name, parameters, arguments) \
  static inline int cb_by_pointer_##name(cb_function function, CB_LIST parameters) { \
    return ((cb_pointer_##name)function)arguments; \
  }
CB_FUNCTIONS(CB_INT_CALL, cb_handle, void *, (int), (int *))
CB_FUNCTIONS(CB_POINTER_CALL, cb_handle, void *, (void *), (void **))

/* cb_like_Name and cb_Name. */
#define CB_CALL_LIKE(name, parameters, arguments) \
  static inline int cb_like_##name(cb_function function, CB_LIST parameters) { \
    if (cb_mpi.pointer_handles) return cb_by_pointer_##name(function, CB_LIST arguments); \
    return cb_by_int_##name(function, CB_LIST arguments); \
  }
#define CB_CALL(name, parameters, arguments) \
  CB_CALL_LIKE(name, parameters, arguments) \
  static inline int cb_##name parameters { return cb_like_##name(cb_mpi.name, CB_LIST arguments); }
CB_FUNCTIONS(CB_CALL, cb_handle, void *, , )

/* A collective's nonblocking form takes a request after the same parameters. Its persistent form takes an info before
 * that. These define cb_like_Name_nonblocking and cb_like_Name_init, in the same three stages as above. */
#define CB_COLLECTIVES(...) CB_CORE_COLLECTIVES(__VA_ARGS__) CB_KERNEL_COLLECTIVES(__VA_ARGS__)
#define CB_OTHER_FORMS(X, Handle, Address, handle, name, parameters, arguments) \
  X(name##_nonblocking, (CB_JOIN parameters, Address request), (CB_JOIN arguments, request)) \
  X(name##_init, (CB_JOIN parameters, Handle info, Address request), (CB_JOIN arguments, handle(info), request))
/* The same as CB_LIST, which cannot be expanded within itself. */
#define CB_JOIN(...) __VA_ARGS__

#define CB_INT_TYPES(...) CB_OTHER_FORMS(CB_INT_TYPE, int, int *, , __VA_ARGS__)
#define CB_POINTER_TYPES(...) CB_OTHER_FORMS(CB_POINTER_TYPE, void *, void **, , __VA_ARGS__)
CB_COLLECTIVES(CB_INT_TYPES, int, )
CB_COLLECTIVES(CB_POINTER_TYPES, void *, )

#define CB_INT_CALLS(...) CB_OTHER_FORMS(CB_INT_CALL, cb_handle, void *, (int), __VA_ARGS__)
#define CB_POINTER_CALLS(...) CB_OTHER_FORMS(CB_POINTER_CALL, cb_handle, void *, (void *), __VA_ARGS__)
CB_COLLECTIVES(CB_INT_CALLS, cb_handle, (int))
CB_COLLECTIVES(CB_POINTER_CALLS, cb_handle, (void *))

#define CB_CALLS_LIKE(...) CB_OTHER_FORMS(CB_CALL_LIKE, cb_handle, void *, , __VA_ARGS__)
CB_COLLECTIVES(CB_CALLS_LIKE, cb_handle, )

/* Room for MPI to write a handle into, whether that is an int or a pointer. */
typedef union {
  cb_handle as_pointer;
  unsigned as_int;
} cb_handle_slot;

static inline cb_handle cb_handle_in(cb_handle_slot slot) {
  return cb_mpi.pointer_handles ? slot.as_pointer : slot.as_int;
}

/* The address of element i in an array of requests. */
static inline void *cb_request(void *requests, int i) {
  const size_t request_size = cb_mpi.pointer_handles ? sizeof(void *) : sizeof(int);
  return (char *)requests + (size_t)i * request_size;
}

/* Sets element i in an array of handles. */
static inline void cb_store_handle(void *handles, int i, cb_handle handle) {
  if (cb_mpi.pointer_handles) {
    ((cb_handle *)handles)[i] = handle;
  } else {
    ((unsigned *)handles)[i] = handle;
  }
}

/* Finds the core functions. Returns the name of one that is missing, or NULL. */
const char *cb_resolve_core(void);
/* Returns the address of a function that a kernel needs, or NULL. From then on its cb_Name() can be called. */
cb_function cb_require(const char *name);
/* Returns the address of any symbol of the library, or NULL. */
cb_function cb_lookup(const char *name);
/* The file that PMPI_Init really comes from. */
const char *cb_loaded_file(void);
int cb_Finalize(void);
/* Waits for a request, sleeping ever longer so as to leave the core to ranks that are being timed. */
void cb_wait_quietly(void *request);
/* Nanoseconds on the monotonic clock. */
int64_t cb_now(void);

#endif
