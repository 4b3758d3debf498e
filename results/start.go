package results

import (
	"strings"

	"commbench/results/words"
)

// Start describes a launch whose ranks are all up and in contact.
type Start struct {
	// Side is the label of the build or setting under comparison.
	Side     string `json:"side,omitempty"`
	Launcher string `json:"launcher"`
	// Binding says who placed the ranks on cores.
	Binding string `json:"binding"`
	// Settings are the environment variables that steer MPI and its transports.
	Settings map[string]string `json:"settings,omitempty"`
	Hosts    []Host            `json:"hosts"`
	// HostOf gives each rank's index in Hosts.
	HostOf []int `json:"host_of"`
	// Seats says where on its host each rank is. It is nil in format 1.
	Seats []Seat `json:"seats,omitempty"`
	// ByDistance says that each host's ranks were seated at different distances from its first rank.
	ByDistance bool `json:"by_distance,omitempty"`
	// ConnectUs is the longest first exchange of any two ranks, by locality.
	ConnectUs map[Locality]float64 `json:"connect_us,omitempty"`
}

// Locality says whether a measurement left its host.
type Locality string

// The two localities.
const (
	IntraNode Locality = "intra-node"
	InterNode Locality = "inter-node"
)

// Library identifies the MPI library that a process really loaded.
type Library struct {
	Path    string `json:"path"`
	ABI     string `json:"abi,omitempty"`
	Version string `json:"version,omitempty"`
	Device  string `json:"device,omitempty"`
}

func (l Library) String() string {
	switch {
	case l.Version == "":
		return l.Path
	case l.Device == "":
		return l.Version + ", " + l.Path
	}
	return l.Version + " (" + l.Device + "), " + l.Path
}

// IsOpenMPI reports whether the library is a release of Open MPI.
func (l Library) IsOpenMPI() bool { return strings.HasPrefix(l.Version, "Open MPI") }

// UsesUCX reports whether the library is an MPICH whose device sends through UCX.
func (l Library) UsesUCX() bool { return strings.Contains(l.Device, "ucx") }

// IsCH3 reports whether the library is an MPICH with one of the older ch3 devices.
func (l Library) IsCH3() bool { return strings.HasPrefix(l.Device, "ch3") }

// SmallShm is the room in /dev/shm below which shared-memory transports may fail.
const SmallShm = 128 << 20

// Host returns the name of a rank's host.
func (s *Start) Host(rank int) string { return s.Hosts[s.HostOf[rank]].Name }

// RankHosts names each rank's host.
func (s *Start) RankHosts() []string {
	names := make([]string, len(s.HostOf))
	for rank := range names {
		names[rank] = s.Host(rank)
	}
	return names
}

// RanksByHost lists the ranks of each host, in the order of Hosts.
func (s *Start) RanksByHost() [][]int {
	ranks := make([][]int, len(s.Hosts))
	for rank, host := range s.HostOf {
		ranks[host] = append(ranks[host], rank)
	}
	return ranks
}

// Locality says whether the ranks all share one host.
func (s *Start) Locality(ranks ...int) Locality {
	for _, rank := range ranks {
		if s.HostOf[rank] != s.HostOf[ranks[0]] {
			return InterNode
		}
	}
	return IntraNode
}

// HostsOf names the hosts of some ranks, each once.
func HostsOf(start *Start, ranks []int) []string {
	names := make([]string, len(ranks))
	for i, rank := range ranks {
		names[i] = start.Host(rank)
	}
	return words.Distinct(names)
}
