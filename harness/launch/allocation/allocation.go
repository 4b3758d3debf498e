// Package allocation finds the hosts that a batch system has given to the job that this process is in.
package allocation

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/notation"
)

// mostFileMiB bounds a batch system's host file. It has a line for each slot, so that 16,384 hosts with 256 slots
// and long names take 250 MiB.
const mostFileMiB = 512

// A host is a name, with the number of slots that the job has there.
type host struct {
	name  string
	slots int
}

// A source is a variable that gives the hosts.
type source struct {
	variable string
	read     func(value string) ([]host, error)
}

const slurmVariable = "SLURM_JOB_NODELIST"

// sources are in order of preference. Slurm's wrappers for PBS set the variables of both.
// LSF cuts its lists short, or leaves them out, when they grow too long, so its file comes before them.
var sources = []source{
	{slurmVariable, fromRanges},
	{"PBS_NODEFILE", fromFile},
	{"LSB_DJOB_HOSTFILE", forLSF(fromFile)},
	{"LSB_MCPU_HOSTS", forLSF(fromPairs)},
	{"LSB_HOSTS", forLSF(fromNames)},
}

// IsSlurms reports whether this process is in a job of Slurm's.
func IsSlurms() bool { return os.Getenv(slurmVariable) != "" }

// LeaveScript forgets the job for which Slurm's daemon runs a prolog or an epilog. Such a script is no part of that
// job, and a launcher that saw the job's variables would wait for a step that cannot start.
func LeaveScript() {
	if !strings.Contains(os.Getenv("SLURM_SCRIPT_CONTEXT"), "log_slurm") {
		return
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SLURM_") {
			_ = os.Unsetenv(name) // It fails only for a name that is not valid.
		}
	}
}

// Hosts returns each of the job's hosts once, in the batch system's order and spelling. Outside a job there are none.
func Hosts() ([]string, error) {
	var firstErr error
	for _, source := range sources {
		value := os.Getenv(source.variable)
		if value == "" {
			continue
		}
		names, err := source.names(value)
		if err == nil {
			return names, nil
		}
		if firstErr == nil {
			firstErr = fmt.Errorf("cannot read the job's hosts from %s: %w. Name them with --hosts or --hostfile",
				source.variable, err)
		}
	}
	return nil, firstErr
}

func (s source) names(value string) ([]string, error) {
	hosts, err := s.read(value)
	if err != nil {
		return nil, err
	}
	if len(hosts) == 0 {
		return nil, errors.New("it names no host")
	}
	var names []string
	for _, host := range hosts {
		if !notation.IsHostName(host.name) {
			return nil, fmt.Errorf("%.80q is not a host name", host.name)
		}
		names = append(names, host.name)
	}
	return names, nil
}

// A tally adds up the slots of hosts that are named many times.
type tally struct {
	hosts []host
	index map[string]int
}

func (t *tally) add(name string, slots int) error {
	if t.index == nil {
		t.index = map[string]int{}
	}
	key := strings.ToLower(name)
	if _, known := t.index[key]; !known {
		if len(t.hosts) == notation.MaxHosts {
			return notation.ErrTooManyHosts
		}
		t.index[key] = len(t.hosts)
		// A part of a file's text would keep all of it in memory.
		t.hosts = append(t.hosts, host{name: strings.Clone(name)})
	}
	t.hosts[t.index[key]].slots += slots
	return nil
}

func fromRanges(text string) ([]host, error) {
	names, err := notation.Expand(text)
	if err != nil {
		return nil, err
	}
	return fromNames(strings.Join(names, " "))
}

func fromFile(path string) ([]host, error) {
	return notation.ReadFileWithin(path, mostFileMiB, fromNames)
}

// fromNames reads a name for each slot.
func fromNames(text string) ([]host, error) {
	var all tally
	for line := range strings.Lines(text) {
		beforeComment, _, _ := strings.Cut(line, "#")
		for name := range strings.FieldsSeq(beforeComment) {
			if err := all.add(name, 1); err != nil {
				return nil, err
			}
		}
	}
	return all.hosts, nil
}

// fromPairs reads names that are each followed by a number of slots.
func fromPairs(text string) ([]host, error) {
	var all tally
	for pair := range slices.Chunk(strings.Fields(text), 2) {
		slots, err := strconv.Atoi(pair[len(pair)-1])
		if len(pair) < 2 || err != nil {
			return nil, fmt.Errorf("%.80q is not followed by a number of slots", pair[0])
		}
		if err := all.add(pair[0], slots); err != nil {
			return nil, err
		}
	}
	return all.hosts, nil
}

// forLSF leaves out the launch node. Under IBM's Cluster System Management, the job's script runs on such a node,
// which comes first with one slot and takes no ranks. Elsewhere a host with one slot is a compute node like any other.
func forLSF(read func(string) ([]host, error)) func(string) ([]host, error) {
	return func(value string) ([]host, error) {
		hosts, err := read(value)
		if os.Getenv("CSM_ALLOCATION_ID") != "" && len(hosts) > 1 && hosts[0].slots == 1 {
			return hosts[1:], err
		}
		return hosts, err
	}
}
