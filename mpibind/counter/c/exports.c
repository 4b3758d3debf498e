/* Shows a program just those wrappers whose functions its MPI library has, and none until it has loaded one.
 *
 * Programs ask whether a function exists, through a weak symbol or dlsym, and must get the answer that they would
 * without the counter. The loader has no way to export a symbol on a condition, so this edits the counter's own
 * symbol table, in memory, before the loader next reads it. */
#include "counter.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A loaded program or library. Its tables are read directly, since the loader may be in the middle of a dlopen. */
struct object {
  const struct dl_phdr_info *info;
  Elf64_Sym *symbols;
  const char *names;
  const uint32_t *gnu_hash, *sysv_hash;
  const Elf64_Rela *relocations;
  size_t relocation_count;
  int is_counter;
};

/* Each function has two wrappers, under its PMPI_ and its MPI_ name. */
enum { WRAPPER_COUNT = 2 * FUNCTION_COUNT };
static struct wrapper {
  Elf64_Sym original;
  int in_library;
} wrappers[WRAPPER_COUNT];
static int started, library_loaded;

static const char *wrapper_name(int i) { return function_names[i / 2] + i % 2; }

static const Elf64_Phdr *segment_at(const struct dl_phdr_info *info, uint32_t type, const void *address) {
  for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
    const word offset = (word)address - info->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == type && (!address || offset < segment->p_memsz)) return segment;
  }
  return NULL;
}

static struct object describe(const struct dl_phdr_info *info) {
  struct object object = {.info = info, .is_counter = segment_at(info, PT_LOAD, &started) != NULL};
  const Elf64_Phdr *dynamic = segment_at(info, PT_DYNAMIC, NULL);
  if (!dynamic) return object;
  for (const Elf64_Dyn *entry = (void *)(info->dlpi_addr + dynamic->p_vaddr); entry->d_tag != DT_NULL; entry++) {
    /* The loader has made these addresses absolute, except where it cannot write to them. */
    const word value = entry->d_un.d_val;
    void *table = (void *)(value < info->dlpi_addr ? value + info->dlpi_addr : value);
    if (entry->d_tag == DT_SYMTAB) object.symbols = table;
    if (entry->d_tag == DT_STRTAB) object.names = table;
    if (entry->d_tag == DT_GNU_HASH) object.gnu_hash = table;
    if (entry->d_tag == DT_HASH) object.sysv_hash = table;
    if (entry->d_tag == DT_RELA) object.relocations = table;
    if (entry->d_tag == DT_RELASZ) object.relocation_count = value / sizeof(Elf64_Rela);
  }
  return object;
}

static int is_named(const struct object *object, uint32_t index, const char *name) {
  return !strcmp(object->names + object->symbols[index].st_name, name);
}

static Elf64_Sym *find_by_gnu_hash(const struct object *object, const char *name) {
  const uint32_t bucket_count = object->gnu_hash[0], first_hashed = object->gnu_hash[1];
  const uint32_t *buckets = object->gnu_hash + 4 + 2 * object->gnu_hash[2], *chain = buckets + bucket_count;
  uint32_t hash = 5381;
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) hash = 33 * hash + *c;
  for (uint32_t i = bucket_count ? buckets[hash % bucket_count] : 0; i && i >= first_hashed; i++) {
    if (is_named(object, i, name)) return &object->symbols[i];
    if (chain[i - first_hashed] & 1) break;
  }
  return NULL;
}

static Elf64_Sym *find_by_sysv_hash(const struct object *object, const char *name) {
  const uint32_t bucket_count = object->sysv_hash[0];
  const uint32_t *buckets = object->sysv_hash + 2, *chain = buckets + bucket_count;
  uint32_t hash = 0;
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
    hash = (hash << 4) + *c;
    hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
  }
  for (uint32_t i = bucket_count ? buckets[hash % bucket_count] : 0; i; i = chain[i])
    if (is_named(object, i, name)) return &object->symbols[i];
  return NULL;
}

static Elf64_Sym *find(const struct object *object, const char *name) {
  if (object->gnu_hash) return find_by_gnu_hash(object, name);
  return object->sysv_hash ? find_by_sysv_hash(object, name) : NULL;
}

static int defines(const struct object *object, const char *name) {
  const Elf64_Sym *symbol = object->is_counter ? NULL : find(object, name);
  return symbol && symbol->st_shndx != SHN_UNDEF;
}

/* Lets the pages of a range be written to, or gives them back the protection that the loader gave them. */
static int set_writable(const struct dl_phdr_info *info, const void *from, const void *to, int writable) {
  const word page = sysconf(_SC_PAGESIZE), first = (word)from & -page;
  const Elf64_Phdr *segment = segment_at(info, PT_LOAD, from), *relro = segment_at(info, PT_GNU_RELRO, from);
  if (!segment) return 0;
  const int sealed = relro && first + page <= info->dlpi_addr + relro->p_vaddr + relro->p_memsz;
  int protection = PROT_READ;
  if (segment->p_flags & PF_X) protection |= PROT_EXEC;
  if (writable || (segment->p_flags & PF_W && !sealed)) protection |= PROT_WRITE;
  return !mprotect((void *)first, (word)to - first, protection);
}

static int look_for_library(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = describe(info);
  return library_loaded = defines(&object, "PMPI_Init");
}

static int note_functions(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = describe(info);
  for (int i = 0; i < WRAPPER_COUNT; i++) wrappers[i].in_library |= defines(&object, wrapper_name(i));
  return 0;
}

static int edit_own_symbols(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object counter = describe(info);
  if (!counter.is_counter) return 0;
  Elf64_Sym *hook = find(&counter, "__gmon_start__"), *last = hook;
  for (int i = 0; i < WRAPPER_COUNT; i++) {
    Elf64_Sym *symbol = find(&counter, wrapper_name(i));
    if (symbol > last) last = symbol;
  }
  if (!hook || !set_writable(info, counter.symbols, last + 1, 1)) return 1;
  for (int i = 0; i < WRAPPER_COUNT; i++) {
    Elf64_Sym *symbol = find(&counter, wrapper_name(i));
    if (!started) wrappers[i].original = *symbol;
    /* The loader passes over a symbol that has no value. */
    symbol->st_value = wrappers[i].in_library ? wrappers[i].original.st_value : 0;
  }
  hook->st_info = ELF64_ST_INFO(STB_GLOBAL, STT_GNU_IFUNC);
  set_writable(info, counter.symbols, last + 1, 0);
  return 1;
}

static int is_withdrawn(const char *name) {
  if (strncmp(name + (name[0] == 'P'), "MPI_", 4)) return 0;
  for (int i = 0; i < WRAPPER_COUNT; i++)
    if (!strcmp(wrapper_name(i), name)) return !wrappers[i].in_library;
  return 0;
}

/* The objects that were loaded with the program had their symbols bound before any of this could run. */
static int unbind_weak_symbols(struct dl_phdr_info *info, size_t size, void *unused) {
  const struct object object = describe(info);
  for (size_t i = 0; i < object.relocation_count; i++) {
    const Elf64_Sym *symbol = &object.symbols[ELF64_R_SYM(object.relocations[i].r_info)];
    if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || !is_withdrawn(object.names + symbol->st_name)) continue;
    word *slot = (word *)(info->dlpi_addr + object.relocations[i].r_offset);
    if (symbol->st_shndx != SHN_UNDEF || !set_writable(info, slot, slot + 1, 1)) continue;
    *slot = 0;
    set_writable(info, slot, slot + 1, 0);
  }
  return 0;
}

__attribute__((constructor)) static void match_library(void) {
  if (library_loaded) return;
  dl_iterate_phdr(look_for_library, NULL);
  if (library_loaded) dl_iterate_phdr(note_functions, NULL);
  if (library_loaded || !started) dl_iterate_phdr(edit_own_symbols, NULL);
  if (!started) dl_iterate_phdr(unbind_weak_symbols, NULL);
  started = 1;
}

/* Every shared object has a weak reference to this name, and calls it, if it exists, before its constructors.
 * After the first such call it is an indirect function, which the loader itself calls as it binds each new object.
 * So a library that is opened late, as Python opens it, is seen before the objects that use it are bound. */
__attribute__((visibility("default"))) void *__gmon_start__(void) {
  match_library();
  return NULL;
}
