/* The part of CUDA's driver API that commbench calls. For each function, call_NAME(...) finds it and calls it. */
#ifndef COMMBENCH_DRIVER_H
#define COMMBENCH_DRIVER_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

enum { CUDA_SUCCESS = 0, CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_NOT_FOUND = 500 };

typedef unsigned long long CUdeviceptr;

static inline void *as_pointer(CUdeviceptr address) { return (void *)(uintptr_t)address; }

/* The search is in the global scope, so that a preloaded tool sees the calls. None of them is timed. */
#define DRIVER_FUNCTION(name, parameters, arguments) \
  static inline int call_##name parameters { \
    int(*function) parameters = dlsym(RTLD_DEFAULT, #name); \
    return function == NULL ? CUDA_ERROR_NOT_FOUND : function arguments; \
  }

DRIVER_FUNCTION(cuInit, (unsigned flags), (flags))
DRIVER_FUNCTION(cuGetErrorName, (int error, const char **name), (error, name))
DRIVER_FUNCTION(cuDeviceGetCount, (int *count), (count))
DRIVER_FUNCTION(cuDeviceGet, (int *device, int ordinal), (device, ordinal))
DRIVER_FUNCTION(cuDeviceGetName, (char *text, int room, int device), (text, room, device))
DRIVER_FUNCTION(cuDeviceGetPCIBusId, (char *text, int room, int device), (text, room, device))
DRIVER_FUNCTION(cuDevicePrimaryCtxRetain, (void **context, int device), (context, device))
DRIVER_FUNCTION(cuCtxSetCurrent, (void *context), (context))
DRIVER_FUNCTION(cuCtxSynchronize, (void), ())
DRIVER_FUNCTION(cuMemGetInfo_v2, (size_t *available, size_t *total), (available, total))
DRIVER_FUNCTION(cuMemAlloc_v2, (CUdeviceptr *address, size_t size), (address, size))
DRIVER_FUNCTION(cuMemFree_v2, (CUdeviceptr address), (address))
DRIVER_FUNCTION(cuMemcpyHtoD_v2, (CUdeviceptr to, const void *from, size_t size), (to, from, size))
DRIVER_FUNCTION(cuMemcpyDtoH_v2, (void *to, CUdeviceptr from, size_t size), (to, from, size))

#endif
