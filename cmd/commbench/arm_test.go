package main

import (
	"path/filepath"
	"testing"

	"commbench/cmd/commbench/testbed"
)

const armCompiler = "aarch64-linux-gnu-gcc"

func TestThePackageForArm(t *testing.T) {
	t.Parallel()
	testbed.NeedProgram(t, armCompiler)
	testbed.NeedCached(t, "glibc-arm64")
	folder := t.TempDir()
	runOutside(t, folder, "env", "GOARCH=arm64", "VERSION=1.2.3", testbed.Source("scripts/package"), "dist")
	runOutside(t, folder, "tar", "--strip-components", "1", "-xf", "dist/commbench-1.2.3-linux-arm64.tar.gz")
	firstMatch(t, folder+"/dist/*_arm64.deb")
	firstMatch(t, folder+"/dist/*.aarch64.rpm")

	root := testbed.NeedCached(t, "arm64")
	libraries := root + "/usr/lib/aarch64-linux-gnu"
	for _, c := range []struct{ family, headers, library string }{
		{"mpich", root + "/usr/include/aarch64-linux-gnu/mpich", libraries + "/libmpich.so.12"},
		{"openmpi", libraries + "/openmpi/include", libraries + "/libmpi.so.40"},
	} {
		t.Run(c.family, func(t *testing.T) {
			host := testbed.ArmHost(t, filepath.Join(folder, "bin/commbench"))
			// With no compiler, the package's own counter must serve. QEMU has no process_vm_readv.
			host.Env = append(host.Env, "CC=/bin/false", "OMPI_MCA_btl_vader_single_copy_mechanism=none")
			// With UCX's default transports, the emulated MPICH has been seen to hang at its end.
			host.Env = append(host.Env, "UCX_TLS=self,sysv")
			host.Run(0, "commbench --version").Says("linux/arm64")
			const pingPong = "commbench pingpong --sizes 8,64K --reps 5 --timeout 1m --format csv --mpi "
			host.Run(0, pingPong+c.family).HasRows("bytes,samples", "8,5", "65536,5")
			profileOnArm(t, host, c.family, c.headers, c.library)
		})
	}
}

// profileOnArm tries what depends on the processor in the counter: how arguments are passed, and how symbols are bound.
func profileOnArm(t *testing.T, host *testbed.Place, family, headers, library string) {
	launcher := "mpiexec." + family
	withMPI := []string{"-I" + headers, "-Wl,--no-as-needed,--allow-shlib-undefined", library}
	countsTraffic(t, host, launcher, host.Compile(armCompiler, testdata+"traffic.c", withMPI...), family == "mpich")

	probe := host.Compile(armCompiler, testdata+"probe.c", withMPI...)
	printsTheSameProfiled(t, host, 0, launcher+" -n 1 "+probe)

	ring := host.Compile(armCompiler, ringSource, append(withMPI, "-shared", "-fPIC")...)
	countsRing(t, host, launcher, "-n", "2", host.Compile(armCompiler, testdata+"late.c"), ring)
}
