package rank

import (
	"time"

	"commbench/harness/plan"
	"commbench/harness/stats"
)

const (
	// A stream is tried at smallestTrial bytes or more, and then at trialGrowth times as many, up to its whole window.
	smallestTrial, trialGrowth = 4 << 10, 4
	// smallestShrunk is the least that a shrunk stream sends, so that headers stay a small part of it.
	smallestShrunk = 2 << 10
	// A team keeps its shrunk measurement if the whole window would take this many times as long as it should.
	farSlower = 3
)

// resized returns a stream's step with about that many bytes in its window.
func resized(step *plan.Step, bytes int64) *plan.Step {
	smaller := *step
	smaller.Bytes, smaller.Window = min(step.Bytes, bytes), int(max(1, bytes/step.Bytes))
	return &smaller
}

func windowBytes(step *plan.Step) int64 { return step.Bytes * int64(step.Window) }

// measureFitted measures a stream with its whole window, unless a small part of it already takes too long.
// A link at a thousandth of the speed would otherwise take minutes for what should take a moment.
func (r *rank) measureFitted(step *plan.Step) (*measurement, error) {
	smaller, err := r.shrink(step)
	if err != nil {
		return nil, err
	}
	if smaller == nil {
		return r.measure(step)
	}
	m, err := r.measure(smaller)
	if err != nil {
		return nil, err
	}
	// The trial may have met a passing stall, and a short burst says little of a sound link.
	keep := int64(1)
	if r.team.comm.Rank == 0 && !m.damaged {
		scale := float64(windowBytes(step)) / float64(windowBytes(smaller))
		if stats.Summarise(&m.point.Times).Median*scale < float64(farSlower*step.Fit) {
			keep = 0
		}
	}
	if announce(r.team.comm, keep)[0] == 1 {
		return m, nil
	}
	return r.measure(step)
}

// shrink tries growing parts of the window. It returns a step that fits, or nil if no part took too long.
func (r *rank) shrink(step *plan.Step) (*plan.Step, error) {
	part := windowBytes(step)
	for part/trialGrowth >= smallestTrial {
		part /= trialGrowth
	}
	for ; part*trialGrowth <= windowBytes(step); part *= trialGrowth {
		trial := resized(step, part)
		bench, err := r.runner.Prepare(r.task(trial))
		if err != nil {
			return nil, err
		}
		entered, left, _ := bench.Run(&r.team.epoch, 0, 1)
		longest := r.team.comm.Max([]int64{left[0] - entered[0]})[0]
		if took := time.Duration(announce(r.team.comm, longest)[0]); took > step.Fit {
			fitting := float64(windowBytes(trial)) * float64(step.Fit) / float64(took)
			return resized(step, max(smallestShrunk, int64(fitting))), nil
		}
	}
	return nil, nil
}
