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

// Layout returns enough ranks for the whole sweep. Where nothing is said, that is one a host, or local ranks here.
func (p Placement) Layout(local int) (Layout, error) {
	hosts := max(1, len(p.Hosts))
	layout := Even(p.Hosts, 1)
	switch {
	case p.Slots != nil:
		layout.Slots = p.Slots
	case p.PPN != nil && p.Ranks != nil:
		if most := slices.Max(p.PPN); slices.Max(p.Ranks) > most*hosts {
			return layout, fmt.Errorf("%d ranks at %d a host need more than %d hosts: give more --hosts, or a higher --ppn", slices.Max(p.Ranks), most, hosts)
		}
		layout = Even(p.Hosts[:min(len(p.Hosts), CeilDiv(slices.Max(p.Ranks), slices.Min(p.PPN)))], slices.Max(p.PPN))
	case p.PPN != nil:
		layout = Even(p.Hosts, slices.Max(p.PPN))
	case p.Ranks != nil:
		layout = Even(p.Hosts[:min(len(p.Hosts), slices.Max(p.Ranks))], CeilDiv(slices.Max(p.Ranks), hosts))
		if len(p.Ranks) == 1 {
			for i := range layout.Slots {
				layout.Slots[i] = CeilDiv(p.Ranks[0]-i, len(layout.Slots))
			}
		}
	case hosts == 1:
		layout.Slots[0] = local
	}
	if ranks := layout.Ranks(); ranks < 2 || ranks > MaxRanks {
		return layout, fmt.Errorf("a run takes 2 to %d ranks, and this one has %d: see -n, --ppn and --hosts", MaxRanks, ranks)
	}
	return layout, nil
}

func CeilDiv(a, b int) int { return (a + b - 1) / b }
