package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/words"
)

// Plan measures kernels over sizes, on one or more teams.
type Plan struct {
	plan.Placement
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
	plan.Soak
}

const (
	defaultBudget = 5 * time.Millisecond
	// windowBytes is enough to fill any link, so a stream of large messages keeps no more in flight.
	windowBytes = 8 << 20
	// longestSoakStep is how much of a soak a crash can lose.
	longestSoakStep = 30 * time.Second
)

func (c Plan) kernel() *catalog.Kernel { return catalog.Find(c.Variants[0].Kernel) }

// Layout returns the ranks to launch, given the cores here.
func (c Plan) Layout(cores int) (plan.Layout, error) {
	switch kernel := c.kernel(); {
	case kernel.Teams == catalog.AllRanks:
		return c.Placement.Layout(min(max(2, cores), 16))
	case kernel.Teams == catalog.OnePair && len(c.Hosts) > 1 && c.Slots == nil && c.PPN == nil && c.Ranks == nil:
		return plan.Layout{Hosts: c.Hosts[:2], Slots: []int{2, 1}}, nil
	}
	return c.Placement.Layout(2)
}

// Check refuses a sweep of which nothing could run on the layout, or whose parts contradict each other.
func (c Plan) Check(layout plan.Layout) error {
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

func (c Plan) sweep(start *results.Start) (steps []plan.Step) {
	teams, skips := c.teams(start)
	for _, skip := range skips {
		steps = append(steps, plan.Step{Skip: skip})
	}
	for _, team := range teams {
		for _, bytes := range c.Sizes {
			for _, variant := range c.Variants {
				step := plan.Step{Task: plan.Task{Variant: variant, Bytes: bytes, Teams: [][]int{team}}}
				if c.kernel().Repetition.Windowed {
					step.Window = cmp.Or(c.Window, int(max(1, min(plan.DefaultWindow, windowBytes/max(1, bytes)))))
				}
				steps = append(steps, plan.Budgeted(start, step))
			}
		}
	}
	return steps
}

// teams picks the ranks for each curve from those that really started.
func (c Plan) teams(start *results.Start) (teams [][]int, skips []*results.Skip) {
	byHost := start.RanksByHost()
	skip := func(ranks int, reason string, values ...any) {
		skips = append(skips, &results.Skip{Kernel: c.kernel().Name, Ranks: ranks, Bytes: -1, Reason: fmt.Sprintf(reason, values...)})
	}
	if len(c.Hosts) > 1 && len(byHost) == 1 {
		skip(2, "nothing between hosts was measured, because every rank started on %s", start.Hosts[0].Name)
	}
	if c.kernel().Teams == catalog.OnePair {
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
				if c.kernel().Teams == catalog.Pairs {
					team, idle = paired(start, team)
				}
				if idle != nil {
					skip(len(team)+len(idle), "%d ran, with no pair like theirs left for %s", len(team), words.NameRanks(idle, start.RankHosts()))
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
	locality, half := start.Locality(ranks...), plan.CeilDiv(len(ranks), 2)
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
	limit := cmp.Or(ranks, plan.MaxRanks)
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
