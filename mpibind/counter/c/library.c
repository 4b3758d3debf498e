/* Finds the application's MPI library, and its ABI. */
#include "library.h"
#include "object.h"

#include <dlfcn.h>
#include <string.h>

struct library mpi;

/* A predefined handle is a fixed value, or in Open MPI the address of a symbol. */
struct handle {
  word value;
  const char *symbol;
};

/* An ABI, with the mark by which its libraries are known. The first two fields are those of abi.Mark. */
struct abi {
  const char *soname_prefix;
  const char *symbol;
  bool pointer_handles;
#define ABI_HANDLE_FIELD(name) struct handle name;
  HANDLES(ABI_HANDLE_FIELD)
  NUMBERS(NUMBER_FIELD)
};

static const struct abi known_abis[] = {KNOWN_ABIS};

/* Says whether a library, or one that it needs, has a PMPI_Init other than the counter's. */
static bool offers_mpi(void *library) {
  void *init = dlsym(library, "PMPI_Init");
  Dl_info found, counter;
  if (!init || !dladdr(init, &found)) return false;
  dladdr(&mpi, &counter);
  return found.dli_fbase != counter.dli_fbase;
}

/* Python loads the library late and locally, where RTLD_NEXT does not look. */
static void *find_local_library(void) {
  for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
    const bool is_program = object->l_name[0] == '\0';
    if (is_program) continue;
    void *library = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    if (offers_mpi(library)) return library;
    dlclose(library);
  }
  return NULL;
}

void *library_symbol(const char *name) {
  static void *local_library;
  void *address = dlsym(RTLD_NEXT, name);
  if (address) return address;
  if (!local_library) local_library = find_local_library();
  if (!local_library) return NULL;
  return dlsym(local_library, name);
}

/* A program may hold its own copy of a library's variable, and then that copy is the one in use. */
static void *symbol_in_use(const char *name) {
  void *address = dlsym(RTLD_DEFAULT, name);
  if (address) return address;
  return library_symbol(name);
}

static bool has_mark(const struct abi *abi, const char *soname) {
  if (abi->symbol) return symbol_in_use(abi->symbol) != NULL;
  return strncmp(soname, abi->soname_prefix, strlen(abi->soname_prefix)) == 0;
}

static const struct abi *identify(const char *soname) {
  for (size_t i = 0; i < sizeof known_abis / sizeof *known_abis; i++) {
    if (has_mark(&known_abis[i], soname)) return &known_abis[i];
  }
  return NULL;
}

static word resolve(struct handle handle) {
  if (handle.symbol) return (word)symbol_in_use(handle.symbol);
  return handle.value;
}

static void adopt_constants(const struct abi *abi) {
  mpi.handle_mask = abi->pointer_handles ? UINTPTR_MAX : UINT32_MAX;
#define ADOPT_HANDLE(name) mpi.name = resolve(abi->name);
  HANDLES(ADOPT_HANDLE)
#define ADOPT_NUMBER(name) mpi.name = abi->name;
  NUMBERS(ADOPT_NUMBER)
}

/* Says whether the library has them all. */
static bool adopt_helpers(void) {
#define ADOPT_HELPER(name, ...) \
  mpi.name = library_symbol("PMPI_" #name); \
  if (!mpi.name) return false;
  HELPERS(ADOPT_HELPER)
  return true;
}

bool library_adopt(void) {
  const void *init = library_symbol("PMPI_Init");
  Dl_info file;
  mpi.path = dladdr(init, &file) ? file.dli_fname : "";

  const struct abi *abi = identify(soname_at(init));
  if (!abi) return false;
  adopt_constants(abi);
  return adopt_helpers();
}
