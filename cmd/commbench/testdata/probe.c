/* Prints which MPI functions it finds, by weak symbol and by dlsym. It is built with and without an MPI library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

extern int MPI_Init(int *, char ***) __attribute__((weak));
extern int MPI_Finalize(void) __attribute__((weak));
extern int MPI_Send_c(void) __attribute__((weak));
extern int PMPI_Allreduce_init(void) __attribute__((weak));

static int dlsym_finds(const char *name) { return dlsym(RTLD_DEFAULT, name) != NULL; }

int main(void) {
  printf("weak: %d %d %d\n", MPI_Init != NULL, MPI_Send_c != NULL, PMPI_Allreduce_init != NULL);
  printf("dlsym: %d %d\n", dlsym_finds("MPI_Send"), dlsym_finds("MPI_Send_c"));
  if (!MPI_Init) return 0;

  int error = MPI_Init(NULL, NULL);
  if (error) return 1;
  error = MPI_Finalize();
  return error != 0;
}
