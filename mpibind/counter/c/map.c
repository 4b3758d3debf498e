/* Adds to a hash table, and empties it. */
#include "map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static bool grow(struct map *map) {
  struct map larger = {.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY, .used = map->used};
  larger.slots = calloc(larger.capacity, sizeof *larger.slots);
  if (!larger.slots) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    const struct slot slot = map->slots[i];
    if (slot.value) *map_slot(&larger, slot.key) = slot;
  }
  free(map->slots);
  *map = larger;
  return true;
}

bool map_insert(struct map *map, struct key key, void *value) {
  if (2 * map->used >= map->capacity) {
    if (!grow(map)) return false;
  }
  *map_slot(map, key) = (struct slot){.key = key, .value = value};
  map->used++;
  return true;
}

void map_clear(struct map *map) {
  free(map->slots);
  *map = (struct map){0};
}
