// Package onehost checks what one host can show by itself: its ports, their PCIe links and error counters, and its
// shared memory. It sends nothing over the network, and is quick enough for a prolog.
package onehost

import (
	"iter"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// Each of the steps has stepBudget, which leaves most of 2 s for the launcher.
	stepBudget = 60 * time.Millisecond
	// A small message is copied through shared memory, and a large one may take another way, from rank to rank.
	smallBytes   = 8
	checkedBytes = 1 << 10
	largeBytes   = 1 << 20
	largeWindow  = 4
)

// Plan starts two ranks on a host, which is this one if hosts is empty.
func Plan(hosts []string) plan.Plan {
	pair := [][]int{{0, 1}}
	trips := plan.Task{Variant: catalog.PingPong.Variant(), Bytes: smallBytes, Teams: pair}
	stream := plan.Task{Variant: catalog.Bandwidth.Variant(), Bytes: largeBytes, Window: largeWindow, Teams: pair}
	checked := trips
	checked.Bytes = checkedBytes
	timed := plan.Sampling{Floor: plan.Floor, Budget: stepBudget}
	counted := plan.Sampling{Cap: plan.CheckedMessages, Budget: stepBudget}
	steps := []plan.Step{
		{Task: trips, Round: true, Sampling: timed},
		{Task: stream, Round: true, Sampling: timed},
		{Task: checked, CheckEach: true, Sampling: counted},
		{Task: stream, CheckEach: true, Sampling: counted},
	}
	launch := plan.Launch{Layout: plan.Layout{Hosts: hosts, Slots: []int{2}}}
	return plan.InTurn(func(*results.Run) iter.Seq[plan.Step] { return slices.Values(steps) }, launch).Times(1)
}

// SharedMemory returns what the two ranks measured. A figure that they did not is 0.
func SharedMemory(run *results.Run) (latencyUs, mbPerS float64) {
	for _, round := range run.Last().Rounds {
		if catalog.IsRoundTrip(round.Kernel) {
			latencyUs = catalog.PairUs(round, 0)
		} else {
			mbPerS = round.MBPerS(0, round.MedianUs[0])
		}
	}
	return latencyUs, mbPerS
}
