package launch

import (
	"slices"
	"strconv"

	"commbench/harness/plan"
)

// palsOptions are for the mpiexec of PALS. Unless it is told not to, it copies the program to each host, and here the
// program is the hosts' own shell.
func (s *Side) palsOptions(r request, hostfile string) []string {
	options := []string{"--no-transfer", "--line-buffer"}
	if r.namesHosts() {
		options = append(options, "--hostfile", hostfile)
	}
	if ppn, found := ranksPerHost(r.layout); found {
		options = append(options, "--ppn", strconv.Itoa(ppn))
	}
	if s.startsAtRoot(r) {
		options = append(options, "--wdir", "/")
	}
	if s.ranksBindThemselves(r) {
		options = append(options, "--cpu-bind", "none")
	}
	return options
}

// aprunOptions say the same as palsOptions, in the words of aprun.
func (s *Side) aprunOptions(r request, hostfile string) []string {
	options := []string{"--bypass-app-transfer", "--sync-output", "--quiet"}
	if r.namesHosts() {
		options = append(options, "--node-list-file", hostfile)
	}
	if ppn, found := ranksPerHost(r.layout); found {
		options = append(options, "--pes-per-node", strconv.Itoa(ppn))
	}
	if s.startsAtRoot(r) {
		options = append(options, "--wdir", "/")
	}
	if s.ranksBindThemselves(r) {
		options = append(options, "--cpu-binding", "none")
	}
	return options
}

// ranksPerHost returns the number that gives a layout if the hosts are filled in turn, so that only the last may get
// fewer. PALS has no slots in its hostfile. For any other layout, the file names a host for each rank.
func ranksPerHost(layout plan.Layout) (ppn int, found bool) {
	ppn = slices.Max(layout.Slots)
	allButLast := layout.Slots[:len(layout.Slots)-1]
	return ppn, !slices.ContainsFunc(allButLast, func(slots int) bool { return slots != ppn })
}
