// Package counter carries the source of the library that counts an application's bytes, and builds it where it is needed.
package counter

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"commbench/mpibind/abi"
)

//go:embed c
var source embed.FS

// Flags are the compiler's. They define each ABI's constants, so that there is one table of those.
func Flags() []string {
	flags := []string{"-std=gnu11", "-O2", "-fPIC", "-shared", "-s", "-fvisibility=hidden", "-fno-strict-aliasing", "-pthread"}
	for _, name := range []abi.Name{abi.MPICH, abi.OpenMPI, abi.Standard} {
		var fields []string
		for _, key := range []string{"MPI_COMM_WORLD", "MPI_NO_OP"} {
			c := abi.Constants[key]
			value := map[abi.Name]any{abi.MPICH: c.MPICH, abi.Standard: c.Standard, abi.OpenMPI: fmt.Sprintf("variable(%q)", c.OpenMPI)}[name]
			fields = append(fields, fmt.Sprintf(".%s=%v", key, value))
		}
		for _, key := range slices.Sorted(maps.Keys(abi.Numbers)) {
			fields = append(fields, fmt.Sprintf(".%s=%d", key, abi.Numbers[key][name]))
		}
		flags = append(flags, fmt.Sprintf("-DABI_%s=%s", name, strings.Join(fields, ",")))
	}
	return flags
}

// Name is the library's file name, which differs with its source.
func Name() string {
	sum := sha256.New()
	fmt.Fprint(sum, Flags())
	files, _ := fs.Glob(source, "c/*")
	for _, file := range files {
		text, _ := source.ReadFile(file)
		sum.Write(text)
	}
	return fmt.Sprintf("commbench-counter-%s-%x.so", runtime.GOARCH, sum.Sum(nil)[:6])
}

var errCompiler = errors.New("cannot compile the counter")

// Build compiles the counter into a folder, and returns its path. Several processes may do so at once.
func Build(folder string) (string, error) {
	work, err := os.MkdirTemp(folder, "build.")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, source); err != nil {
		return "", err
	}
	files, _ := fs.Glob(source, "c/*.c")
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	compile := exec.Command(compiler[0], slices.Concat(compiler[1:], Flags(), files, []string{"-ldl", "-o", Name()})...)
	compile.Dir, compile.Env = work, append(os.Environ(), "TMPDIR=.")
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w (%w). Set CC, or run 'commbench profile --prepare FOLDER' on a machine with a C compiler "+
			"and put the file beside the commbench binary here\n%s", errCompiler, err, output)
	}
	path, err := filepath.Abs(filepath.Join(folder, Name()))
	return path, cmp.Or(err, os.Rename(filepath.Join(work, Name()), path))
}
