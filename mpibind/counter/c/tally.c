/* Keeps the counts. Memory grows with the partners and the live persistent requests, and not with the run's length. */
#include "counter.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

struct tally *tallies;
int tally_failed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned generation;
static struct map requests;

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) tally_failed = 1;
  return memory;
}

/* The slot that holds a key, or the empty one that would. The map must have slots. */
static struct slot *probe(const struct map *map, word key, int index) {
  for (size_t at = (key * 31 + (unsigned)index) * 0x9e3779b97f4a7c15 >> 32;; at++) {
    struct slot *slot = &map->slots[at & (map->capacity - 1)];
    if (!slot->value || (slot->key == key && slot->index == index)) return slot;
  }
}

static void *find(const struct map *map, word key, int index) { return map->slots ? probe(map, key, index)->value : NULL; }

/* Adds a new key and returns its value, or NULL if that is or memory has run out. */
static void *insert(struct map *map, word key, int index, void *value) {
  if (value && 2 * map->used >= map->capacity) {
    struct map larger = {NULL, map->capacity ? 2 * map->capacity : 16, map->used};
    if (!(larger.slots = allocate(larger.capacity * sizeof *larger.slots))) return NULL;
    for (size_t i = 0; i < map->capacity; i++)
      if (map->slots[i].value) *probe(&larger, map->slots[i].key, map->slots[i].index) = map->slots[i];
    free(map->slots);
    *map = larger;
  }
  if (!value) return NULL;
  map->used++;
  *probe(map, key, index) = (struct slot){key, index, value};
  return value;
}

static void release(void *tally) { __atomic_store_n(&((struct tally *)tally)->in_use, 0, __ATOMIC_RELEASE); }

/* A thread that ends leaves its tally to the next. */
struct tally *tally_claim(void) {
  static pthread_key_t owner;
  pthread_mutex_lock(&lock);
  if (!tallies) pthread_key_create(&owner, release);
  struct tally *tally = tallies;
  while (tally && __atomic_load_n(&tally->in_use, __ATOMIC_ACQUIRE)) tally = tally->next;
  if (!tally && (tally = allocate(sizeof *tally))) {
    tally->next = tallies;
    __atomic_store_n(&tallies, tally, __ATOMIC_RELEASE);
  }
  if (tally) tally->in_use = 1;
  pthread_setspecific(owner, tally);
  pthread_mutex_unlock(&lock);
  return tally;
}

void tally_forget_routes(void) { __atomic_add_fetch(&generation, 1, __ATOMIC_RELAXED); }

static struct map *routes(struct tally *tally) {
  const unsigned now = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  if (tally->generation != now) {
    free(tally->by_route.slots);
    tally->by_route = (struct map){0};
    tally->generation = now;
  }
  return &tally->by_route;
}

/* The answer is kept among the routes, under a rank that there cannot be. */
int tally_within_world(struct tally *tally, word comm) {
  static int answers[] = {0, 1};
  const int *known = find(routes(tally), comm & mpi.handle_mask, INT_MIN);
  if (!known) insert(&tally->by_route, comm & mpi.handle_mask, INT_MIN, (void *)(known = &answers[within_world(comm)]));
  return *known;
}

static struct partner *partner_at(struct tally *tally, word comm, int rank) {
  struct partner *partner = find(routes(tally), comm, rank);
  if (partner) return partner;
  const int world = world_rank(comm, rank);
  if (!(partner = find(&tally->by_rank, 0, world))) {
    if (!(partner = insert(&tally->by_rank, 0, world, allocate(sizeof *partner)))) return NULL;
    *partner = (struct partner){tally->partners, world, {0, 0}};
    __atomic_store_n(&tally->partners, partner, __ATOMIC_RELEASE);
  }
  insert(&tally->by_route, comm, rank, partner);
  return partner;
}

static void add(struct count *count, int64_t bytes) {
  count->number++;
  count->bytes += bytes;
}

void tally_add(struct tally *tally, enum function f, struct traffic traffic, word comm) {
  if (traffic.class == NOTHING || traffic.bytes < 0) return;
  tally->functions[f].calls.bytes += traffic.bytes;
  add(&tally->sizes[traffic.class][traffic.bytes ? 64 - __builtin_clzll(traffic.bytes) : 0], traffic.bytes);
  struct partner *partner = traffic.class == P2P ? partner_at(tally, comm & mpi.handle_mask, traffic.partner) : NULL;
  if (partner) add(&partner->sent, traffic.bytes);
}

/* Libraries reuse their handles, so entries are overwritten and never removed. */
void request_remember(word request, struct traffic traffic) {
  pthread_mutex_lock(&lock);
  struct traffic *known = find(&requests, request, 0);
  if (!known && traffic.class != NOTHING) known = insert(&requests, request, 0, allocate(sizeof *known));
  if (known) *known = traffic;
  pthread_mutex_unlock(&lock);
}

struct traffic request_traffic(word request) {
  pthread_mutex_lock(&lock);
  const struct traffic *known = find(&requests, request, 0);
  const struct traffic traffic = known ? *known : (struct traffic){0};
  pthread_mutex_unlock(&lock);
  return traffic;
}
