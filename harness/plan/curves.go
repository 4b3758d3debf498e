package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/kernels/catalog"
	"commbench/results"
)

// MaxRanks is the most ranks that a launch may have.
const MaxRanks = 1 << 17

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
		layout = Even(p.Hosts[:min(len(p.Hosts), ceilDiv(slices.Max(p.Ranks), slices.Min(p.PPN)))], slices.Max(p.PPN))
	case p.PPN != nil:
		layout = Even(p.Hosts, slices.Max(p.PPN))
	case p.Ranks != nil:
		layout = Even(p.Hosts[:min(len(p.Hosts), slices.Max(p.Ranks))], ceilDiv(slices.Max(p.Ranks), hosts))
		if len(p.Ranks) == 1 {
			for i := range layout.Slots {
				layout.Slots[i] = ceilDiv(p.Ranks[0]-i, len(layout.Slots))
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

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Curves measures kernels over sizes, on one or more teams.
type Curves struct {
	Placement
	// Variants take turns at each size.
	Variants []results.Variant
	Sizes    []int64
	// Window is a stream's, or 0 for the default.
	Window int
	// Reps, if set, is exact. Otherwise each point gets Budget, or the default.
	Reps   int64
	Budget time.Duration
	// Launches is how many there will be at least, which share the messages that are each checked. Zero means one.
	Launches int
	// Compared launches are judged against each other, so each takes its sizes in one pass and looks for no steps.
	Compared bool
	Soak
}

const (
	defaultBudget = 5 * time.Millisecond
	// A stream keeps 64 messages in flight, as OSU's does, but no more than it takes to fill any link.
	defaultWindow, windowBytes = 64, 8 << 20
	// longestSoakStep is how much of a soak a crash can lose.
	longestSoakStep = 30 * time.Second
)

func (c Curves) kernel() *catalog.Kernel { return catalog.Find(c.Variants[0].Kernel) }

// Layout returns the ranks to launch, given the cores here.
func (c Curves) Layout(cores int) (Layout, error) {
	switch kernel := c.kernel(); {
	case kernel.Collective():
		return c.Placement.Layout(min(max(2, cores), 16))
	case kernel.Name == catalog.PingPong && len(c.Hosts) > 1 && c.Slots == nil && c.PPN == nil && c.Ranks == nil:
		return Layout{c.Hosts[:2], []int{2, 1}}, nil
	}
	return c.Placement.Layout(2)
}

// Check refuses a sweep of which nothing could run on the layout, or whose parts contradict each other.
func (c Curves) Check(layout Layout) error {
	variant := c.Variants[0]
	element := int64(catalog.FindType(variant.Type).Size)
	switch {
	case !slices.ContainsFunc(c.Sizes, func(bytes int64) bool { return bytes%element == 0 }):
		return fmt.Errorf("a %s has %d bytes, and none of --sizes is a multiple of that", variant.Type, element)
	case layout.Slots != nil && variant.Root >= layout.Ranks():
		return fmt.Errorf("--root %d: the ranks are 0 to %d", variant.Root, layout.Ranks()-1)
	}
	return nil
}

func (c Curves) sweep(start *results.Start) (steps []Step) {
	teams, skips := c.teams(start)
	for _, skip := range skips {
		steps = append(steps, Step{Skip: skip})
	}
	for _, team := range teams {
		for _, bytes := range c.Sizes {
			for _, variant := range c.Variants {
				step := Step{Variant: variant, Bytes: bytes, Teams: [][]int{team}}
				if c.kernel().Call == catalog.Stream {
					step.Window = cmp.Or(c.Window, int(max(1, min(defaultWindow, windowBytes/max(1, bytes)))))
				}
				steps = append(steps, budgeted(start, step))
			}
		}
	}
	return steps
}

// teams picks the ranks for each curve from those that really started.
func (c Curves) teams(start *results.Start) (teams [][]int, skips []*results.Skip) {
	byHost := start.RanksByHost()
	skip := func(ranks int, reason string, values ...any) {
		skips = append(skips, &results.Skip{Kernel: c.kernel().Name, Ranks: ranks, Bytes: -1, Reason: fmt.Sprintf(reason, values...)})
	}
	if len(c.Hosts) > 1 && len(byHost) == 1 {
		skip(2, "nothing between hosts was measured, because every rank started on %s", start.Hosts[0].Name)
	}
	if c.kernel().Name == catalog.PingPong {
		if i := slices.IndexFunc(byHost, func(ranks []int) bool { return len(ranks) > 1 }); i >= 0 {
			teams = append(teams, byHost[i][:2])
		}
		if len(byHost) > 1 {
			teams = append(teams, []int{byHost[0][0], byHost[1][0]})
		}
		return teams, skips
	}
	for _, ppn := range orZero(c.PPN) {
		for _, ranks := range orZero(c.Ranks) {
			team := pick(byHost, ranks, ppn)
			switch {
			case len(team) < max(2, ranks):
				skip(max(2, ranks), "there are too few hosts or ranks for that many at --ppn %d", ppn)
			case c.Variants[0].Root >= len(team):
				skip(len(team), "there is no rank %d to be the root", c.Variants[0].Root)
			default:
				var idle []int
				if !c.kernel().Collective() {
					team, idle = paired(start, team)
				}
				if idle != nil {
					skip(len(team)+len(idle), "%d ran, with no pair like theirs left for %s", len(team), results.NameRanks(idle, start.RankHosts()))
				}
				if !slices.ContainsFunc(teams, func(known []int) bool { return slices.Equal(known, team) }) {
					teams = append(teams, team)
				}
			}
		}
	}
	return teams, skips
}

// paired makes senders and then receivers of ranks in the order of their hosts. Where they span hosts, it leaves out
// the pairs within one, whose bytes would be credited to the network.
func paired(start *results.Start, ranks []int) (team, idle []int) {
	var receivers []int
	locality, half := start.Locality(ranks...), ceilDiv(len(ranks), 2)
	idle = append(idle, ranks[len(ranks)/2:half]...)
	for i, receiver := range ranks[half:] {
		if start.Locality(ranks[i], receiver) == locality {
			team, receivers = append(team, ranks[i]), append(receivers, receiver)
		} else {
			idle = append(idle, ranks[i], receiver)
		}
	}
	return append(team, receivers...), idle
}

func orZero(list []int) []int {
	if list == nil {
		return []int{0}
	}
	return list
}

// pick takes that many ranks (0: all): ppn from each host in turn, or with no ppn as evenly as the hosts allow.
func pick(byHost [][]int, ranks, ppn int) (team []int) {
	limit := cmp.Or(ranks, MaxRanks)
	if ppn > 0 {
		for _, local := range byHost {
			if len(local) >= ppn {
				team = append(team, local[:min(ppn, limit-len(team))]...)
			}
		}
		return team
	}
	taken := make([]int, len(byHost))
	for total, before := 0, -1; total > before; {
		before = total
		for host, local := range byHost {
			if total < limit && taken[host] < len(local) {
				taken[host]++
				total++
			}
		}
	}
	for host, local := range byHost {
		team = append(team, local[:taken[host]]...)
	}
	return team
}
