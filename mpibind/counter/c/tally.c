/* Keeps the counts. Memory grows with the partners and the live persistent requests, and not with the run's length. */
#include "tally.h"
#include "library.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

struct tally *tallies;
bool out_of_memory;

/* The lock guards claiming a tally, and the requests. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map requests;
static unsigned freed_comms;

void *tally_allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) out_of_memory = true;
  return memory;
}

static void insert(struct map *map, struct key key, void *value) {
  if (!map_insert(map, key, value)) out_of_memory = true;
}

/* Adds a key with a new value of zeros, and returns the value. It returns NULL if memory has run out. */
static void *insert_new(struct map *map, struct key key, size_t size) {
  void *value = tally_allocate(size);
  if (!value) return NULL;
  if (map_insert(map, key, value)) return value;
  out_of_memory = true;
  free(value);
  return NULL;
}

/* A thread that ends leaves its tally to the next one. */
static void release(void *owned) {
  struct tally *tally = owned;
  __atomic_store_n(&tally->in_use, false, __ATOMIC_RELEASE);
}

static struct tally *unused_tally(void) {
  for (struct tally *tally = tallies; tally; tally = tally->next) {
    if (!__atomic_load_n(&tally->in_use, __ATOMIC_ACQUIRE)) return tally;
  }
  struct tally *tally = tally_allocate(sizeof *tally);
  if (!tally) return NULL;
  tally->next = tallies;
  __atomic_store_n(&tallies, tally, __ATOMIC_RELEASE);
  return tally;
}

struct tally *tally_claim(void) {
  static pthread_key_t owner;
  pthread_mutex_lock(&lock);
  if (!tallies) pthread_key_create(&owner, release);
  struct tally *tally = unused_tally();
  if (tally) tally->in_use = true;
  pthread_setspecific(owner, tally);
  pthread_mutex_unlock(&lock);
  return tally;
}

void tally_forget_routes(void) { __atomic_add_fetch(&freed_comms, 1, __ATOMIC_RELAXED); }

static struct map *valid_routes(struct tally *tally) {
  const unsigned freed = __atomic_load_n(&freed_comms, __ATOMIC_RELAXED);
  if (tally->freed_comms_seen != freed) {
    map_clear(&tally->routes);
    tally->freed_comms_seen = freed;
  }
  return &tally->routes;
}

bool tally_within_world(struct tally *tally, word comm) {
  /* The answer is kept among the routes, under a rank that there cannot be, as the address of one of these. */
  static bool yes = true, no = false;
  const struct key key = {.handle = handle_in(comm), .rank = INT_MIN};
  struct map *routes = valid_routes(tally);
  bool *answer = map_find(routes, key);
  if (!answer) {
    answer = within_world(comm) ? &yes : &no;
    insert(routes, key, answer);
  }
  return *answer;
}

static struct partner *partner_in_world(struct tally *tally, int rank) {
  const struct key key = {.rank = rank};
  struct partner *partner = map_find(&tally->by_world_rank, key);
  if (partner) return partner;

  partner = insert_new(&tally->by_world_rank, key, sizeof *partner);
  if (!partner) return NULL;
  partner->world_rank = rank;
  partner->next = tally->partners;
  __atomic_store_n(&tally->partners, partner, __ATOMIC_RELEASE);
  return partner;
}

void tally_add_partner(struct tally *tally, word comm, struct traffic traffic) {
  if (traffic.bytes < 0) return;
  const struct key route = {.handle = handle_in(comm), .rank = traffic.partner};
  struct map *routes = valid_routes(tally);
  struct partner *partner = map_find(routes, route);
  if (!partner) {
    partner = partner_in_world(tally, world_rank(route.handle, route.rank));
    if (!partner) return;
    insert(routes, route, partner);
  }
  count_message(&partner->sent, traffic.bytes);
}

/* Libraries reuse their handles, so entries are overwritten and never removed. */
void request_remember(word request, struct traffic traffic) {
  const struct key key = {.handle = request};
  pthread_mutex_lock(&lock);
  struct traffic *known = map_find(&requests, key);
  if (!known && traffic.class != NOTHING) known = insert_new(&requests, key, sizeof *known);
  if (known) *known = traffic;
  pthread_mutex_unlock(&lock);
}

void request_forget(word request) { request_remember(request, NO_TRAFFIC); }

struct traffic request_traffic(word request) {
  pthread_mutex_lock(&lock);
  const struct traffic *known = map_find(&requests, (struct key){.handle = request});
  const struct traffic traffic = known ? *known : NO_TRAFFIC;
  pthread_mutex_unlock(&lock);
  return traffic;
}
