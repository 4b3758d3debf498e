package host

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// FreeShm returns the room in /dev/shm. That is 0 if it cannot be written to, and nil if it has no limit.
func FreeShm() *int64 {
	var shm unix.Statfs_t
	if unix.Statfs("/dev/shm", &shm) != nil || unix.Access("/dev/shm", unix.W_OK) != nil {
		return new(int64(0))
	}
	if shm.Blocks == 0 {
		return nil
	}
	return new(int64(shm.Bavail) * shm.Bsize)
}

// mostAddresses keeps a rank's status within one frame.
const mostAddresses = 10

// Addresses maps the first few addresses that an MPI library might dial to their interfaces.
func Addresses() map[string]string {
	found := map[string]string{}
	interfaces, _ := net.Interfaces()
	for _, device := range interfaces {
		if device.Flags&net.FlagUp == 0 {
			continue
		}
		addresses, _ := device.Addrs()
		for _, address := range addresses {
			prefix, err := netip.ParsePrefix(address.String())
			usable := err == nil && prefix.Addr().IsGlobalUnicast()
			if usable && len(found) < mostAddresses {
				found[prefix.Addr().String()] = device.Name
			}
		}
	}
	return found
}

// ForbidsCrossMemory reports whether process_vm_readv is refused here, as a container's seccomp filter may do.
func ForbidsCrossMemory() bool {
	word := make([]byte, 2)
	to := []unix.Iovec{{Base: &word[0], Len: 1}}
	from := []unix.RemoteIovec{{Base: uintptr(unsafe.Pointer(&word[1])), Len: 1}}
	_, err := unix.ProcessVMReadv(os.Getpid(), to, from, 0)
	return errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS)
}
