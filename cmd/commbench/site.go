package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"commbench/harness/launch"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/mpibind/locate"
)

// A site is where and how ranks are started.
type site struct {
	mpi, env, launcher, launcherArgs []string
	hosts, hostfile                  []notation.Host
	ranks, ppn                       []int
	timeout                          time.Duration
	countersCommand                  string
}

// bind declares the flags. With sides, each may be given for one side of a comparison.
func (s *site) bind(command *cobra.Command, sides bool) {
	flags, forSide := command.Flags(), ""
	flags.SortFlags = false
	flag(flags, &s.hosts, func(text string) ([]notation.Host, error) {
		more, err := notation.Hosts(text)
		if s.hosts != nil && err == nil {
			err = errors.New("give all the hosts in one list")
		}
		return more, err
	}, "hosts", "list", "", "hosts, as a,b or node[01-08] (default: the Slurm allocation, or this host)")
	flag(flags, &s.hostfile, func(path string) ([]notation.Host, error) { return notation.ReadFile(path, notation.HostFile) },
		"hostfile", "file", "", "hosts, from a file as Hydra, Open MPI or PBS have it")
	command.MarkFlagsMutuallyExclusive("hosts", "hostfile")
	const choices = "mpich, openmpi, intel, mvapich, an install prefix, a library file or module:NAME"
	if sides {
		forSide = "; LABEL: before it means that side alone"
		flags.StringArrayVar(&s.mpi, "mpi", nil, "a side, as `[LABEL=]MPI`: "+choices+" (repeatable; the first is the base)")
	} else {
		flags.StringArrayVar(&s.mpi, "mpi", nil, "which `MPI`: "+choices+" (default: $COMMBENCH_MPI, or the one on PATH)")
	}
	flags.StringArrayVar(&s.env, "env", nil, "set `NAME=VALUE` in the ranks (repeatable)"+forSide)
	flags.StringArrayVar(&s.launcher, "launcher", nil, "the `command` that starts ranks (default: the library's own mpiexec)"+forSide)
	flags.StringArrayVar(&s.launcherArgs, "launcher-args", nil, "more `words` for the launcher (repeatable)"+forSide)
	flag(flags, &s.timeout, atLeast(100*time.Millisecond), "timeout", "time", "20s", "how long a rank may make no progress")
}

func (s *site) bindRanks(command *cobra.Command) {
	flag(command.Flags(), &s.ranks, listOf(between(2, plan.MaxRanks)), "ranks,n", "list", "", "how many ranks, at least 2; a list such as 4,8,16 sweeps a collective")
	flag(command.Flags(), &s.ppn, listOf(between(1, notation.MaxSlots)), "ppn", "list", "", "ranks on each host, or a list to sweep (default 1)")
	command.PreRunE = func(*cobra.Command, []string) error {
		if s.hasSlots() && (s.ranks != nil || s.ppn != nil) {
			return errors.New("--hosts with :N says how many ranks each host gets, and so do -n and --ppn: give one or the other")
		}
		return nil
	}
}

func (s *site) bindCounters(command *cobra.Command) {
	command.Flags().StringVar(&s.countersCommand, "counters-cmd", "", "a shell `command` that prints a switch's drop counters, as lines of NAME NUMBER")
}

// placement settles the hosts. A host file's slots are what a host could take, while a:2 on the command line is a wish.
func (s *site) placement() plan.Placement {
	p := plan.Placement{Ranks: s.ranks, PPN: s.ppn}
	if launch.Placed() != nil {
		return p
	}
	allocation, named := launch.Allocation(), append(s.hosts, s.hostfile...)
	if p.Hosts = allocation; named == nil {
		return p
	}
	// Slurm minds the case of a name.
	spelling := map[string]string{}
	for _, host := range allocation {
		spelling[strings.ToLower(host)] = host
	}
	p.Hosts = notation.Names(named)
	for i, host := range p.Hosts {
		if spelling[host] != "" {
			p.Hosts[i] = spelling[host]
		}
	}
	if s.hasSlots() {
		for _, host := range s.hosts {
			p.Slots = append(p.Slots, host.Slots)
		}
	}
	return p
}

func (s *site) hasSlots() bool {
	return slices.ContainsFunc(s.hosts, func(h notation.Host) bool { return h.Slots > 1 })
}

// oneMPI returns what --mpi says outside a comparison.
func (s *site) oneMPI() (string, error) {
	if len(s.mpi) > 1 {
		return "", errors.New("--mpi is given twice: 'commbench compare' takes several")
	}
	return append(s.mpi, os.Getenv("COMMBENCH_MPI"))[0], nil
}

// forSide picks the values that are for all sides or for this one, which stand after its label and a colon.
func forSide(values, labels []string, label string) (own []string) {
	for _, value := range values {
		if prefix, rest, found := strings.Cut(value, ":"); !found || !slices.Contains(labels, prefix) {
			own = append(own, value)
		} else if prefix == label {
			own = append(own, rest)
		}
	}
	return own
}

func variables(values []string) error {
	for _, value := range values {
		if _, err := variable(value); err != nil {
			return fmt.Errorf("--env %s: %w, or for one side of a comparison as LABEL:NAME=VALUE with the label of an --mpi", value, err)
		}
	}
	return nil
}

// side finds the library and launcher of the side with that label, among all the labels.
func (s *site) side(mpi, label string, labels []string) (*launch.Side, error) {
	side := &launch.Side{Label: label, Env: forSide(s.env, labels, label), Users: map[string]string{}}
	for _, host := range slices.Concat(s.hosts, s.hostfile) {
		side.Users[host.Name] = host.User
	}
	if err := variables(side.Env); err != nil {
		return nil, err
	}
	for _, text := range forSide(s.launcherArgs, labels, label) {
		words, err := shellquote.Split(text)
		if err != nil {
			return nil, fmt.Errorf("--launcher-args %s: %w", text, err)
		}
		side.Args = append(side.Args, words...)
	}
	launchers := append([]string{""}, forSide(s.launcher, labels, label)...)
	return side, locating(side.Choose(mpi, launchers[len(launchers)-1]))
}

// locating tells a mistake in naming a library from there being none that can run.
func locating(err error) error {
	if errors.Is(err, locate.ErrBadChoice) {
		return err
	}
	return unfinished(err)
}
