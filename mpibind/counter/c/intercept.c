/* Passes each call on to the library, and counts it as its role says. This is the path that every MPI call takes. */
#include "clock.h"
#include "library.h"
#include "report.h"
#include "tally.h"

#include <stdio.h>
#include <stdlib.h>

/* Up to this many requests are started without taking memory from the heap. */
enum { FEW_REQUESTS = 64 };

static _Thread_local struct {
  struct tally *tally;
  /* inside is set during a wrapped call, so that what the library calls for itself is not counted. */
  bool inside;
} thread __attribute__((tls_model("initial-exec")));

/* Calls the library's function. Words beyond those that it takes do no harm. */
static inline int pass_on(void *next, struct call call) {
  typedef int with_few(word, word, word, word, word, word);
  typedef int with_most(word, word, word, word, word, word, word, word, word, word, word, word, word);
  const word *a = call.arguments;
  if (call.function->argument_count <= FEW_ARGUMENTS) return ((with_few *)next)(a[0], a[1], a[2], a[3], a[4], a[5]);
  return ((with_most *)next)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

static word request_of(struct call call, int index) { return handle_at((void *)ARGUMENT(call, request), index); }

/* Counts one start of a persistent request. Open MPI may give the request a new handle as it starts it. */
static void count_start(enum function_id id, word before, word after) {
  const struct traffic traffic = request_traffic(before);
  tally_add(thread.tally, id, traffic);
  if (traffic.class == P2P) tally_add_partner(thread.tally, mpi.MPI_COMM_WORLD, traffic);
  if (after == before) return;
  request_forget(before);
  request_remember(after, traffic);
}

/* Passes MPI_Start or MPI_Startall on, and counts the traffic of its requests. */
static int start_requests(enum function_id id, void *next, struct call call) {
  const int count = call.function->at.request_count ? (int)ARGUMENT(call, request_count) : 1;
  word few[FEW_REQUESTS];
  word *before = count <= FEW_REQUESTS ? few : tally_allocate(count * sizeof *before);
  if (!before) return pass_on(next, call);

  for (int i = 0; i < count; i++) before[i] = request_of(call, i);
  const int error = pass_on(next, call);
  if (!error) {
    for (int i = 0; i < count; i++) count_start(id, before[i], request_of(call, i));
  }
  if (before != few) free(before);
  return error;
}

/* The partner is remembered by its world rank, since the communicator may be freed before the request starts. */
static void remember_request(struct call call) {
  struct traffic traffic = call.function->measure(call);
  if (traffic.class == P2P) traffic.partner = world_rank(ARGUMENT(call, comm), traffic.partner);
  request_remember(request_of(call, 0), traffic);
}

/* Waits for the other ranks, so that the collective's own time is communication alone. */
static void wait_in_barrier(word comm) {
  /* Only this world's ranks were proved to have the counter. Any other process would not enter the barrier. */
  if (!tally_within_world(thread.tally, comm)) return;
  const uint64_t began = ticks();
  mpi.Barrier(comm);
  thread.tally->wait_ticks += ticks() - began;
}

static void before_call(struct call call) {
  const enum role role = call.function->role;
  if (role == PLAIN || role == SENDS) return;
  if (role == BLOCKS) {
    if (settings.synced) wait_in_barrier(ARGUMENT(call, comm));
  } else if (role == FREES_REQUEST) {
    if (ARGUMENT(call, request)) request_forget(request_of(call, 0));
  } else if (role == FREES_COMM) {
    tally_forget_routes();
  } else if (role == ENDS) {
    report_end("finished");
  } else if (role == ABORTS) {
    report_end("aborted");
  }
}

/* Traffic is measured after the call has succeeded, when its arguments are known to be valid. */
static void after_success(enum function_id id, struct call call) {
  const enum role role = call.function->role;
  if (role == SENDS || role == BLOCKS) {
    const struct traffic traffic = call.function->measure(call);
    tally_add(thread.tally, id, traffic);
    if (traffic.class == P2P) tally_add_partner(thread.tally, ARGUMENT(call, comm), traffic);
  } else if (role == PREPARES) {
    remember_request(call);
  }
}

static int pass_on_counted(enum function_id id, void *next, struct call call) {
  before_call(call);
  const uint64_t began = settings.timed ? ticks() : 0;
  const int error = call.function->role == STARTS ? start_requests(id, next, call) : pass_on(next, call);
  struct function_count *count = &thread.tally->functions[id];
  if (settings.timed) count->ticks += ticks() - began;
  count->calls++;
  if (!error) after_success(id, call);
  return error;
}

static int pass_on_uncounted(void *next, struct call call) {
  const int error = pass_on(next, call);
  if (!error && call.function->role == BEGINS) report_begin();
  return error;
}

/* Returns the library's function that a wrapper stands before. It is looked up at the wrapper's first call. */
static void *next_function(enum function_id id, enum prefix prefix) {
  static void *known[FUNCTION_COUNT][PREFIX_COUNT];
  void *next = __atomic_load_n(&known[id][prefix], __ATOMIC_RELAXED);
  if (next) return next;

  next = library_symbol(function_name(id, prefix));
  if (!next) {
    const char *name = function_name(id, MPI_PREFIX);
    fprintf(stderr, "commbench: the application called %s, which its MPI library does not have\n", name);
    abort();
  }
  __atomic_store_n(&known[id][prefix], next, __ATOMIC_RELAXED);
  return next;
}

int intercept(enum function_id id, enum prefix prefix, const word *arguments) {
  void *next = next_function(id, prefix);
  const struct call call = {.function = &functions[id], .arguments = arguments};
  if (thread.inside) return pass_on(next, call);

  thread.inside = true;
  /* A thread has a tally only once counting has begun. */
  if (!thread.tally && settings.counting) thread.tally = tally_claim();
  const int error = thread.tally ? pass_on_counted(id, next, call) : pass_on_uncounted(next, call);
  thread.inside = false;
  return error;
}
