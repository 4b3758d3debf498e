// Package site settles where and how ranks are started: on which hosts, with which library and by which launcher.
// It starts from what the user gave, and fills in the rest from the environment.
package site

import (
	"slices"
	"strings"
	"time"

	"commbench/harness/launch"
	"commbench/harness/launch/allocation"
	"commbench/harness/notation"
	"commbench/harness/plan"
)

// A Site holds what the user said about starting ranks. Every list may be empty.
type Site struct {
	// MPI has one library, or one for each side of a comparison.
	MPI []string
	// In a comparison, a value of Env, Launcher or LauncherArgs may begin with a side's label and a colon.
	Env, Launcher, LauncherArgs []string
	// Hosts were listed on the command line, and HostFile in a file.
	Hosts, HostFile []notation.Host
	// Ranks and PPN are swept.
	Ranks, PPN []int
	// Timeout is how long a rank may make no progress.
	Timeout time.Duration
}

// Placement says where the ranks are to run. It has no hosts under a launcher, which has chosen them already.
func (s *Site) Placement() plan.Placement {
	placement := plan.Placement{Ranks: s.Ranks, PPN: s.PPN}
	if launch.Placed() != nil {
		return placement
	}
	allocated, _ := allocation.Hosts() // CheckAllocation has reported any error that matters
	placement.Hosts = s.hostNames(allocated)
	if s.HasSlots() {
		for _, host := range s.Hosts {
			placement.Slots = append(placement.Slots, host.Slots)
		}
	}
	return placement
}

// CheckAllocation returns an error if the hosts are to come from a batch system, and cannot be read.
func (s *Site) CheckAllocation() error {
	if len(s.namedHosts()) > 0 || launch.Placed() != nil {
		return nil
	}
	_, err := allocation.Hosts()
	return err
}

// HasSlots reports whether the command line gives a host several ranks, as a:2 does.
// A host file's slots do not count, since they only say how many ranks a host could take.
func (s *Site) HasSlots() bool {
	return slices.ContainsFunc(s.Hosts, func(host notation.Host) bool { return host.Slots > 1 })
}

// ChoosesHostsOrLauncher reports whether the user gave anything that applies only if commbench starts the ranks.
func (s *Site) ChoosesHostsOrLauncher() bool {
	return s.Hosts != nil || s.HostFile != nil || s.Launcher != nil || s.LauncherArgs != nil
}

func (s *Site) namedHosts() []notation.Host { return slices.Concat(s.Hosts, s.HostFile) }

// hostNames returns the hosts that the user named, or else those of the allocation.
func (s *Site) hostNames(allocated []string) []string {
	named := s.namedHosts()
	if len(named) == 0 {
		return allocated
	}
	// The user's names were read in lower case, but Slurm accepts only its own spelling.
	ownSpelling := map[string]string{}
	for _, name := range allocated {
		ownSpelling[strings.ToLower(name)] = name
	}
	names := notation.Names(named)
	for i, name := range names {
		if spelling, found := ownSpelling[name]; found {
			names[i] = spelling
		}
	}
	return names
}
