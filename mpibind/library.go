// Package mpibind loads an MPI library at run time and calls it. A process
// loads one library, and makes every call from one locked thread, but for a kernel's own threads.
package mpibind

/*
#cgo CFLAGS: -std=gnu11 -Wall
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include "mpibind.h"

// glibc gives large blocks back to the kernel until it has seen one freed. Until then a library's temporary buffers
// are faulted in on every call, or not, as the heap happens to lie. This brings the steady state of a long run forward.
static void settle_malloc(void) {
  void *volatile block = malloc(30 << 20);
  free(block);
}

// A crash inside the library then ends the rank by its signal, as it would a C program, and not with a trace of Go.
static void crash_plainly(void) {
  signal(SIGSEGV, SIG_DFL);
  signal(SIGBUS, SIG_DFL);
  signal(SIGILL, SIG_DFL);
  signal(SIGFPE, SIG_DFL);
  signal(SIGABRT, SIG_DFL);
}
*/
import "C"

import (
	"embed"
	"fmt"
	"path/filepath"
	"unsafe"

	"commbench/mpibind/abi"
)

// Headers holds the C headers. Go's build cache does not see one package's header change under another package,
// but it does rebuild the importers of a package whose embedded files changed.
//
//go:embed *.h
var Headers embed.FS

// longestVersion is MPI_MAX_LIBRARY_VERSION_STRING, in the ABI where it is largest.
const longestVersion = 8192

// A Handle is an MPI handle of any kind.
type Handle uintptr

// Info describes the library that was really loaded.
type Info struct {
	Path, Version, Device string
	ABI                   abi.Name
}

var constants = map[string]Handle{}

// Constant returns one of abi.Constants in the loaded library.
func Constant(name string) Handle {
	handle, known := constants[name]
	if !known {
		panic(name + " is not in abi.Constants")
	}
	return handle
}

// Has reports whether the library has a function.
func Has(name string) bool { return lookup(name) != nil }

// Require looks up a function that a kernel needs, so that C can call it. It returns the address, or nil.
func Require(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return unsafe.Pointer(C.cb_require(text))
}

func lookup(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return unsafe.Pointer(C.cb_lookup(text))
}

// Load opens a library. It does not initialise MPI.
func Load(path string) (Info, error) {
	text := C.CString(path)
	defer C.free(unsafe.Pointer(text))
	// Open MPI's plug-ins look for their symbols in the global scope.
	if C.dlopen(text, C.RTLD_LAZY|C.RTLD_GLOBAL) == nil {
		return Info{}, fmt.Errorf("cannot load the MPI library: %s", C.GoString(C.dlerror()))
	}
	if missing := C.cb_resolve_core(); missing != nil {
		return Info{}, fmt.Errorf("%s has no %s: commbench needs MPI 3.0 or later", path, C.GoString(missing))
	}
	// Something preloaded may have brought in another library first. The calls go to that one.
	loaded, err := filepath.EvalSymlinks(C.GoString(C.cb_loaded_file()))
	if err != nil {
		return Info{}, err
	}
	info := Info{Path: loaded}
	info.ABI, _, err = abi.Identify(loaded)
	if err != nil {
		return Info{}, err
	}
	adoptABI(info.ABI)
	version := room[C.char](&incoming, longestVersion)
	length := room[C.int](&layout, 1)
	C.cb_Get_library_version(&version[0], &length[0])
	info.Version, info.Device = abi.ParseVersion(C.GoString(&version[0]))
	return info, nil
}

// adoptABI sets the constants, and tells C what a handle is.
func adoptABI(name abi.Name) {
	for key, constant := range abi.Constants {
		switch name {
		case abi.MPICH:
			constants[key] = Handle(constant.MPICH)
		case abi.Standard:
			constants[key] = Handle(constant.Standard)
		case abi.OpenMPI:
			constants[key] = Handle(uintptr(lookup(constant.OpenMPI)))
		}
	}
	if name.PointerHandles() {
		C.cb_mpi.pointer_handles = 1
	}
	C.cb_mpi.byte = C.cb_handle(Constant("MPI_BYTE"))
	C.cb_mpi.sum = C.cb_handle(Constant("MPI_SUM"))
	C.cb_mpi.lock_shared = C.int(abi.Numbers["MPI_LOCK_SHARED"][name])
	threadMultiple = C.int(abi.Numbers["MPI_THREAD_MULTIPLE"][name])
	C.cb_mpi.info_null = C.cb_handle(Constant("MPI_INFO_NULL"))
	C.cb_mpi.errors_return = C.cb_handle(Constant("MPI_ERRORS_RETURN"))
	C.cb_mpi.errors_are_fatal = C.cb_handle(Constant("MPI_ERRORS_ARE_FATAL"))
	C.cb_mpi.status_ignore = C.uintptr_t(Constant("MPI_STATUS_IGNORE"))
}

// threadMultiple is MPI_THREAD_MULTIPLE, and threadLevel is what the library provides if it was asked for that.
var threadMultiple, threadLevel C.int

// TakesThreads reports whether several threads may call MPI at once.
func TakesThreads() bool { return threadLevel == threadMultiple }

// Init initialises MPI and returns the world. Support for threads makes libraries take locks, so it must be asked for.
func Init(withThreads bool) Comm {
	C.crash_plainly()
	if withThreads {
		provided := room[C.int](&incoming, 1)
		C.cb_Init_thread(nil, nil, threadMultiple, &provided[0])
		threadLevel = provided[0]
	} else {
		C.cb_Init(nil, nil)
	}
	C.settle_malloc()
	world := newComm(C.cb_handle(Constant("MPI_COMM_WORLD")))
	C.cb_mpi.longest_sleep_ns = C.int64_t(world.LongestSleep())
	return world
}

// Finalize ends MPI.
func Finalize() { C.cb_Finalize() }

// Now reads, in nanoseconds, the clock that the timed loops read.
func Now() int64 { return int64(C.cb_now()) }
