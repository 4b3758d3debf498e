/* Shows a program just those wrappers whose functions its MPI library has, and none until it has loaded one.
 *
 * Programs ask whether a function exists, through a weak symbol or dlsym, and must get the answer that they would
 * without the counter. The loader has no way to export a symbol on a condition, so this edits the counter's own
 * symbol table, in memory, before the loader next reads it. */
#include "object.h"

#include <string.h>

/* What a callback of dl_iterate_phdr returns. */
enum { GO_ON, STOP };

enum { WRAPPER_COUNT = PREFIX_COUNT * FUNCTION_COUNT };
static struct wrapper {
  /* The symbol's value before it was first edited. */
  Elf64_Addr value;
  bool in_library;
} wrappers[WRAPPER_COUNT];

static bool has_run, library_loaded;

static const char *wrapper_name(int i) { return function_name(i / PREFIX_COUNT, i % PREFIX_COUNT); }

static bool is_counter(const struct object *object) { return object_contains(object, wrappers); }

static bool defines(const struct object *object, const char *name) {
  const Elf64_Sym *symbol = object_symbol(object, name);
  return symbol && symbol->st_shndx != SHN_UNDEF;
}

static int look_for_library(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = object_of(info);
  if (is_counter(&object) || !defines(&object, "PMPI_Init")) return GO_ON;
  library_loaded = true;
  return STOP;
}

static int note_functions(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = object_of(info);
  if (is_counter(&object)) return GO_ON;
  for (int i = 0; i < WRAPPER_COUNT; i++) {
    if (defines(&object, wrapper_name(i))) wrappers[i].in_library = true;
  }
  return GO_ON;
}

/* Returns the end of the part of the symbol table that holds the hook and the wrappers. */
static const Elf64_Sym *end_of_edits(const struct object *counter, const Elf64_Sym *hook) {
  const Elf64_Sym *last = hook;
  for (int i = 0; i < WRAPPER_COUNT; i++) {
    const Elf64_Sym *symbol = object_symbol(counter, wrapper_name(i));
    if (symbol > last) last = symbol;
  }
  return last + 1;
}

static int edit_own_symbols(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object counter = object_of(info);
  if (!is_counter(&counter)) return GO_ON;
  Elf64_Sym *hook = object_symbol(&counter, "__gmon_start__");
  if (!hook) return STOP;
  const Elf64_Sym *end = end_of_edits(&counter, hook);
  if (!object_unprotect(&counter, counter.symbols, end)) return STOP;

  for (int i = 0; i < WRAPPER_COUNT; i++) {
    Elf64_Sym *symbol = object_symbol(&counter, wrapper_name(i));
    if (!has_run) wrappers[i].value = symbol->st_value;
    /* The loader passes over a symbol that has no value. */
    symbol->st_value = wrappers[i].in_library ? wrappers[i].value : 0;
  }
  hook->st_info = ELF64_ST_INFO(STB_GLOBAL, STT_GNU_IFUNC);

  object_protect(&counter, counter.symbols, end);
  return STOP;
}

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* Says whether a name is that of a wrapper that the program must not see. */
static bool is_withdrawn(const char *name) {
  if (!starts_with(name, "MPI_") && !starts_with(name, "PMPI_")) return false;
  for (int i = 0; i < WRAPPER_COUNT; i++) {
    if (strcmp(wrapper_name(i), name) == 0) return !wrappers[i].in_library;
  }
  return false;
}

static bool is_weak_reference(const Elf64_Sym *symbol) {
  return ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF;
}

/* The objects that were loaded with the program had their symbols bound before any of this could run. */
static int unbind_weak_symbols(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = object_of(info);
  for (size_t i = 0; i < object.relocation_count; i++) {
    const Elf64_Rela *relocation = &object.relocations[i];
    const Elf64_Sym *symbol = &object.symbols[ELF64_R_SYM(relocation->r_info)];
    if (!is_weak_reference(symbol) || !is_withdrawn(object.names + symbol->st_name)) continue;

    word *bound = (word *)(info->dlpi_addr + relocation->r_offset);
    if (!object_unprotect(&object, bound, bound + 1)) continue;
    *bound = 0;
    object_protect(&object, bound, bound + 1);
  }
  return GO_ON;
}

/* Runs as the program starts, and again as each library is loaded, until one of them is an MPI library. */
__attribute__((constructor)) static void match_library(void) {
  if (library_loaded) return;
  dl_iterate_phdr(look_for_library, NULL);
  if (library_loaded) dl_iterate_phdr(note_functions, NULL);
  if (library_loaded || !has_run) dl_iterate_phdr(edit_own_symbols, NULL);
  if (!has_run) dl_iterate_phdr(unbind_weak_symbols, NULL);
  has_run = true;
}

static void do_nothing(void) {}

/* Every shared object has a weak reference to this name, and calls it, if it exists, before its constructors.
 * After the first such call it is an indirect function, which the loader itself calls as it binds each new object.
 * So a library that is opened late, as Python opens it, is seen before the objects that use it are bound.
 *
 * The result must be a function. On aarch64 an object tests the reference that was bound first, and then calls through
 * a second one, which may be bound only then. */
EXPORTED void *__gmon_start__(void) {
  match_library();
  return do_nothing;
}
