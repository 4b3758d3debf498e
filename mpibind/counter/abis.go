package counter

import (
	"fmt"
	"strings"

	"commbench/mpibind/abi"
)

// The constants that the counter's C reads. Each becomes a field of its variable mpi.
var (
	// usedHandles are keys of abi.Constants.
	usedHandles = []string{"MPI_COMM_WORLD", "MPI_NO_OP"}
	// usedNumbers are keys of abi.Numbers.
	usedNumbers = []string{"MPI_IN_PLACE", "MPI_PROC_NULL", "MPI_ROOT", "MPI_CART", "MPI_GRAPH"}
)

// abisHeader returns the text of abis.h. It gives C the marks and the constants of each ABI,
// so that package abi is the only place that states them.
func abisHeader() string {
	var abis []string
	for _, mark := range abi.Marks {
		abis = append(abis, "{"+strings.Join(abiFields(mark), ", ")+"}")
	}
	return listMacro("HANDLES", usedHandles) +
		listMacro("NUMBERS", usedNumbers) +
		"#define KNOWN_ABIS " + strings.Join(abis, ", ") + "\n"
}

// listMacro defines a macro that applies another macro to each of some names.
func listMacro(macro string, names []string) string {
	line := "#define " + macro + "(EACH)"
	for _, name := range names {
		line += " EACH(" + name + ")"
	}
	return line + "\n"
}

// abiFields returns the initializers of one struct abi, which library.c declares.
func abiFields(mark abi.Mark) []string {
	var fields []string
	if mark.Symbol != "" {
		fields = append(fields, fmt.Sprintf(".symbol = %q", mark.Symbol))
	} else {
		fields = append(fields, fmt.Sprintf(".soname_prefix = %q", mark.SonamePrefix))
	}
	fields = append(fields, fmt.Sprintf(".pointer_handles = %t", mark.ABI.PointerHandles()))
	for _, name := range usedHandles {
		fields = append(fields, handleField(name, mark.ABI))
	}
	for _, name := range usedNumbers {
		fields = append(fields, fmt.Sprintf(".%s = %d", name, abi.Numbers[name][mark.ABI]))
	}
	return fields
}

func handleField(name string, in abi.Name) string {
	constant := abi.Constants[name]
	switch in {
	case abi.OpenMPI:
		return fmt.Sprintf(".%s.symbol = %q", name, constant.OpenMPI)
	case abi.MPICH:
		return fmt.Sprintf(".%s.value = %#x", name, constant.MPICH)
	default:
		return fmt.Sprintf(".%s.value = %#x", name, constant.Standard)
	}
}
