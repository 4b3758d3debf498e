package sweep

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"commbench/harness/curves/carrier"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A sweeper takes one launch through its curves. Its methods that return a bool report whether to go on.
type sweeper struct {
	Plan
	launch *results.Launch
	yield  func(plan.Step) bool
	// left says how much of a soak is left.
	left func() time.Duration
	// points has a step for each point, with its latest time as Expected.
	points []plan.Step
	// resentWhenProbed is how many packets had been resent at the last probes of the idle network.
	resentWhenProbed int64
	// unsupported has a step of each curve that the ranks could not set up.
	unsupported []plan.Step
}

// Steps measures the latest launch. Wrong data ends it.
func (p Plan) Steps(run *results.Run) iter.Seq[plan.Step] {
	return func(yield func(plan.Step) bool) {
		s := &sweeper{Plan: p, launch: run.Last(), yield: yield, left: p.Begin()}
		// In a suite, earlier sweeps of this launch have probed after their own losses.
		s.resentWhenProbed, _ = resentUnderLoad(s.launch)
		stages := []func() bool{s.listPoints, s.sample, s.probe, s.checkEach}
		if p.searches(run) {
			stages = append(stages, s.searchCurves)
		}
		for runStages(stages) {
			if len(s.points) == 0 || s.left() <= 0 {
				return
			}
			stages = []func() bool{s.soak, s.probe, s.hasTimeLeft, s.checkEach}
		}
	}
}

// runStages stops at the first stage that says not to go on.
func runStages(stages []func() bool) bool {
	for _, stage := range stages {
		if !stage() {
			return false
		}
	}
	return true
}

// do runs a step, unless the ranks have found that they cannot run its curve.
func (s *sweeper) do(step plan.Step) bool {
	if step.Skip == nil && s.isUnsupported(step) {
		return true
	}
	skips := len(s.launch.Skips)
	if !s.yield(step) {
		return false
	}
	if step.Skip == nil && len(s.launch.Skips) > skips {
		s.unsupported = append(s.unsupported, step)
	}
	return s.launch.Faults == nil
}

func (s *sweeper) isUnsupported(step plan.Step) bool {
	return slices.ContainsFunc(s.unsupported, func(other plan.Step) bool { return sameCurve(step, other) })
}

func (s *sweeper) hasTimeLeft() bool { return s.left() > 0 }

// listPoints keeps the points that can be measured, and records what is skipped.
func (s *sweeper) listPoints() bool {
	steps := s.sweep(s.launch.Start)
	for _, step := range steps {
		if step.Skip == nil {
			step.Planned = int(s.passCount()) * len(steps)
			s.points = append(s.points, step)
		} else if !s.do(step) {
			return false
		}
	}
	return true
}

// passCount is how often each point is visited before any soak.
func (p Plan) passCount() int64 {
	switch {
	case p.Compared:
		return 1
	case p.Reps > 0:
		return min(passes, p.Reps)
	}
	return passes
}

// samplingIn gives one pass its part of a point's repetitions. The first passes take what does not divide evenly.
func (p Plan) samplingIn(pass int64) plan.Sampling {
	count := p.passCount()
	if p.Reps > 0 {
		reps := p.Reps / count
		if pass < p.Reps%count {
			reps++
		}
		return plan.Exactly(reps)
	}
	sampling := plan.Sampling{
		Floor:  plan.Floor / count,
		Enough: plan.Enough / count,
		Budget: cmp.Or(p.Budget, defaultBudget) / time.Duration(count),
	}
	if p.Budget == 0 {
		sampling.Cap = mostSamples / count
	}
	return sampling
}

// sample takes the sweep's passes.
func (s *sweeper) sample() bool {
	for pass := range s.passCount() {
		for first := 0; first < len(s.points); {
			end := s.endOfGroup(first)
			if !s.measure(first, end, s.samplingIn(pass)) {
				return false
			}
			first = end
		}
		s.points = slices.DeleteFunc(s.points, s.isUnsupported)
	}
	return true
}

// endOfGroup returns the end of the points, from first on, that the ranks may visit without a word in between.
func (s *sweeper) endOfGroup(first int) int {
	end := first + 1
	if !s.isBrief(s.points[first]) {
		return end
	}
	for end < min(len(s.points), first+largestGroup) && s.isBrief(s.points[end]) {
		if !slices.Equal(s.points[end].Teams[0], s.points[first].Teams[0]) {
			break
		}
		end++
	}
	return end
}

// isBrief reports whether a point is known to take a moment, and to work. So each size has its first visit alone,
// and a hang, a crash or a loss that comes with a size is put down to that size.
func (s *sweeper) isBrief(step plan.Step) bool {
	point := s.launch.Point(step.Variant, step.Teams[0], step.Bytes)
	return s.Reps == 0 && point != nil && point.Resent() == 0 && step.Expected < slowestGrouped
}

// soak takes one more pass, or as much of one as there is time for.
func (s *sweeper) soak() bool {
	budget := min(longestSoakStep, s.StepBudget(s.left(), len(s.points)))
	for i := range s.points {
		left := s.left()
		if left <= 0 {
			break
		}
		sampling := plan.Sampling{Floor: plan.Floor, Budget: min(left, budget)}
		if s.Reps > 0 {
			sampling = plan.Exactly(s.Reps)
		}
		if !s.measure(i, i+1, sampling) {
			return false
		}
	}
	return true
}

// measure visits the points from first up to end, in one step.
func (s *sweeper) measure(first, end int, sampling plan.Sampling) bool {
	for i := first; i < end; i++ {
		s.prepare(i, sampling)
	}
	step := s.points[first]
	step.Then = slices.Clone(s.points[first+1 : end])
	if !s.do(step) {
		return false
	}
	for i := first; i < end; i++ {
		s.learn(&s.points[i])
	}
	return true
}

func (s *sweeper) prepare(i int, sampling plan.Sampling) {
	step := &s.points[i]
	step.Sampling = sampling
	point := s.launch.Point(step.Variant, step.Teams[0], step.Bytes)
	if s.Reps == 0 && point != nil && s.carrierOf(point) == carrier.TooLittleTraffic {
		step.Sampling.Floor = max(sampling.Floor, tellingReps)
	}
	// The variants take turns, so the previous size of this curve is among the last few points.
	for _, previous := range s.points[max(0, i-len(s.Variants)):i] {
		if !step.Warm {
			s.predict(step, previous)
		}
	}
}

// learn notes how long a point's repetitions take, and whether its counters are still needed.
func (s *sweeper) learn(step *plan.Step) {
	if point := s.launch.Point(step.Variant, step.Teams[0], step.Bytes); point != nil {
		step.Warm = true
		step.Expected = typicalTime(point)
		// Reading the counters takes longer than a pass over a small size.
		step.Uncounted = step.Uncounted || s.carrierOf(point) == carrier.SharedMemory
	}
}

// carrierOf returns what a point's counters have shown to carry it so far.
func (s *sweeper) carrierOf(point *results.Measurement) carrier.Kind {
	load := carrier.Load{Bytes: point.Bytes, Window: point.Window, Calls: point.Calls, Traffic: point.Traffic}
	return carrier.Identify(s.launch.Start.Locality(point.Team...), load).Kind
}

// predict uses the previous size of a curve to say how long a new size will take, and whether it needs a warm-up.
func (p Plan) predict(step *plan.Step, previous plan.Step) {
	if !sameCurve(previous, *step) || previous.Bytes == 0 {
		return
	}
	growth := min(mostGrowth, float64(step.Bytes)/float64(previous.Bytes))
	step.Expected = time.Duration(growth * float64(previous.Expected))

	warmedByPrevious := previous.Expected >= selfWarmingTime && growth <= selfWarmingGrowth
	alwaysWarmsUp := p.Reps > 0 || p.Compared
	step.Warm = warmedByPrevious && !alwaysWarmsUp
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

// curves divides the points into their curves, each in rising order of size.
func (s *sweeper) curves() (curves [][]plan.Step) {
	for _, step := range s.points {
		i := slices.IndexFunc(curves, func(curve []plan.Step) bool { return sameCurve(curve[0], step) })
		if i < 0 {
			i = len(curves)
			curves = append(curves, nil)
		}
		curves[i] = append(curves[i], step)
	}
	for _, curve := range curves {
		slices.SortFunc(curve, func(a, b plan.Step) int { return cmp.Compare(a.Bytes, b.Bytes) })
	}
	return curves
}

// checkEach sends this launch's share of the messages that are checked one by one.
func (s *sweeper) checkEach() bool {
	share := 1 / float64(max(1, s.Launches))
	for _, curve := range s.curves() {
		pass := plan.IntegrityPass{Steps: curve, Share: share}
		if !pass.Run(s.launch, s.do) {
			return false
		}
	}
	return true
}

// searchCurves looks for the steps of each curve.
func (s *sweeper) searchCurves() bool {
	for _, curve := range s.curves() {
		search := stepSearch{launch: s.launch, curve: curve, do: s.do}
		if catalog.Of(curve[0].Variant).HasSteps() && !search.run() {
			return false
		}
	}
	return true
}
