/* Preloaded, this makes the function that HIDE names seem to be missing, as it would be from an older library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The version of dlsym that every glibc has for this processor. */
#ifdef __x86_64__
#define OLDEST_GLIBC "GLIBC_2.2.5"
#else
#define OLDEST_GLIBC "GLIBC_2.17"
#endif

void *dlsym(void *handle, const char *name) {
  const char *hidden = getenv("HIDE");
  if (hidden != NULL && strcmp(name, hidden) == 0) return NULL;
  void *(*real_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", OLDEST_GLIBC);
  return real_dlsym(handle, name);
}
