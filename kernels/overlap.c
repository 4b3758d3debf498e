/* Repetitions with computation between the start of their requests and the wait for them. */
#include "requests.h"

enum {
  /* A step of the computation counts for at most LONGEST_STEP_NS, or for STEP_LEEWAY times the shortest step if the
   * clock is slow to read. The rest went to an interrupt or to another thread, and so was no computation. */
  LONGEST_STEP_NS = 1000,
  STEP_LEEWAY = 4
};

/* Keeps the processor busy for that long, outside MPI. Returns the time that it has really computed for. */
static int64_t compute(int64_t ns) {
  int64_t computed = 0, shortest = INT32_MAX, before = cb_now();
  while (computed < ns) {
    const int64_t now = cb_now();
    const int64_t step = now - before;
    const int64_t longest = STEP_LEEWAY * shortest > LONGEST_STEP_NS ? STEP_LEEWAY * shortest : LONGEST_STEP_NS;
    computed += step < longest ? step : longest;
    if (step < shortest) shortest = step;
    before = now;
  }
  return computed;
}

void cb_run_beside_work(const struct cb_batch *b, int64_t work_ns) {
  for (int i = 0; i < b->lead + b->reps; i++) {
    const int64_t entered = cb_start_together(b);
    const int requests = cb_start(b, i);
    const int64_t computed = compute(work_ns);
    cb_finish_requests(b, b->requests, requests);
    b->left[i] = cb_now();
    b->entered[i] = entered + computed;
    cb_note_progress();
  }
}
