package abi

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each table is compiled against a real mpi.h, into a program that names every entry that differs.
func TestTablesMatchTheHeaders(t *testing.T) {
	cache, _ := os.UserCacheDir()
	cache = cmp.Or(os.Getenv("COMMBENCH_CACHE"), filepath.Join(cache, "commbench-dev"))
	prefix := func(name string, flags ...string) []string {
		return append([]string{"gcc", "-I" + cache + "/" + name + "/include", "-L" + cache + "/" + name + "/lib", "-Wl,-rpath," + cache + "/" + name + "/lib"}, flags...)
	}
	for title, build := range map[string]struct {
		abi      Name
		compiler []string
	}{
		"MPICH 3": {MPICH, prefix("mpich3")}, "MPICH 4": {MPICH, []string{"mpicc.mpich"}}, "MVAPICH": {MPICH, prefix("mvapich")}, "standard": {Standard, prefix("mpich5", "-DMPI_ABI")},
		"Open MPI 4": {OpenMPI, []string{"mpicc.openmpi"}}, "Open MPI 5": {OpenMPI, prefix("openmpi5", "-lmpi")},
	} {
		t.Run(title, func(t *testing.T) {
			_, missing := exec.LookPath(build.compiler[0])
			if len(build.compiler) > 1 {
				_, missing = os.Stat(build.compiler[1][2:])
			}
			if missing != nil && os.Getenv("COMMBENCH_CI") == "" {
				t.Skip("skipped for want of this library:", missing)
			}
			source := "#include <mpi.h>\n#include <stdint.h>\n#include <stdio.h>\n#define IS(name, value) if ((intptr_t)(name) != (intptr_t)(value)) puts(#name);\nint main(void) {\n"
			for name, c := range Constants {
				value := map[Name]any{MPICH: c.MPICH, Standard: c.Standard, OpenMPI: "&" + c.OpenMPI}[build.abi]
				source += fmt.Sprintf("IS(%s, %v)\n", name, strings.TrimSuffix(fmt.Sprint(value), "&")+map[bool]string{true: "0"}[value == "&"])
			}
			for name, values := range Numbers {
				source += fmt.Sprintf("IS(%s, %d)\n", name, values[build.abi])
			}
			for _, handle := range []string{"Comm", "Datatype", "Op", "Request", "Group", "Errhandler"} {
				source += fmt.Sprintf("IS(sizeof(MPI_%s) == sizeof(void *), %d)\n", handle, map[bool]int{true: 1}[build.abi.PointerHandles()])
			}
			program := filepath.Join(t.TempDir(), "check")
			compile := exec.Command(build.compiler[0], append([]string{"-x", "c", "-", "-o", program}, build.compiler[1:]...)...)
			compile.Stdin = strings.NewReader(source + "}\n")
			if output, err := compile.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if wrong, err := exec.Command(program).CombinedOutput(); err != nil || len(wrong) > 0 {
				t.Errorf("%v; these differ:\n%s", err, wrong)
			}
		})
	}
}

func TestAnUnknownABIIsRefusedByName(t *testing.T) {
	library := filepath.Join(t.TempDir(), "libmpi.so.12")
	compile := exec.Command("cc", "-shared", "-x", "c", "-", "-o", library)
	compile.Stdin = strings.NewReader("int MPI_Init(void) { return 0; }")
	if err := compile.Run(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Identify(library); err == nil || !strings.Contains(err.Error(), library+" has an unknown ABI") {
		t.Error(err)
	}
}
