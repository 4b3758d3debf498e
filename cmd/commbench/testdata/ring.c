/* An application for the tests. Each rank sends 10 messages of 1000 bytes to the next, and all then reduce one int.
 * It compiles as C and as C++. Its first argument may choose something more:
 *
 *   spawn       first start a child, which runs as "child" and without the counter
 *   long        sleep for 8 seconds before the reduction
 *   late        bring rank 1 to the reduction half a second late
 *   echo TEXT   print a line of standard input and TEXT, and exit with 7
 *   abort       call MPI_Abort in rank 1, while the others hang
 *   hang        print "hanging", and sleep for a minute
 *   huge        send one more message, of 3 GiB */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGES = 10, BYTES = 1000, MIB = 1 << 20, HUGE_MIB = 3 << 10, ECHO_STATUS = 7, ABORT_STATUS = 9 };

static const char *mode = "";
static int me, ranks;

static int mode_is(const char *name) { return strcmp(mode, name) == 0; }

static void greet_and_part(MPI_Comm family, int root) {
  int word = 0;
  MPI_Bcast(&word, 1, MPI_INT, root, family);
  MPI_Comm_disconnect(&family);
}

static void spawn_child(char *program) {
  /* C++ does not let a literal be a char *. */
  char env[] = "env";
  char without_counter[] = "-uLD_PRELOAD";
  char child_mode[] = "child";
  char *arguments[] = {without_counter, program, child_mode, NULL};
  MPI_Comm family;
  MPI_Comm_spawn(env, arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &family, MPI_ERRCODES_IGNORE);
  greet_and_part(family, MPI_ROOT);
}

static void meet_parent(void) {
  MPI_Comm family;
  MPI_Comm_get_parent(&family);
  greet_and_part(family, 0);
}

static void send_around_ring(void) {
  static char out[BYTES], in[BYTES];
  const int right = (me + 1) % ranks;
  const int left = (me + ranks - 1) % ranks;
  for (int i = 0; i < MESSAGES; i++) {
    MPI_Sendrecv(out, BYTES, MPI_BYTE, right, 0, in, BYTES, MPI_BYTE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

static void echo(const char *text) {
  char line[BYTES];
  const char *got = fgets(line, sizeof line, stdin);
  if (got) printf("%s%s\n", line, text);
}

static void abort_or_hang(void) {
  /* The pause lets every rank leave the reduction. */
  usleep(100000);
  if (mode_is("abort") && me == 1) MPI_Abort(MPI_COMM_WORLD, ABORT_STATUS);
  fputs("hanging\n", stderr);
  sleep(60);
}

/* The type repeats one mebibyte, so the message needs no more memory than that. */
static void send_huge_message(void) {
  MPI_Datatype mebibyte, repeated;
  MPI_Type_contiguous(MIB, MPI_BYTE, &mebibyte);
  MPI_Type_vector(HUGE_MIB, 1, 0, mebibyte, &repeated);
  MPI_Type_commit(&repeated);
  void *buffer = calloc(1, MIB);
  if (me == 0) MPI_Send(buffer, 1, repeated, 1, 0, MPI_COMM_WORLD);
  if (me == 1) MPI_Recv(buffer, 1, repeated, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  if (argc > 1) mode = argv[1];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (mode_is("spawn")) spawn_child(argv[0]);
  if (mode_is("child")) meet_parent();

  send_around_ring();
  if (mode_is("long")) sleep(8);
  if (mode_is("late") && me == 1) usleep(500000);
  int sum = 0;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  if (mode_is("echo") && me == 0) echo(argv[2]);
  if (mode_is("abort") || mode_is("hang")) abort_or_hang();
  if (mode_is("huge") && me < 2) send_huge_message();
  MPI_Finalize();
  if (mode_is("echo")) return ECHO_STATUS;
  return 0;
}
