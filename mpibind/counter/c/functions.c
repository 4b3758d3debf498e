/* Turns the table in functions.h into data. */
#include "payload.h"

const struct function functions[FUNCTION_COUNT] = {
#define X(name, arguments, its_role, its_measure, large, ...) \
  { \
    .measure = measure_##its_measure, \
    .argument_count = arguments, \
    .role = its_role, \
    .large_counts = large, \
    .at = {__VA_ARGS__}, \
  },
  FUNCTIONS
#undef X
};

static const char *const pmpi_names[FUNCTION_COUNT] = {
#define X(name, ...) "PMPI_" #name,
  FUNCTIONS
#undef X
};

const char *function_name(enum function_id id, enum prefix prefix) {
  if (prefix == PMPI_PREFIX) return pmpi_names[id];
  /* The MPI_ name is the same without its first letter. */
  return pmpi_names[id] + 1;
}
