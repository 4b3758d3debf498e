package locate

import (
	"context"
	"debug/elf"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// linkedLibrary matches an MPI library in what ldd prints, "NAME => PATH (ADDRESS)", and captures its path.
var linkedLibrary = regexp.MustCompile(
	`(?m)^\s*(?:` + strings.ReplaceAll(strings.Join(libraryNames, "|"), "*", `\w*`) + `)\.so\S* => (/.*) \(0x`)

// LinkedLibraries returns the paths of the MPI libraries that a program would load if it were started here.
func LinkedLibraries(ctx context.Context, program string) []string {
	listing, _ := exec.CommandContext(ctx, "ldd", program).Output() // ldd fails on a script, which has no libraries
	var paths []string
	for _, match := range linkedLibrary.FindAllStringSubmatch(string(listing), -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// HasStaticMPI reports whether a program has an MPI library linked into it.
func HasStaticMPI(program string) bool {
	file, err := elf.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	symbols, _ := file.Symbols()
	return slices.ContainsFunc(symbols, func(symbol elf.Symbol) bool {
		return symbol.Name == "PMPI_Init" && symbol.Section != elf.SHN_UNDEF
	})
}
