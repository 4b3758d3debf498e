/* Reads the ELF tables of a loaded program or library.
 * They are read directly, and not with dlsym, since the loader may be in the middle of a dlopen. */
#ifndef COMMBENCH_OBJECT_H
#define COMMBENCH_OBJECT_H

#include "counter.h"

#include <link.h>

struct object {
  const struct dl_phdr_info *info;
  Elf64_Sym *symbols;
  const char *names;
  /* The name under which a library is linked, or "". */
  const char *soname;
  const uint32_t *gnu_hash, *sysv_hash;
  const Elf64_Rela *relocations;
  size_t relocation_count;
};

/* Describes what dl_iterate_phdr passes to its callback. */
struct object object_of(const struct dl_phdr_info *);
bool object_contains(const struct object *, const void *address);
/* Returns the symbol of that name, whether the object defines it or not, or NULL. */
Elf64_Sym *object_symbol(const struct object *, const char *name);

/* Lets the pages of a range be written to, and says whether it could. */
bool object_unprotect(const struct object *, const void *from, const void *to);
/* Gives the pages of a range back the protection that the loader gave them. */
void object_protect(const struct object *, const void *from, const void *to);

/* Returns the soname of the library that holds an address, or "". */
const char *soname_at(const void *address);

#endif
