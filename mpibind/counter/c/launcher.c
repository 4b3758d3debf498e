/* All the programs of a script have the counter preloaded. One that is a launcher hands itself over to commbench, which
 * runs it again with the counter in its ranks on every host. So the script may call the launcher by any path. */
#include "counter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* COMMBENCH_LAUNCHERS holds the launchers' names, each between spaces. */
static bool is_launcher(const char *program) {
  const char *launchers = getenv("COMMBENCH_LAUNCHERS");
  if (!launchers) return false;
  char name[64];
  snprintf(name, sizeof name, " %s ", basename(program));
  return strstr(launchers, name) != NULL;
}

/* Replaces this process with "commbench __launch PATH ARGUMENTS...". It returns only if that fails. */
static void hand_over(int argc, char **argv) {
  char *binary = getenv("COMMBENCH_BINARY");
  if (!binary) return;
  char *own_path = (char *)getauxval(AT_EXECFN);
  char *first[] = {binary, "__launch", own_path};
  const size_t first_count = sizeof first / sizeof *first;

  /* The last word stays NULL, and ends the list. */
  char **words = calloc(first_count + argc + 1, sizeof *words);
  if (!words) return;
  memcpy(words, first, sizeof first);
  memcpy(words + first_count, argv, argc * sizeof *argv);
  execv(binary, words);
  free(words);
}

/* glibc gives a constructor the program's arguments. */
__attribute__((constructor)) static void at_start(int argc, char **argv) {
  /* A shell that would end with status 1 ends with 0 here, which proves that the counter can be preloaded. */
  if (getenv("COMMBENCH_PROVE")) _exit(0);
  if (argc > 0 && is_launcher(argv[0])) hand_over(argc, argv);
}
