/* A script's programs all have the counter preloaded. One that is a launcher hands itself over to commbench, which runs it
 * again with the counter in its ranks on every host. So it does not matter by what path the script called it. */
#include "counter.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* COMMBENCH_LAUNCHERS is the launchers' names, each between spaces. glibc gives a constructor the program's arguments. */
__attribute__((constructor)) static void hand_over(int argc, char **argv) {
  const char *names = getenv("COMMBENCH_LAUNCHERS"), *binary = getenv("COMMBENCH_BINARY");
  char name[64], **words;
  /* A shell that would end with 1 shows in this way that the counter can be preloaded. */
  if (getenv("COMMBENCH_PROVE")) _exit(0);
  if (!names || !binary || argc < 1) return;
  snprintf(name, sizeof name, " %s ", basename(argv[0]));
  if (!strstr(names, name) || !(words = calloc(argc + 4, sizeof *words))) return;
  words[0] = (char *)binary;
  words[1] = "__launch";
  words[2] = (char *)getauxval(AT_EXECFN);
  memcpy(words + 3, argv, argc * sizeof *argv);
  execv(binary, words);
  free(words);
}
