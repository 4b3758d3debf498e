/* Each rank sends 10 messages of 1000 bytes to the next, and then does as its argument says. It is C and C++ alike. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  static char out[1000], in[1000];
  const char *then = argc > 1 ? argv[1] : "";
  int me, ranks, sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (!strcmp(then, "spawn") || !strcmp(then, "child")) {
    /* The child is started without the counter. */
    char env[] = "env", unset[] = "-uLD_PRELOAD", child[] = "child", *words[] = {unset, argv[0], child, NULL};
    MPI_Comm family;
    MPI_Comm_get_parent(&family);
    if (then[0] == 's') MPI_Comm_spawn(env, words, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &family, MPI_ERRCODES_IGNORE);
    MPI_Bcast(&sum, 1, MPI_INT, then[0] == 's' ? MPI_ROOT : 0, family);
    MPI_Comm_disconnect(&family);
  }
  for (int i = 0; i < 10; i++)
    MPI_Sendrecv(out, 1000, MPI_BYTE, (me + 1) % ranks, 0, in, 1000, MPI_BYTE, (me + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (!strcmp(then, "long")) sleep(8);
  if (!strcmp(then, "late") && me == 1) usleep(500000);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (!strcmp(then, "echo") && me == 0 && fgets(in, sizeof in, stdin)) printf("%s%s\n", in, argv[2]);
  if (!strcmp(then, "abort") || !strcmp(then, "hang")) {
    usleep(100000);
    if (then[0] == 'a' && me == 1) MPI_Abort(MPI_COMM_WORLD, 9);
    fputs("hanging\n", stderr);
    sleep(60);
  }
  if (!strcmp(then, "huge") && me < 2) {
    /* 3 GiB from a type that repeats one megabyte. */
    MPI_Datatype repeated, megabyte;
    MPI_Type_contiguous(1 << 20, MPI_BYTE, &megabyte);
    MPI_Type_vector(3 << 10, 1, 0, megabyte, &repeated);
    MPI_Type_commit(&repeated);
    void *buffer = calloc(1, 1 << 20);
    if (me == 0) MPI_Send(buffer, 1, repeated, 1, 0, MPI_COMM_WORLD);
    if (me == 1) MPI_Recv(buffer, 1, repeated, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return strcmp(then, "echo") ? 0 : 7;
}
