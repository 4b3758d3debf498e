package abi_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"commbench/mpibind/abi"
	"commbench/mpibind/abi/abitest"
)

// checkProgram prints each expression that does not have the value that it is given.
const checkProgram = `
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#define IS(expression, value) if ((intptr_t)(expression) != (intptr_t)(value)) puts(#expression);
int main(void) {
%s
}
`

func TestTablesMatchTheHeaders(t *testing.T) {
	abitest.EachInstallation(t, func(t *testing.T, installation abitest.Installation) {
		program := filepath.Join(t.TempDir(), "check")
		installation.Compile(t, fmt.Sprintf(checkProgram, checksOf(installation.ABI)), "-o", program)
		wrong, err := exec.Command(program).CombinedOutput()
		if err != nil || len(wrong) > 0 {
			t.Errorf("%v; these differ:\n%s", err, wrong)
		}
	})
}

func checksOf(name abi.Name) string {
	var checks []string
	for key, constant := range abi.Constants {
		checks = append(checks, fmt.Sprintf("IS(%s, %s)", key, inC(constant, name)))
	}
	for key, values := range abi.Numbers {
		checks = append(checks, fmt.Sprintf("IS(%s, %d)", key, values[name]))
	}
	handleType := "int"
	if name.PointerHandles() {
		handleType = "void *"
	}
	for _, handle := range []string{"Comm", "Datatype", "Op", "Request", "Group", "Errhandler"} {
		checks = append(checks, fmt.Sprintf("IS(sizeof(MPI_%s), sizeof(%s))", handle, handleType))
	}
	return strings.Join(checks, "\n")
}

// inC writes a constant's value as a C expression.
func inC(constant abi.Constant, name abi.Name) string {
	switch {
	case name == abi.MPICH:
		return fmt.Sprint(constant.MPICH)
	case name == abi.Standard:
		return fmt.Sprint(constant.Standard)
	case constant.OpenMPI == "":
		return "0"
	}
	return "&" + constant.OpenMPI
}
