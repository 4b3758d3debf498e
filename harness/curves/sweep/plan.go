// Package sweep plans the measurement of one kernel over message sizes. It picks the teams, takes the sizes in
// passes, checks their data, probes the idle network after a loss, and searches a curve for steps.
// All that it knows of a kernel is the shape of its teams and what a repetition is.
package sweep

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/results"
)

// Plan measures a kernel over sizes, on one or more teams.
type Plan struct {
	plan.Placement
	// Variants are all of one kernel. They take turns at each size.
	Variants []results.Variant
	Sizes    []int64
	// Window is how many messages a stream keeps in flight, or 0 for the default.
	Window int
	// Reps, if set, is exact. Otherwise each point gets Budget, or the default.
	Reps   int64
	Budget time.Duration
	// Launches is how many there will be at least, which share the messages that are each checked. Zero means one.
	Launches int
	// Compared launches are judged against each other, so each takes its sizes in one pass and looks for no steps.
	Compared bool
	// InSuite says that the sweep is one of many in its launch. It then looks for no steps either.
	InSuite bool
	// Distances is how many distances between two cores the host has at most, if there is only one host.
	Distances int
	plan.Soak
}

func (p Plan) kernel() *catalog.Kernel { return catalog.Of(p.Variants[0]) }

// Layout returns the ranks to launch, given the cores here.
func (p Plan) Layout(cores int) (plan.Layout, error) {
	teams := p.kernel().Teams
	if teams == catalog.AllRanks {
		return LayoutOfAll(p.Placement, cores)
	}
	switch {
	case p.LeavesOneHostOpen():
		return p.layoutOnOneHost(), nil
	case !p.givesRanks() && teams == catalog.OnePair:
		// Three ranks make both a pair within a host and a pair between hosts.
		return plan.Layout{Hosts: p.Hosts[:2], Slots: []int{2, 1}, ByDistance: true}, nil
	}
	layout, err := p.Placement.Layout(fewestRanks)
	layout.ByDistance = teams == catalog.OnePair
	return layout, err
}

func (p Plan) givesRanks() bool { return p.Slots != nil || p.PPN != nil || p.Ranks != nil }

// LeavesOneHostOpen reports whether the user has named neither several hosts nor a number of ranks.
func (p Plan) LeavesOneHostOpen() bool { return !p.givesRanks() && len(p.Hosts) <= 1 }

// searches reports whether the run's latest launch looks for the steps of the curves.
// They are the library's, so one launch is enough to find them.
func (p Plan) searches(run *results.Run) bool {
	return !p.Compared && !p.InSuite && len(run.Launches) == 1
}

// layoutOnOneHost has one rank, and a partner for it at each distance. A comparison takes only the nearest.
func (p Plan) layoutOnOneHost() plan.Layout {
	spare := max(0, p.Distances-1)
	if p.Compared {
		spare = 0
	}
	return plan.Layout{Hosts: p.Hosts, Slots: []int{fewestRanks + spare}, ByDistance: true, Spare: spare}
}

// Check refuses a sweep of which nothing could run on the layout, or whose parts contradict each other.
func (p Plan) Check(layout plan.Layout) error {
	for _, variant := range p.Variants {
		if conflict := catalog.Of(variant).Conflict; conflict != "" {
			return errors.New(conflict)
		}
	}
	variant := p.Variants[0]
	elementBytes := int64(pattern.FindType(variant.Type).Size)
	holdsWholeElements := func(bytes int64) bool { return bytes%elementBytes == 0 }
	if !slices.ContainsFunc(p.Sizes, holdsWholeElements) {
		return fmt.Errorf("a %s has %d bytes, and none of --sizes is a multiple of that", variant.Type, elementBytes)
	}
	if layout.Slots != nil && variant.Root >= layout.Ranks() {
		return fmt.Errorf("--root %d: the ranks are 0 to %d", variant.Root, layout.Ranks()-1)
	}
	return nil
}

// sweep returns a step for each point, and a Skip for whatever cannot be run.
func (p Plan) sweep(start *results.Start) (steps []plan.Step) {
	var variants []results.Variant
	for _, variant := range p.Variants {
		reason := plan.WhyUnsupported(start, catalog.Of(variant))
		if reason == "" {
			variants = append(variants, variant)
			continue
		}
		skip := p.skip(everyTeam, reason)
		skip.Options = variant.Options
		skip.Lacking = true
		steps = append(steps, plan.Step{Skip: skip})
	}
	if variants == nil {
		return steps
	}
	teams, skips := p.teams(start)
	for _, skip := range skips {
		steps = append(steps, plan.Step{Skip: skip})
	}
	for _, team := range teams {
		steps = append(steps, p.pointsOf(start, team, variants)...)
	}
	return steps
}

// pointsOf returns a step for each size of each variant that the team can run.
func (p Plan) pointsOf(start *results.Start, team []int, variants []results.Variant) (steps []plan.Step) {
	spansHosts := start.Locality(team...) == results.InterNode
	for _, bytes := range p.Sizes {
		for _, variant := range variants {
			kernel := catalog.Of(variant)
			if spansHosts && kernel.Floor == catalog.Memcpy {
				continue
			}
			task := plan.Task{Variant: variant, Bytes: bytes, Window: p.window(kernel, bytes), Teams: [][]int{team}}
			steps = append(steps, plan.Budgeted(start, plan.Step{Task: task}))
		}
	}
	return steps
}

// window is how many messages of a size are in flight, or 0 if the kernel has no window.
func (p Plan) window(kernel *catalog.Kernel, bytes int64) int {
	if !kernel.Repetition.Windowed {
		return 0
	}
	if p.Window > 0 {
		return p.Window
	}
	fitting := windowBytes / max(1, bytes*int64(kernel.Threads()))
	return int(max(1, min(plan.DefaultWindow, fitting)))
}
