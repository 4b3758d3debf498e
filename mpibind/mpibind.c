#define _GNU_SOURCE
#include "mpibind.h"

#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <time.h>

struct cb_library cb_mpi;

/* The global scope, not the library's own handle, so that a preloaded PMPI tool sees the calls. */
cb_function cb_lookup(const char *name) { return (cb_function)dlsym(RTLD_DEFAULT, name); }

const char *cb_resolve_core(void) {
#define CB_RESOLVE(name, parameters, arguments) \
  cb_mpi.name = cb_lookup("MPI_" #name); \
  if (cb_mpi.name == NULL) return "MPI_" #name;
  CB_CORE_FUNCTIONS(CB_RESOLVE, , , , )
  return NULL;
}

cb_function cb_require(const char *wanted) {
  const cb_function function = cb_lookup(wanted);
#define CB_KEEP(name, parameters, arguments) \
  if (strcmp(wanted, "MPI_" #name) == 0) cb_mpi.name = function;
  CB_KERNEL_FUNCTIONS(CB_KEEP, , , , )
  return function;
}

const char *cb_loaded_file(void) {
  Dl_info info;
  return dladdr(dlsym(RTLD_DEFAULT, "PMPI_Init"), &info) ? info.dli_fname : "";
}

int cb_Finalize(void) { return ((int (*)(void))cb_lookup("MPI_Finalize"))(); }

int64_t cb_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

enum {
  /* A wait spins for SPIN_NS. After that it sleeps for one part in SLEEP_DIVISOR of what it has waited so far. */
  SPIN_NS = 200000,
  SLEEP_DIVISOR = 16,
  /* Some libraries look at their sockets only every few polls. */
  POLLS = 16
};

static int poll_request(void *request) {
  int done = 0;
  for (int poll = 0; poll < POLLS && !done; poll++) cb_Test(request, &done, CB_IGNORE);
  return done;
}

void cb_wait_quietly(void *request) {
  const int64_t began = cb_now();
  while (!poll_request(request)) {
    const int64_t waited_ns = cb_now() - began;
    if (waited_ns < SPIN_NS) {
      sched_yield();
      continue;
    }
    const int64_t sleep_ns = waited_ns / SLEEP_DIVISOR;
    const int64_t longest_ns = cb_mpi.longest_sleep_ns;
    const struct timespec pause = {.tv_nsec = sleep_ns < longest_ns ? sleep_ns : longest_ns};
    nanosleep(&pause, NULL);
  }
}
