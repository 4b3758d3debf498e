/* Prints which MPI functions it finds, by weak symbol and by dlsym. It is built with and without an MPI library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

extern int MPI_Init(int *, char ***) __attribute__((weak));
extern int MPI_Finalize(void) __attribute__((weak));
extern int MPI_Send_c(void) __attribute__((weak));
extern int PMPI_Allreduce_init(void) __attribute__((weak));

int main(void) {
  printf("weak: %d %d %d\n", MPI_Init != NULL, MPI_Send_c != NULL, PMPI_Allreduce_init != NULL);
  printf("dlsym: %d %d\n", dlsym(RTLD_DEFAULT, "MPI_Send") != NULL, dlsym(RTLD_DEFAULT, "MPI_Send_c") != NULL);
  return MPI_Init ? MPI_Init(NULL, NULL) || MPI_Finalize() : 0;
}
