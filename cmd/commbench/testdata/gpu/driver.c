/* A stand-in for libcuda.so.1, as strict as the documentation of CUDA's driver API allows.
 *
 * The processor faults on its memory. A call needs cuInit, and a current context on its thread. A copy must lie within
 * one allocation, and a copy to the device arrives only when something waits for it.
 *
 *   STANDIN_GPUS=N         has N GPUs (default 2), at 0000:1A:00.0, 0000:1B:00.0 and so on
 *   STANDIN_FREE=BYTES     each has that much memory (default 1 GiB)
 *   STANDIN_FAILS=NAME     that function fails with CUDA_ERROR_UNKNOWN
 *   CUDA_VISIBLE_DEVICES   as for the real driver, but by numbers only */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NOT_INITIALIZED = 3,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_CONTEXT = 201,
  UNKNOWN = 999
};
enum { MOST_GPUS = 16, MOST_BLOCKS = 16, FIRST_BUS = 0x1A };

/* An allocation is mapped twice: where nobody may touch it, and where the "hardware" reaches it. */
static struct block {
  char *device, *hardware;
  size_t size;
} blocks[MOST_BLOCKS];

/* The latest copy to the device, which has not arrived yet. */
static struct {
  char *to, *data;
  size_t size;
} pending;

static int visible[MOST_GPUS], visible_count;
static size_t total, used;
static __thread void *current;

static long setting(const char *name, long usual) { return getenv(name) ? atol(getenv(name)) : usual; }

static int fails(const char *function) {
  const char *failing = getenv("STANDIN_FAILS");
  return failing && strcmp(failing, function) == 0;
}

#define NEED(condition, error) \
  if (!(condition)) return error
#define NEED_DRIVER \
  NEED(visible_count > 0, NOT_INITIALIZED); \
  NEED(!fails(__func__), UNKNOWN)
#define NEED_DEVICE(device) \
  NEED_DRIVER; \
  NEED(device >= 0 && device < visible_count, INVALID_DEVICE)
#define NEED_CONTEXT \
  NEED_DRIVER; \
  NEED(current, INVALID_CONTEXT)

/* Returns where the hardware reaches that range of a GPU's memory, or NULL if it is no such range. See aware.c. */
char *standin_reach(const char *address, size_t size) {
  for (struct block *b = blocks; b < blocks + MOST_BLOCKS; b++) {
    if (address < b->device || address >= b->device + b->size) continue;
    const size_t offset = address - b->device;
    return size <= b->size - offset ? b->hardware + offset : NULL;
  }
  return NULL;
}

static void finish_copy(void) {
  if (!pending.data) return;
  memcpy(pending.to, pending.data, pending.size);
  free(pending.data);
  pending.data = NULL;
}

int cuGetErrorName(int error, const char **name) {
  *name = NULL;
  if (error == OUT_OF_MEMORY) *name = "CUDA_ERROR_OUT_OF_MEMORY";
  if (error == UNKNOWN) *name = "CUDA_ERROR_UNKNOWN";
  return *name ? SUCCESS : INVALID_VALUE;
}

int cuInit(unsigned flags) {
  NEED(flags == 0, INVALID_VALUE);
  NEED(!fails(__func__), UNKNOWN);
  const int gpus = setting("STANDIN_GPUS", 2);
  const char *list = getenv("CUDA_VISIBLE_DEVICES");
  total = setting("STANDIN_FREE", 1 << 30);
  for (visible_count = 0; visible_count < gpus; visible_count++) {
    int gpu = visible_count, length = 0;
    /* The list ends at the first entry that names no GPU. */
    if (list && (sscanf(list, "%d%n,%n", &gpu, &length, &length) != 1 || gpu < 0 || gpu >= gpus)) break;
    if (list) list += length;
    visible[visible_count] = gpu;
  }
  return visible_count > 0 ? SUCCESS : NO_DEVICE;
}

int cuDeviceGetCount(int *count) {
  NEED_DRIVER;
  *count = visible_count;
  return SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
  NEED_DEVICE(ordinal);
  *device = ordinal;
  return SUCCESS;
}

int cuDeviceGetName(char *text, int room, int device) {
  NEED_DEVICE(device);
  snprintf(text, room, "Stand-in");
  return SUCCESS;
}

int cuDeviceGetPCIBusId(char *text, int room, int device) {
  NEED_DEVICE(device);
  snprintf(text, room, "0000:%02X:00.0", FIRST_BUS + visible[device]);
  return SUCCESS;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
  NEED_DEVICE(device);
  *context = &visible[device];
  return SUCCESS;
}

int cuCtxSetCurrent(void *context) {
  NEED_DRIVER;
  current = context;
  return SUCCESS;
}

int cuCtxSynchronize(void) {
  NEED_CONTEXT;
  finish_copy();
  return SUCCESS;
}

int cuMemGetInfo_v2(size_t *available, size_t *all) {
  NEED_CONTEXT;
  *available = total - used;
  *all = total;
  return SUCCESS;
}

static struct block *block_at(const char *address) {
  for (struct block *b = blocks; b < blocks + MOST_BLOCKS; b++) {
    if (b->device == address) return b;
  }
  return NULL;
}

int cuMemAlloc_v2(char **address, size_t size) {
  NEED_CONTEXT;
  NEED(size > 0, INVALID_VALUE);
  struct block *b = block_at(NULL);
  NEED(b && size <= total - used, OUT_OF_MEMORY);
  b->device = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  b->hardware = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  b->size = size;
  used += size;
  *address = b->device;
  return SUCCESS;
}

int cuMemFree_v2(char *address) {
  NEED_CONTEXT;
  struct block *b = block_at(address);
  NEED(address && b, INVALID_VALUE);
  finish_copy();
  munmap(b->device, b->size);
  munmap(b->hardware, b->size);
  used -= b->size;
  *b = (struct block){0};
  return SUCCESS;
}

int cuMemcpyHtoD_v2(char *to, const void *from, size_t size) {
  NEED_CONTEXT;
  NEED(standin_reach(to, size), INVALID_VALUE);
  finish_copy();
  pending.to = standin_reach(to, size);
  pending.data = memcpy(malloc(size), from, size);
  pending.size = size;
  return SUCCESS;
}

int cuMemcpyDtoH_v2(void *to, const char *from, size_t size) {
  NEED_CONTEXT;
  NEED(standin_reach(from, size), INVALID_VALUE);
  finish_copy();
  memcpy(to, standin_reach(from, size), size);
  return SUCCESS;
}
