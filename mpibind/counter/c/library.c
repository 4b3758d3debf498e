/* Finds the application's MPI library, and its ABI. */
#include "counter.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

struct library mpi;

/* Python loads the library late and locally, where RTLD_NEXT does not look. */
static void *local_library(void) {
  Dl_info own, found;
  dladdr(&mpi, &own);
  for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
    void *handle = object->l_name[0] ? dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle) continue;
    void *init = dlsym(handle, "PMPI_Init");
    if (init && dladdr(init, &found) && found.dli_fbase != own.dli_fbase) return handle;
    dlclose(handle);
  }
  return NULL;
}

void *library_function(const char *name) {
  static void *local;
  void *function = dlsym(RTLD_NEXT, name);
  if (!function && (local || (local = local_library()))) function = dlsym(local, name);
  return function;
}

/* An executable may hold its own copy of a library's variable, and then that copy is the handle. */
static word variable(const char *name) {
  void *address = dlsym(RTLD_DEFAULT, name);
  return (word)(address ? address : library_function(name));
}

int library_adopt(void) {
  Dl_info info;
  mpi.path = dladdr(library_function("PMPI_Init"), &info) ? info.dli_fname : "";
  mpi.handle_mask = UINTPTR_MAX;
  if (strstr(mpi.path, "libmpi_abi.")) {
    mpi.constants = (struct constants){ABI_standard};
  } else if (variable("ompi_mpi_comm_world")) {
    mpi.constants = (struct constants){ABI_openmpi};
  } else if (library_function("MPIR_Dup_fn")) {
    mpi.constants = (struct constants){ABI_mpich};
    mpi.handle_mask = UINT32_MAX;
  } else {
    return 0;
  }
#define H(name) \
  if (!(mpi.name = library_function("PMPI_" #name))) return 0;
  HELPERS(H)
  return 1;
}

word handle_at(word array, int index) { return mpi.handle_mask == UINT32_MAX ? ((const uint32_t *)array)[index] : ((const word *)array)[index]; }

int world_rank(word comm, int rank) {
  if ((comm & mpi.handle_mask) == CONSTANT(MPI_COMM_WORLD)) return rank;
  word group = 0, world = 0;
  int inter = 0, translated = -1;
  CALL(Comm_test_inter, comm, &inter);
  CALL_WITH(inter ? mpi.Comm_remote_group : mpi.Comm_group, comm, &group, 0, 0, 0, 0, 0, 0, 0);
  CALL(Comm_group, CONSTANT(MPI_COMM_WORLD), &world);
  CALL(Group_translate_ranks, handle_at((word)&group, 0), 1, &rank, handle_at((word)&world, 0), &translated);
  CALL(Group_free, &group);
  CALL(Group_free, &world);
  return translated < 0 ? -1 : translated;
}

int within_world(word comm) {
  if ((comm & mpi.handle_mask) == CONSTANT(MPI_COMM_WORLD)) return 1;
  word world = 0;
  int inter = 0, within = 1;
  CALL(Comm_test_inter, comm, &inter);
  CALL(Comm_group, CONSTANT(MPI_COMM_WORLD), &world);
  for (int remote = 0; remote <= inter; remote++) {
    word group = 0, common = 0;
    int size = 0, shared = 0;
    CALL_WITH(remote ? mpi.Comm_remote_group : mpi.Comm_group, comm, &group, 0, 0, 0, 0, 0, 0, 0);
    CALL(Group_intersection, handle_at((word)&group, 0), handle_at((word)&world, 0), &common);
    CALL(Group_size, handle_at((word)&group, 0), &size);
    CALL(Group_size, handle_at((word)&common, 0), &shared);
    within = within && shared == size;
    if (shared) CALL(Group_free, &common);
    CALL(Group_free, &group);
  }
  CALL(Group_free, &world);
  return within;
}
