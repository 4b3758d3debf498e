/* Relates the ranks of a communicator to those of MPI_COMM_WORLD. */
#include "library.h"

/* Room for a group's handle in any ABI. The library writes to it, and handle_of reads it. */
struct group {
  word room;
};

static word handle_of(struct group group) { return handle_at(&group, 0); }

static struct group local_group(word comm) {
  struct group group = {0};
  mpi.Comm_group(comm, &group);
  return group;
}

static struct group remote_group(word comm) {
  struct group group = {0};
  mpi.Comm_remote_group(comm, &group);
  return group;
}

static int size_of(struct group group) {
  int size = 0;
  mpi.Group_size(handle_of(group), &size);
  return size;
}

int world_rank(word comm, int rank) {
  if (handle_in(comm) == mpi.MPI_COMM_WORLD) return rank;

  struct group group = is_intercommunicator(comm) ? remote_group(comm) : local_group(comm);
  struct group world = local_group(mpi.MPI_COMM_WORLD);
  int translated = OUTSIDE_WORLD;
  mpi.Group_translate_ranks(handle_of(group), 1, &rank, handle_of(world), &translated);
  mpi.Group_free(&group);
  mpi.Group_free(&world);

  /* MPI_UNDEFINED is negative in every ABI. */
  if (translated < 0) return OUTSIDE_WORLD;
  return translated;
}

/* Says whether all of a group's processes are in MPI_COMM_WORLD. It frees the group. */
static bool group_within_world(struct group group) {
  struct group world = local_group(mpi.MPI_COMM_WORLD);
  struct group common = {0};
  mpi.Group_intersection(handle_of(group), handle_of(world), &common);
  const int size = size_of(group);
  const int shared = size_of(common);

  /* An empty intersection is the predefined MPI_GROUP_EMPTY. */
  if (shared > 0) mpi.Group_free(&common);
  mpi.Group_free(&group);
  mpi.Group_free(&world);
  return shared == size;
}

bool within_world(word comm) {
  if (handle_in(comm) == mpi.MPI_COMM_WORLD) return true;
  if (!group_within_world(local_group(comm))) return false;
  if (!is_intercommunicator(comm)) return true;
  return group_within_world(remote_group(comm));
}
