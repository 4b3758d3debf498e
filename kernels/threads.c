/* Runs a batch on several threads of one rank at once. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop.h"

/* A barrier at which threads spin, since waking from a sleep takes longer than many messages. */
static struct {
  _Alignas(64) unsigned arrived;
  unsigned round;
} meeting;

void cb_meet_threads(int threads) {
  const unsigned round = __atomic_load_n(&meeting.round, __ATOMIC_ACQUIRE);
  if (__atomic_add_fetch(&meeting.arrived, 1, __ATOMIC_ACQ_REL) == (unsigned)threads) {
    __atomic_store_n(&meeting.arrived, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&meeting.round, round + 1, __ATOMIC_RELEASE);
    return;
  }
  unsigned idle_polls = 0;
  while (__atomic_load_n(&meeting.round, __ATOMIC_ACQUIRE) == round) cb_poll_politely(&idle_polls);
}

static void *run_thread(void *batch) {
  cb_run(batch);
  return NULL;
}

static void start_thread(struct cb_batch *b, pthread_t *thread) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (b->cpu_count > 0) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int i = 0; i < b->cpu_count; i++) CPU_SET(b->cpus[i], &cpus);
    pthread_attr_setaffinity_np(&attributes, sizeof cpus, &cpus);
  }
  const int failure = pthread_create(thread, &attributes, run_thread, b);
  pthread_attr_destroy(&attributes);
  if (failure != 0) {
    fprintf(stderr, "commbench: cannot start thread %d of %d: %s\n", b->thread + 1, b->threads, strerror(failure));
    _Exit(EXIT_FAILURE);
  }
}

void cb_run_threads(struct cb_batch *b) {
  pthread_t threads[b->threads];
  for (struct cb_batch *other = b->next_thread; other != NULL; other = other->next_thread) {
    start_thread(other, &threads[other->thread]);
  }
  cb_run(b);
  for (int thread = 1; thread < b->threads; thread++) pthread_join(threads[thread], NULL);
}
