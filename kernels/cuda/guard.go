package cuda

/*
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

static sem_t faulted;
static volatile uintptr_t fault_address;
static volatile sig_atomic_t fault_signal;

// The thread that faulted cannot go on, and may hold any lock of the library. It hands the fault over, and stays here.
static void note_fault(int number, siginfo_t *info, void *context) {
  fault_signal = number;
  // A signal that another process sent has no address.
  fault_address = info->si_code > 0 ? (uintptr_t)info->si_addr : 0;
  sem_post(&faulted);
  for (;;) pause();
}

static void catch_faults(void) {
  sem_init(&faulted, 0, 0);
  const struct sigaction action = {.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGBUS, &action, NULL);
}

static uintptr_t await_fault(void) {
  while (sem_wait(&faulted) != 0) continue;
  return fault_address;
}

static void crash_by_fault(void) {
  signal(fault_signal, SIG_DFL);
  raise(fault_signal);
}
*/
import "C"

import "sync"

// allocated has the size of each block that Alloc has returned, by its address.
var allocated sync.Map

// Guard calls touched, on another goroutine, if any thread faults on a device's memory. That thread never runs again.
// Any other fault ends the process by its signal, as before. Call it once, after MPI has set its own handlers.
func Guard(touched func()) {
	C.catch_faults()
	go func() {
		if isAllocated(Address(C.await_fault())) {
			touched()
			return
		}
		C.crash_by_fault()
	}()
}

func isAllocated(address Address) bool {
	for start, size := range allocated.Range {
		if offset := int64(address - start.(Address)); offset >= 0 && offset < size.(int64) {
			return true
		}
	}
	return false
}
