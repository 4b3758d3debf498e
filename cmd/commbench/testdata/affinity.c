/* A PMPI tool for MPICH's launcher. As MPI starts, it adds a line to the file that STARTS names, with the rank
 * and the processors that any of its threads may run on. */
#define _GNU_SOURCE
#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

int PMPI_Init(int *argc, char ***argv) __attribute__((weak));

static cpu_set_t of_all_threads(void) {
  cpu_set_t all, one;
  CPU_ZERO(&all);
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *thread; (thread = readdir(threads)) != NULL;) {
    if (sched_getaffinity(atoi(thread->d_name), sizeof one, &one) == 0) CPU_OR(&all, &all, &one);
  }
  closedir(threads);
  return all;
}

int MPI_Init(int *argc, char ***argv) {
  const cpu_set_t allowed = of_all_threads();
  FILE *starts = fopen(getenv("STARTS"), "a");
  fprintf(starts, "%s:", getenv("PMI_RANK"));
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, &allowed)) fprintf(starts, " %d", cpu);
  }
  fputc('\n', starts);
  fclose(starts);
  return PMPI_Init(argc, argv);
}
