// Package testbed lets tests run the built commbench as users do: on real MPI libraries, and in the lab.
//
// A test package calls Main from its TestMain. A test then asks for a place, runs commands there, and checks them:
//
//	host := testbed.OneHost(t)
//	run := host.Run(0, "commbench pingpong --mpi mpich --sizes 8 --format csv")
//	run.HasRows("kernel,bytes", "pingpong,8")
//
// Every place is inside network namespaces that the test has made, so no traffic can leave the machine.
// A test that mostly compiles or waits may call t.Parallel, if it needs no lab and no verdict of it rests on a time.
// Under -short, a test skips as soon as it asks for a place or a program.
package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

// Main sets these before any test runs.
var binary, checkout string

// Main builds commbench, runs the tests, and ends the process.
func Main(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	checkout, err = findCheckout()
	if err != nil {
		return 1, err
	}
	scratch, err := os.MkdirTemp("", "commbench-test.")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(scratch)

	binary = filepath.Join(scratch, "bin", "commbench")
	if output, err := exec.Command("go", "build", "-o", binary, Source("cmd/commbench")).CombinedOutput(); err != nil {
		return 1, fmt.Errorf("cannot build commbench: %w\n%s", err, output)
	}
	if err := setEnvironment(); err != nil {
		return 1, err
	}
	stopPassingOnIgnoredSignals()
	return m.Run(), nil
}

// stopPassingOnIgnoredSignals lets the tests' commands get the usual signals, even if the tests run under nohup or in
// the background. A child inherits that a signal is ignored, but not that it is caught.
func stopPassingOnIgnoredSignals() {
	for _, usual := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(usual) {
			signal.Notify(make(chan os.Signal, 1), usual)
		}
	}
}

// findCheckout returns the nearest folder above the test's own that has a go.mod.
func findCheckout() (string, error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; folder != "/"; folder = filepath.Dir(folder) {
		if exists(filepath.Join(folder, "go.mod")) {
			return folder, nil
		}
	}
	return "", errors.New("the tests must run inside the checkout")
}

// setEnvironment lets Open MPI run as root and on too few cores, and hides the developer's own choice of library.
func setEnvironment() error {
	variables := map[string]string{
		"COMMBENCH_CACHE":                       Cached(),
		"COMMBENCH_MPI":                         "",
		"OMPI_ALLOW_RUN_AS_ROOT":                "1",
		"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM":        "1",
		"OMPI_MCA_rmaps_base_oversubscribe":     "1",
		"PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
		"PATH":                                  os.Getenv("PATH") + ":/usr/sbin:/sbin",
	}
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// Binary returns the path of the commbench that Main built.
func Binary() string { return binary }

// Source returns the absolute path of a file of the checkout.
func Source(path string) string { return filepath.Join(checkout, path) }

// Cached returns a path in the folder where scripts/install-test-deps puts libraries and other benchmarks.
func Cached(path ...string) string {
	cache := os.Getenv("COMMBENCH_CACHE")
	if cache == "" {
		userCache, _ := os.UserCacheDir()
		cache = filepath.Join(userCache, "commbench-dev")
	}
	return filepath.Join(cache, filepath.Join(path...))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
