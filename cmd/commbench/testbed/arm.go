package testbed

import (
	"os"
	"testing"
)

// emulatedRoot runs its arguments inside the folder $0, where every program is for aarch64.
// The namespace has its own table of emulators, which needs Linux 6.7, so the machine's table is left alone.
const emulatedRoot = `set -e
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
for folder in /dev /etc /proc /sys "${TMPDIR:-/tmp}"; do
	mkdir -p "$0$folder"
	mount --rbind "$folder" "$0$folder"
done
exec chroot "$0" env --chdir="$PWD" PATH=/usr/bin:/bin "$@"`

// ArmHost returns a place like OneHost's, which is Debian for aarch64 under emulation.
// There, the word commbench stands for that binary, which must lie in a temporary folder.
func ArmHost(t *testing.T, binary string) *Place {
	t.Helper()
	root := NeedCached(t, "arm64")
	NeedProgram(t, "qemu-aarch64-static")
	p := &Place{Dir: t.TempDir(), t: t, binary: binary}
	p.enter = []string{
		"unshare", "--map-root-user", "--mount", "--net", "sh", "-c", privateNetwork, "sh",
		"sh", "-c", emulatedRoot, root,
	}
	p.Env = []string{"HOME=" + os.TempDir(), "XDG_CACHE_HOME=" + t.TempDir()}
	if output, err := p.command([]string{"true"}).CombinedOutput(); err != nil {
		Missing(t, "a user namespace with an emulator of its own: "+string(output))
	}
	return p
}
