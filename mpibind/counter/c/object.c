/* Reads the ELF tables of a loaded program or library. */
#include "object.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static word start_of(const struct dl_phdr_info *info, const Elf64_Phdr *segment) {
  return info->dlpi_addr + segment->p_vaddr;
}

/* Returns the segment of a type that holds an address, or NULL. With no address, any segment of the type will do. */
static const Elf64_Phdr *segment_at(const struct dl_phdr_info *info, uint32_t type, const void *address) {
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &info->dlpi_phdr[i];
    if (segment->p_type != type) continue;
    const word offset = (word)address - start_of(info, segment);
    if (!address || offset < segment->p_memsz) return segment;
  }
  return NULL;
}

/* The loader has made the addresses of the tables absolute, except where it cannot write to them. */
static void *table_at(const struct dl_phdr_info *info, word address) {
  if (address < info->dlpi_addr) address += info->dlpi_addr;
  return (void *)address;
}

struct object object_of(const struct dl_phdr_info *info) {
  struct object object = {.info = info, .soname = ""};
  const Elf64_Phdr *dynamic = segment_at(info, PT_DYNAMIC, NULL);
  if (!dynamic) return object;

  const Elf64_Dyn *soname = NULL;
  for (const Elf64_Dyn *entry = (void *)start_of(info, dynamic); entry->d_tag != DT_NULL; entry++) {
    const word value = entry->d_un.d_val;
    if (entry->d_tag == DT_SYMTAB) object.symbols = table_at(info, value);
    if (entry->d_tag == DT_STRTAB) object.names = table_at(info, value);
    if (entry->d_tag == DT_GNU_HASH) object.gnu_hash = table_at(info, value);
    if (entry->d_tag == DT_HASH) object.sysv_hash = table_at(info, value);
    if (entry->d_tag == DT_RELA) object.relocations = table_at(info, value);
    if (entry->d_tag == DT_RELASZ) object.relocation_count = value / sizeof(Elf64_Rela);
    if (entry->d_tag == DT_SONAME) soname = entry;
  }
  if (soname) object.soname = object.names + soname->d_un.d_val;
  return object;
}

bool object_contains(const struct object *object, const void *address) {
  return address && segment_at(object->info, PT_LOAD, address);
}

static bool is_named(const struct object *object, uint32_t index, const char *name) {
  return strcmp(object->names + object->symbols[index].st_name, name) == 0;
}

/* The file format fixes these two hash functions, and the layout of their tables. */

static uint32_t gnu_hash_of(const char *name) {
  uint32_t hash = 5381;
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) hash = 33 * hash + *c;
  return hash;
}

static uint32_t sysv_hash_of(const char *name) {
  uint32_t hash = 0;
  for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
    hash = (hash << 4) + *c;
    hash ^= (hash >> 24) & 0xf0;
    hash &= 0x0fffffff;
  }
  return hash;
}

/* The buckets follow the Bloom filter, and the chain follows the buckets. */
struct gnu_hash_table {
  uint32_t bucket_count, first_hashed, bloom_size, bloom_shift;
  uint64_t bloom[];
};

struct sysv_hash_table {
  uint32_t bucket_count, chain_count;
  uint32_t buckets[];
};

static Elf64_Sym *find_by_gnu_hash(const struct object *object, const char *name) {
  const struct gnu_hash_table *table = (const void *)object->gnu_hash;
  if (table->bucket_count == 0) return NULL;
  const uint32_t *buckets = (const void *)(table->bloom + table->bloom_size);
  const uint32_t *chain = buckets + table->bucket_count;

  const uint32_t first = buckets[gnu_hash_of(name) % table->bucket_count];
  if (first == STN_UNDEF || first < table->first_hashed) return NULL;
  for (uint32_t i = first;; i++) {
    if (is_named(object, i, name)) return &object->symbols[i];
    const bool ends_bucket = chain[i - table->first_hashed] & 1;
    if (ends_bucket) return NULL;
  }
}

static Elf64_Sym *find_by_sysv_hash(const struct object *object, const char *name) {
  const struct sysv_hash_table *table = (const void *)object->sysv_hash;
  if (table->bucket_count == 0) return NULL;
  const uint32_t *chain = table->buckets + table->bucket_count;

  const uint32_t first = table->buckets[sysv_hash_of(name) % table->bucket_count];
  for (uint32_t i = first; i != STN_UNDEF; i = chain[i]) {
    if (is_named(object, i, name)) return &object->symbols[i];
  }
  return NULL;
}

Elf64_Sym *object_symbol(const struct object *object, const char *name) {
  if (object->gnu_hash) return find_by_gnu_hash(object, name);
  if (object->sysv_hash) return find_by_sysv_hash(object, name);
  return NULL;
}

static word page_size(void) { return sysconf(_SC_PAGESIZE); }

static word page_of(const void *address) { return (word)address - (word)address % page_size(); }

/* After relocating, the loader makes those pages read-only that end within the RELRO segment. */
static bool is_sealed(const struct dl_phdr_info *info, const void *address) {
  const Elf64_Phdr *relro = segment_at(info, PT_GNU_RELRO, address);
  if (!relro) return false;
  return page_of(address) + page_size() <= start_of(info, relro) + relro->p_memsz;
}

/* Gives the pages of a range the protection that the loader gave them, and the extra one. */
static bool set_protection(const struct dl_phdr_info *info, const void *from, const void *to, int extra) {
  const Elf64_Phdr *segment = segment_at(info, PT_LOAD, from);
  if (!segment) return false;
  int protection = PROT_READ | extra;
  if (segment->p_flags & PF_X) protection |= PROT_EXEC;
  if ((segment->p_flags & PF_W) && !is_sealed(info, from)) protection |= PROT_WRITE;
  const word first_page = page_of(from);
  return mprotect((void *)first_page, (word)to - first_page, protection) == 0;
}

bool object_unprotect(const struct object *object, const void *from, const void *to) {
  return set_protection(object->info, from, to, PROT_WRITE);
}

void object_protect(const struct object *object, const void *from, const void *to) {
  set_protection(object->info, from, to, PROT_NONE);
}

struct soname_search {
  const void *address;
  const char *soname;
};

static int note_soname(struct dl_phdr_info *info, size_t size, void *data) {
  struct soname_search *search = data;
  const struct object object = object_of(info);
  if (object_contains(&object, search->address)) search->soname = object.soname;
  return 0;
}

const char *soname_at(const void *address) {
  struct soname_search search = {.address = address, .soname = ""};
  dl_iterate_phdr(note_soname, &search);
  return search.soname;
}
