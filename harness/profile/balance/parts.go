package balance

import (
	"math"
	"slices"

	"commbench/results"
)

// A Phase is a kind of part of a run.
type Phase string

// The phases, in their order.
const (
	StartUp Phase = "start-up"
	Steady  Phase = "steady part"
	Ending  Phase = "ending"
)

// A Part is a stretch of a run.
type Part struct {
	Phase Phase
	// From and To are in seconds since the profile began.
	From, To float64
	// Seconds is its length, without any time for which profiling was switched off.
	Seconds float64
	// BusySeconds is the time outside MPI of each of the profile's Seen.
	BusySeconds []float64
	// PreemptedSeconds is the part of that in which the rank was kept from its processor.
	PreemptedSeconds []float64
}

// Parts divides a run into its start-up, its steady part and its ending, and leaves out those that it does not have.
// It returns nil if the profile does not say when its ranks computed.
func Parts(p *results.Profile) []Part {
	if !hasSlices(p) {
		return nil
	}
	end := slicesCovered(p)
	from, to := mainLoop(p)
	to = min(to, end)
	from = pastSerialStart(p, from, to)
	if to-from < leastSteadySlices {
		from, to = 0, end
	}

	parts := []Part{partOf(p, StartUp, 0, from), partOf(p, Steady, from, to), partOf(p, Ending, to, end)}
	return slices.DeleteFunc(parts, func(part Part) bool { return part.Seconds <= 0 })
}

func hasSlices(p *results.Profile) bool {
	lacksSlices := func(rank results.RankProfile) bool { return rank.Slices == nil }
	return p.SliceSeconds > 0 && len(p.Seen) > 0 && !slices.ContainsFunc(p.Seen, lacksSlices)
}

// slicesCovered is the number of slices of which every rank has told.
// Ranks that were cut short last reported at different times.
func slicesCovered(p *results.Profile) int {
	covered := results.ProfileSlices
	for _, rank := range p.Seen {
		if rank.Slices.CutShort {
			covered = int(min(float64(covered), rank.Slices.Ended/p.SliceSeconds))
		}
	}
	return covered
}

// secondsIn sums some slices of one of a rank's series.
func secondsIn(p *results.Profile, series []uint16, from, to int) float64 {
	sum := 0.0
	for slice := from; slice < min(to, len(series)); slice++ {
		sum += float64(series[slice])
	}
	return sum / results.WholeSlice * p.SliceSeconds
}

func partOf(p *results.Profile, phase Phase, from, to int) Part {
	seconds := func(series []uint16) float64 { return secondsIn(p, series, from, to) }
	part := Part{Phase: phase, From: float64(from) * p.SliceSeconds, To: float64(to) * p.SliceSeconds}
	var off []float64
	for _, rank := range p.Seen {
		part.BusySeconds = append(part.BusySeconds, seconds(rank.Slices.Busy))
		part.PreemptedSeconds = append(part.PreemptedSeconds, seconds(rank.Slices.Preempted))
		// A rank that has ended no longer says that it is off, so the rank that was off longest tells it best.
		off = append(off, seconds(rank.Slices.Off))
	}
	// If only some ranks switch off, the part lasts at least as long as any rank computes in it.
	part.Seconds = max(part.To-part.From-slices.Max(off), slices.Max(part.BusySeconds))
	return part
}

// wholeRun is the only part of a profile that has no slices.
func wholeRun(p *results.Profile) Part {
	part := Part{Phase: Steady, PreemptedSeconds: make([]float64, len(p.Seen))}
	for _, rank := range p.Seen {
		part.Seconds = max(part.Seconds, rank.Seconds)
		part.BusySeconds = append(part.BusySeconds, max(0, rank.Seconds-rank.MPISeconds))
	}
	part.To = part.Seconds
	return part
}

// mainLoop returns the slices from when the typical rank enters its main loop until the last rank leaves any loop.
// A slice in which the loop begins or ends is not among them.
func mainLoop(p *results.Profile) (from, to int) {
	var entries []float64
	exit := 0.0
	for _, rank := range p.Seen {
		entered, left := loopsOf(&rank)
		entries = append(entries, entered)
		exit = max(exit, left)
	}
	entry := min(typical(entries)/p.SliceSeconds, results.ProfileSlices)
	// Half a slice at either end is too little to be a part of its own.
	const half = 0.5
	if entry > half {
		from = int(math.Ceil(entry))
	}
	if exit/p.SliceSeconds > results.ProfileSlices-half {
		return from, results.ProfileSlices
	}
	return from, int(exit / p.SliceSeconds)
}

// loopsOf returns when a rank entered a main loop, and when it left its last loop. One without loops is in one always.
func loopsOf(rank *results.RankProfile) (entered, left float64) {
	length := func(site results.SiteCount) float64 { return site.To - site.From - site.FirstSeconds }
	var loops []results.SiteCount
	longest := math.Inf(-1)
	for _, site := range rank.Sites {
		if site.Calls >= loopCalls && !IsPoll(site.Function) {
			loops = append(loops, site)
			longest = max(longest, length(site))
			left = max(left, site.To)
		}
	}
	if len(loops) == 0 {
		return 0, rank.Slices.Ended
	}
	entered = left
	for _, site := range loops {
		if length(site) >= mainLoopShare*longest {
			entered = min(entered, site.From)
		}
	}
	return entered, left
}

// pastSerialStart moves the beginning of the steady part past a stretch in which the ranks wait for a few to start.
// That finds a start-up which itself loops, or which the others wait out within their main loop.
// A stretch that is shorter than what came before it is part of the main loop, such as a checkpoint.
func pastSerialStart(p *results.Profile, from, to int) int {
	// The other ranks may first finish their own start-up, or run some steps ahead, as in a ring.
	serialFrom := from
	for serialFrom < to && !isSerial(p, serialFrom, serialFrom+1) {
		serialFrom++
	}
	past := serialFrom
	for past < to && isSerial(p, past, past+1) {
		past++
	}
	comesFirst := past-serialFrom >= max(1, serialFrom-from)
	if !comesFirst || past+1 >= to || isSerial(p, past+1, to) {
		return from
	}
	// The next slice holds the end of the stretch.
	return past + 1
}

func isSerial(p *results.Profile, from, to int) bool {
	part := partOf(p, StartUp, from, to)
	return slices.Max(part.BusySeconds) > serialBusyShare*part.Seconds &&
		typical(part.BusySeconds) < serialIdleShare*part.Seconds
}

// typical is the lower median. So where half of the ranks are late, as on one of two hosts, the others are typical.
func typical(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}
