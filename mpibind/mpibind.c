#define _GNU_SOURCE
#include "mpibind.h"

#include <dlfcn.h>
#include <sched.h>
#include <time.h>

struct cb_library cb_mpi;

/* The global scope, not the library's own handle, so that a preloaded PMPI tool sees the calls. */
cb_function cb_lookup(const char *name) { return (cb_function)dlsym(RTLD_DEFAULT, name); }

const char *cb_resolve(void) {
#define CB_RESOLVE(name, parameters, arguments) \
  if (!(cb_mpi.name = cb_lookup("MPI_" #name))) return "MPI_" #name;
  CB_FUNCTIONS(CB_RESOLVE, , , , )
  return NULL;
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

void cb_wait_quietly(void *request) {
  enum { SPIN_NS = 200000, LONGEST_NAP_NS = 10000000, POLLS = 16 };
  const int64_t began = cb_now();
  for (;;) {
    /* Some libraries look at their sockets only every few polls. */
    for (int poll = 0, done = 0; poll < POLLS; poll++) {
      cb_Test(request, &done, CB_IGNORE);
      if (done) return;
    }
    const int64_t waited = cb_now() - began;
    if (waited < SPIN_NS) {
      sched_yield();
    } else {
      nanosleep(&(struct timespec){0, waited / 16 < LONGEST_NAP_NS ? waited / 16 : LONGEST_NAP_NS}, NULL);
    }
  }
}
