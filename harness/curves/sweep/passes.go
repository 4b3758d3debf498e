package sweep

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/results"
)

// passes is how often a sweep visits each size. A machine drifts from one millisecond to the next,
// so a size that was sampled in one short window would differ from its neighbours for no reason of its own.
const passes = plan.Floor

// mostGrowth is how many times longer than a smaller size's a repetition is expected to take, at most.
const mostGrowth = 16

// A size needs no warm-up of its own right after one of at least half its bytes that took selfWarming.
// The link is then up to speed, and what a first use costs is lost in so long a repetition.
const selfWarming = 5 * time.Millisecond

// A sweeper takes one launch through its curves.
type sweeper struct {
	Plan
	launch *results.Launch
	yield  func(plan.Step) bool
	// points has a step for each point, with its latest time as Expected.
	points []plan.Step
	// probed is how many packets had been resent at the last idle probes.
	probed int64
}

// Steps measures the latest launch. Wrong data ends it.
func (c Plan) Steps(run *results.Run) iter.Seq[plan.Step] {
	return func(yield func(plan.Step) bool) {
		s := &sweeper{Plan: c, launch: run.Last(), yield: yield}
		left := c.Begin()
		if !s.sample() || !s.probe() || !s.checkEach() {
			return
		}
		searches := c.kernel().Repetition.RoundTrip && !c.Compared && len(run.Launches) == 1
		if searches && !s.eachCurve(func(curve []plan.Step) bool { return searchSteps(s.launch, curve, s.do) }) {
			return
		}
		for more := len(s.points) > 0; more && left() > 0; {
			more = s.soak(left) && s.probe() && (left() <= 0 || s.checkEach())
		}
	}
}

func (s *sweeper) do(step plan.Step) bool { return s.yield(step) && s.launch.Faults == nil }

// sample takes the sweep's passes. The first also notes what is skipped.
func (s *sweeper) sample() bool {
	count, sweep := int64(passes), s.sweep(s.launch.Start)
	if s.Compared {
		count = 1
	}
	if s.Reps > 0 {
		count = min(count, s.Reps)
	}
	for _, step := range sweep {
		if step.Skip == nil {
			step.Planned = int(count) * len(sweep)
			s.points = append(s.points, step)
		} else if !s.do(step) {
			return false
		}
	}
	for pass := range count {
		sampling := plan.Sampling{
			Floor: plan.Floor / count, Enough: plan.Enough / count, Budget: cmp.Or(s.Budget, defaultBudget) / time.Duration(count),
		}
		if s.Reps > 0 {
			sampling = plan.Exactly((s.Reps + count - 1 - pass) / count)
		}
		for i := range s.points {
			if !s.measure(i, sampling) {
				return false
			}
		}
	}
	return true
}

func (s *sweeper) soak(left func() time.Duration) bool {
	budget := min(longestSoakStep, s.StepBudget(left(), len(s.points)))
	for i := 0; i < len(s.points) && left() > 0; i++ {
		sampling := plan.Sampling{Floor: plan.Floor, Budget: min(left(), budget)}
		if s.Reps > 0 {
			sampling = plan.Exactly(s.Reps)
		}
		if !s.measure(i, sampling) {
			return false
		}
	}
	return true
}

func (s *sweeper) measure(i int, sampling plan.Sampling) bool {
	step := &s.points[i]
	step.Sampling = sampling
	if !step.Warm && i >= len(s.Variants) {
		smaller := s.points[i-len(s.Variants)]
		if sameCurve(smaller, *step) && smaller.Bytes > 0 {
			growth := min(mostGrowth, float64(step.Bytes)/float64(smaller.Bytes))
			step.Expected = time.Duration(growth * float64(smaller.Expected))
			step.Warm = smaller.Expected >= selfWarming && growth <= 2 && s.Reps == 0 && !s.Compared
		}
	}
	if !s.do(*step) {
		return false
	}
	if point := s.launch.Point(step.Variant, step.Teams[0], step.Bytes); point != nil {
		step.Warm, step.Expected = true, typicalTime(point)
	}
	return true
}

// typicalTime is the median of the stretches' medians, which a pass that was disturbed does not move.
func typicalTime(point *results.Measurement) time.Duration {
	var medians []float64
	for _, stretch := range point.Stretches {
		medians = append(medians, stretch.MedianNs())
	}
	return time.Duration(stats.Median(medians))
}

func sameCurve(a, b plan.Step) bool {
	return a.Variant == b.Variant && slices.Equal(a.Teams[0], b.Teams[0])
}

// eachCurve passes on the points of each curve, in rising order of size, for as long as visit says to go on.
func (s *sweeper) eachCurve(visit func([]plan.Step) bool) bool {
	for rest := slices.Clone(s.points); len(rest) > 0; {
		var curve, others []plan.Step
		for _, step := range rest {
			if sameCurve(step, rest[0]) {
				curve = append(curve, step)
			} else {
				others = append(others, step)
			}
		}
		slices.SortFunc(curve, func(a, b plan.Step) int { return cmp.Compare(a.Bytes, b.Bytes) })
		if !visit(curve) {
			return false
		}
		rest = others
	}
	return true
}

func (s *sweeper) checkEach() bool {
	share := 1 / float64(max(1, s.Launches))
	return s.eachCurve(func(curve []plan.Step) bool {
		return plan.IntegrityPass{Steps: curve, Share: share}.Run(s.launch, s.do)
	})
}

// probe tries the idle network, if packets were resent since it last did.
func (s *sweeper) probe() bool {
	resent, hosts := resending(s.launch)
	if resent == s.probed {
		return true
	}
	s.probed = resent
	for _, step := range idleProbes(s.launch.Start, hosts) {
		if !s.do(step) {
			return false
		}
	}
	return true
}
