/* The wrappers. Both MPI_ and PMPI_ names are taken, since Fortran bindings call the latter directly. */
#include "counter.h"

#include <stdlib.h>

enum role { PLAIN, SENDS, BLOCKS, PREPARES, STARTS, FREES_REQUEST, FREES_COMM, BEGINS, ENDS, ABORTS };
enum { MOST_ARGUMENTS = 13 };

const char *const function_names[FUNCTION_COUNT] = {
#define X(name, ...) "PMPI_" #name,
  FUNCTIONS
#undef X
};

static const struct entry {
  measure *measure;
  unsigned char arguments, role, wide;
} table[FUNCTION_COUNT] = {
#define X(name, arguments, role, measure, wide) {of_##measure, arguments, role, wide},
  FUNCTIONS
#undef X
};

/* inside is set during a wrapped call, so that what the library calls for itself is not counted. */
static _Thread_local struct { struct tally *tally; int inside; } thread __attribute__((tls_model("initial-exec")));

static inline int pass_on(void *next, int arguments, const word *a) {
  typedef int few(word, word, word, word, word, word);
  typedef int many(word, word, word, word, word, word, word, word, word, word, word, word, word);
  if (arguments <= 6) return ((few *)next)(a[0], a[1], a[2], a[3], a[4], a[5]);
  return ((many *)next)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

/* A send's communicator is its sixth argument, or where Sendrecv and its like have theirs. */
static word send_comm(enum function f, const word *a) {
  if (f == F_Psend_init) return a[6];
  return table[f].arguments <= 7 ? a[5] : table[f].arguments == 9 ? a[7] : a[10];
}

/* Open MPI may give a persistent request a new handle as it starts it. */
static int start(enum function f, void *next, const word *a) {
  const int n = f == F_Start ? 1 : (int)a[0];
  const word requests = a[f != F_Start];
  word few[64], *before = n <= 64 ? few : malloc(n * sizeof *before);
  if (!before) tally_failed = 1;
  for (int i = 0; before && i < n; i++) before[i] = handle_at(requests, i);
  const int error = pass_on(next, 2, a);
  for (int i = 0; before && !error && i < n; i++) {
    const struct traffic traffic = request_traffic(before[i]);
    tally_add(thread.tally, f, traffic, CONSTANT(MPI_COMM_WORLD));
    if (handle_at(requests, i) == before[i]) continue;
    request_remember(before[i], (struct traffic){0});
    request_remember(handle_at(requests, i), traffic);
  }
  if (before != few) free(before);
  return error;
}

static void prepare(enum function f, const word *a) {
  struct traffic traffic = table[f].measure(a, table[f].wide);
  if (traffic.class == P2P) traffic.partner = world_rank(send_comm(f, a), traffic.partner);
  request_remember(handle_at(a[table[f].arguments - 1], 0), traffic);
}

static void before_call(enum function f, const word *a) {
  const enum role role = table[f].role;
  /* Only this world's ranks were proved to have the counter. */
  if (role == BLOCKS && settings.synced && tally_within_world(thread.tally, a[table[f].arguments - 1])) {
    const uint64_t began = ticks();
    CALL(Barrier, a[table[f].arguments - 1]);
    thread.tally->wait_ticks += ticks() - began;
  }
  if (role == FREES_REQUEST && a[0]) request_remember(handle_at(a[0], 0), (struct traffic){0});
  if (role == FREES_COMM) tally_forget_routes();
  if (role == ENDS || role == ABORTS) report_end(role == ENDS ? "finished" : "aborted");
}

/* Traffic is measured after the call, when its arguments are known to be sound. */
static int count_call(enum function f, void *next, const word *a) {
  const struct entry *entry = &table[f];
  if (entry->role > SENDS) before_call(f, a);
  const uint64_t began = settings.timed ? ticks() : 0;
  const int error = entry->role == STARTS ? start(f, next, a) : pass_on(next, entry->arguments, a);
  if (settings.timed) thread.tally->functions[f].ticks += ticks() - began;
  thread.tally->functions[f].calls.number++;
  if (error) return error;
  if (entry->role == SENDS || entry->role == BLOCKS) tally_add(thread.tally, f, entry->measure(a, entry->wide), send_comm(f, a));
  if (entry->role == PREPARES) prepare(f, a);
  return 0;
}

static int intercept(enum function f, int profiling, const word *a) {
  static void *nexts[FUNCTION_COUNT][2];
  void *next = __atomic_load_n(&nexts[f][profiling], __ATOMIC_RELAXED);
  if (!next) {
    if (!(next = library_function(function_names[f] + !profiling))) {
      fprintf(stderr, "commbench: the application called %s, which its MPI library does not have\n", function_names[f] + 1);
      abort();
    }
    __atomic_store_n(&nexts[f][profiling], next, __ATOMIC_RELAXED);
  }
  if (thread.inside) return pass_on(next, table[f].arguments, a);
  thread.inside = 1;
  int error;
  if (settings.counting && (thread.tally || (thread.tally = tally_claim()))) {
    error = count_call(f, next, a);
  } else if (!(error = pass_on(next, table[f].arguments, a)) && table[f].role == BEGINS) {
    report_begin();
  }
  thread.inside = 0;
  return error;
}

#define A1(T) T a0
#define A2(T) A1(T), T a1
#define A3(T) A2(T), T a2
#define A4(T) A3(T), T a3
#define A5(T) A4(T), T a4
#define A6(T) A5(T), T a5
#define A7(T) A6(T), T a6
#define A8(T) A7(T), T a7
#define A9(T) A8(T), T a8
#define A10(T) A9(T), T a9
#define A11(T) A10(T), T a10
#define A12(T) A11(T), T a11
#define A13(T) A12(T), T a12
/* MPI_Finalize has no argument, and is none the worse for being given one. */
#define A0 A1

#define WRAPPER(symbol, f, n, profiling) \
  __attribute__((visibility("default"))) int symbol(A##n(word)) { return intercept(f, profiling, (const word[MOST_ARGUMENTS]){A##n()}); }
#define X(name, n, ...) WRAPPER(MPI_##name, F_##name, n, 0) WRAPPER(PMPI_##name, F_##name, n, 1)
FUNCTIONS
