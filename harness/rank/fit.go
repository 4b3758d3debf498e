package rank

import (
	"time"

	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/harness/stats"
)

const (
	// A stream is tried at smallestTrial bytes or more, and then at trialGrowth times as many, up to its whole window.
	smallestTrial = 4 << 10
	trialGrowth   = 4
	// smallestShrunk is the least that a shrunk stream sends, so that headers stay a small part of it.
	smallestShrunk = 2 << 10
	// A shrunk measurement is kept if its repetitions take at least this share of the time that they were sized for.
	leastFill = 0.25
)

// resized returns a stream's step with about that many bytes in its window.
func resized(step *plan.Step, bytes int64) *plan.Step {
	smaller := *step
	smaller.Bytes = min(step.Bytes, bytes)
	smaller.Window = int(max(1, bytes/step.Bytes))
	return &smaller
}

func windowBytes(step *plan.Step) int64 { return step.Bytes * int64(step.Window) }

// measureFitted measures a stream with its whole window, unless a small part of it already takes too long.
// A link at a thousandth of the speed would otherwise take minutes for what should take a moment.
func (r *rank) measureFitted(step *plan.Step, mine *outcome) (*measurement, error) {
	if step.Fit == 0 {
		return r.measure(step)
	}
	part := windowBytes(step)
	for part/trialGrowth >= smallestTrial {
		part /= trialGrowth
	}
	for ; part*trialGrowth <= windowBytes(step); part *= trialGrowth {
		trial := resized(step, part)
		took, err := r.timeOnce(trial, mine)
		if err != nil {
			return nil, err
		}
		if took <= step.Fit {
			continue
		}
		fitting := float64(windowBytes(trial)) * float64(step.Fit) / float64(took)
		m, err := r.measure(resized(step, max(smallestShrunk, int64(fitting))))
		if err != nil || r.staysSlow(m) {
			return m, err
		}
	}
	return r.measure(step)
}

// timeOnce returns, on every rank of the team, how long one repetition took.
func (r *rank) timeOnce(step *plan.Step, mine *outcome) (time.Duration, error) {
	bench, err := r.runner.Open(r.kernelTask(step.Task))
	if err != nil {
		return 0, err
	}
	defer bench.Close()
	batch := bench.Run(&r.team.epoch, 0, 1)
	if batch.Wrong != nil {
		mine.Fault = r.team.corruption(step.Task, batch.Wrong)
	}
	longest := r.team.maxOnFirst(batch.Ns(0))
	return time.Duration(relay.Announce(r.team.comm, longest)[0]), nil
}

// staysSlow reports whether a shrunk measurement is worth keeping. The trial before it may have met
// a passing stall, and a short burst says little of a healthy link.
func (r *rank) staysSlow(shrunk *measurement) bool {
	slow := true
	if r.team.isFirst() && !shrunk.damaged {
		medianNs := stats.Summarise(shrunk.point.Times()).Median
		slow = medianNs >= leastFill*float64(shrunk.step.Fit)
	}
	return relay.Announce(r.team.comm, boolWord(slow))[0] != 0
}
