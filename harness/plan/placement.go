package plan

import (
	"fmt"
	"slices"

	"commbench/kernels/catalog"
)

// MaxRanks is the most ranks that a launch may have.
const MaxRanks = catalog.MaxRanks

// A Placement is where the user wants ranks. Every part may be empty.
type Placement struct {
	Hosts []string
	// Slots, if set, gives each host's ranks, and stands in place of Ranks and PPN.
	Slots []int
	// Ranks and PPN are swept.
	Ranks, PPN []int
}

// A Layout gives Slots[i] ranks to Hosts[i]. Without hosts, Slots[0] ranks start here.
type Layout struct {
	Hosts []string
	Slots []int
	// ByDistance seats a host's second rank as near to its first as can be, and the next ones at each further distance.
	ByDistance bool
	// Spare is how many ranks of the first host are there only for those further distances.
	Spare int
}

// Seating says how the ranks of a host choose their cores.
type Seating struct {
	// NearPorts is for ranks that talk to other hosts. ByDistance is as in the Layout.
	NearPorts, ByDistance bool `json:",omitempty"`
}

// Seating returns how the layout's ranks choose their cores.
func (l Layout) Seating() Seating {
	return Seating{NearPorts: len(l.Hosts) > 1, ByDistance: l.ByDistance}
}

// BoundByUser returns the layout for ranks that cannot choose their cores, and so cannot choose their distances.
func (l Layout) BoundByUser() Layout {
	slots := slices.Clone(l.Slots)
	slots[0] -= l.Spare
	return Layout{Hosts: l.Hosts, Slots: slots}
}

// Even gives each host the same number of ranks.
func Even(hosts []string, ppn int) Layout {
	return Layout{Hosts: hosts, Slots: slices.Repeat([]int{ppn}, max(1, len(hosts)))}
}

// Ranks returns the number of ranks.
func (l Layout) Ranks() (ranks int) {
	for _, slots := range l.Slots {
		ranks += slots
	}
	return ranks
}

// Layout returns enough ranks for the whole sweep.
// Where the user named no number, that is one rank on each host, or localRanks if there is only one host.
func (p Placement) Layout(localRanks int) (Layout, error) {
	layout := Even(p.Hosts, 1)
	switch {
	case p.Slots != nil:
		layout.Slots = p.Slots
	case p.PPN != nil && p.Ranks != nil:
		ranks, ppn := slices.Max(p.Ranks), slices.Max(p.PPN)
		if ranks > ppn*p.hostCount() {
			return layout, fmt.Errorf("%d ranks at %d a host need more than %d hosts: "+
				"give more --hosts, or a higher --ppn", ranks, ppn, p.hostCount())
		}
		layout = Even(p.firstHosts(CeilDiv(ranks, slices.Min(p.PPN))), ppn)
	case p.PPN != nil:
		layout = Even(p.Hosts, slices.Max(p.PPN))
	case p.Ranks != nil:
		layout = p.spreadRanks()
	case p.hostCount() == 1:
		layout.Slots[0] = localRanks
	}
	if ranks := layout.Ranks(); ranks < 2 || ranks > MaxRanks {
		return layout, fmt.Errorf("a run takes 2 to %d ranks, and this one has %d: see -n, --ppn and --hosts",
			MaxRanks, ranks)
	}
	return layout, nil
}

// hostCount counts this host where the user named none.
func (p Placement) hostCount() int { return max(1, len(p.Hosts)) }

func (p Placement) firstHosts(most int) []string { return p.Hosts[:min(len(p.Hosts), most)] }

// spreadRanks spreads the largest count of ranks over the hosts. A single count gets exactly that many ranks.
func (p Placement) spreadRanks() Layout {
	ranks := slices.Max(p.Ranks)
	layout := Even(p.firstHosts(ranks), CeilDiv(ranks, p.hostCount()))
	if len(p.Ranks) == 1 {
		for i := range layout.Slots {
			layout.Slots[i] = CeilDiv(ranks-i, len(layout.Slots))
		}
	}
	return layout
}

// CeilDiv divides and rounds up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }
