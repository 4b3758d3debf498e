package rank

import (
	"cmp"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/kernels"
	"commbench/mpibind"
	"commbench/results"
)

const (
	// A repetition shorter than quick has untimed ones run into it, to undo what checking the data did to the caches.
	quick = time.Millisecond
	// A warm-up batch lasts as long as a quick repetition may, or rewarm if the point has run before.
	rewarm, mostWarmUps = quick / 5, 200
	// shortestStretch is how long batches are gathered into one stretch.
	shortestStretch = 100 * time.Millisecond
)

// A measurement is one team's way through one step. The team's first rank decides, and keeps the point.
type measurement struct {
	team       *team
	step       *plan.Step
	bench      *kernels.Bench
	collective bool
	// between is called between batches.
	between func()

	point results.Point
	// stretch has the times since stretchBegan, which are in no stretch of the point yet.
	stretch      results.Distribution
	stretchBegan time.Time
	ownNs        int64
	fault        *results.Fault
	// each is the time that a repetition takes, barrier included, and damaged is set once any rank has seen wrong data.
	each    time.Duration
	damaged bool
}

// An order tells the team what to run next. No repetitions means that the step is over.
type order struct{ lead, reps, keep, synchronise int64 }

func (m *measurement) run() {
	m.point = results.Point{
		Variant: m.step.Variant, Purpose: m.step.Purpose, Bytes: m.step.Bytes, Window: m.step.Window,
		Team: m.team.ranks, Members: make([]results.Member, len(m.team.ranks)),
	}
	m.each = m.step.Expected
	var began time.Time
	for batch := 0; ; batch++ {
		var o order
		if m.team.comm.Rank == 0 {
			if m.point.Times.Count == 0 {
				began = time.Now()
				m.stretchBegan = began
			}
			o = m.decide(batch, time.Since(began))
		}
		words := announce(m.team.comm, o.lead, o.reps, o.keep, o.synchronise)
		if o = (order{words[0], words[1], words[2], words[3]}); o.reps == 0 {
			m.endStretch()
			m.point.Began, m.point.Ended = began.UTC(), time.Now().UTC()
			return
		}
		if o.synchronise != 0 {
			m.team.synchronise()
		}
		m.runBatch(o)
		m.between()
	}
}

// decide warms up with one repetition, and then with a batch if repetitions are quick. After that it samples.
// A point that has run before needs only that batch.
func (m *measurement) decide(batch int, spent time.Duration) order {
	capacity := int64(m.bench.Capacity())
	warmUp := func(span time.Duration) order {
		return order{reps: min(capacity, mostWarmUps, max(1, int64(span/max(1, m.each))))}
	}
	switch {
	case m.damaged:
		return order{}
	case m.step.Warm && batch == 0 && m.each < quick:
		return warmUp(rewarm)
	case m.step.Warm:
	case batch == 0:
		return order{reps: 1}
	case batch == 1 && m.each < quick:
		return warmUp(quick)
	}
	progress := plan.Progress{Taken: m.point.Times.Count, Made: m.point.Calls, Spent: spent, Each: m.each}
	o := order{keep: 1, reps: m.step.Sampling.Next(progress)}
	if m.each < quick {
		o.lead = min(1+o.reps/16, capacity/16+1)
	}
	o.reps = min(o.reps, capacity-o.lead)
	if m.collective && (m.point.Times.Count == 0 || m.team.clockIsStale()) {
		o.synchronise = 1
	}
	return o
}

func (m *measurement) runBatch(o order) {
	entered, left, wrong := m.bench.Run(&m.team.epoch, int(o.lead), int(o.reps))
	m.point.Calls += o.lead + o.reps

	// One reduction finds, for each repetition, the longest time and the ends of the arrivals and exits.
	// A rank's number rides in the low digits of a time, so that the maximum also says whose it was.
	n, size, me := len(entered), int64(m.team.comm.Size), int64(m.team.comm.Rank)
	columns := 1
	if m.collective {
		columns = 4
	}
	values := make([]int64, columns*n+2)
	for i := range entered {
		if m.bench.Timed() {
			values[i] = max(1, left[i]-entered[i])
			m.ownNs += values[i] * o.keep
		}
		if m.collective && o.keep != 0 {
			in, out := m.team.sinceOrigin(entered[i]), m.team.sinceOrigin(left[i])
			values[n+i], values[2*n+i], values[3*n+i] = -in, in*size+me, out*size+me
		}
	}
	values[columns*n] = m.team.clock.Error(left[n-1])
	if wrong != nil {
		m.fault, values[columns*n+1] = m.team.corruption(m.step, m.step.Bytes, wrong), 1
	}
	values = m.team.comm.Max(values)
	if me != 0 {
		return
	}
	m.damaged = values[columns*n+1] != 0
	times := values[:n]
	m.each = time.Duration(max(slices.Min(times), (left[n-1]-entered[0])/int64(n), int64(m.step.Imbalance)))
	if o.keep == 0 {
		return
	}
	m.point.Times.Add(times...)
	m.stretch.Add(times...)
	if time.Since(m.stretchBegan) > shortestStretch {
		m.endStretch()
	}
	if m.collective {
		m.addSplit(values[n:2*n], values[2*n:3*n], values[3*n:4*n], values[4*n])
	}
	m.addSlowest(values, entered)
}

func (m *measurement) endStretch() {
	if m.stretch.Count == 0 {
		return
	}
	now := time.Now()
	m.point.AddStretches(results.NewStretch(m.stretchBegan, now, &m.stretch))
	m.stretch, m.stretchBegan = results.Distribution{}, now
}

func (m *measurement) addSplit(negatedFirstIn, lastIn, lastOut []int64, clockError int64) {
	size := int64(m.team.comm.Size)
	wait, cost := make([]int64, len(lastIn)), make([]int64, len(lastIn))
	for i := range lastIn {
		wait[i], cost[i] = lastIn[i]/size+negatedFirstIn[i], lastOut[i]/size-lastIn[i]/size
		m.point.Members[lastIn[i]%size].LastIn++
	}
	if m.point.Split == nil {
		m.point.Split = &results.Split{}
	}
	m.point.Split.Wait.Add(wait...)
	m.point.Split.Cost.Add(cost...)
	m.point.Split.ClockErrorNs = max(m.point.Split.ClockErrorNs, clockError)
}

// addSlowest keeps the repetitions that are long enough to be a stall, however short the typical one turns out.
func (m *measurement) addSlowest(values, entered []int64) {
	n, size := len(entered), int64(m.team.comm.Size)
	wall, now := time.Now(), mpibind.Now()
	// A pass may have a single sample, which only earlier passes show to be a stall.
	quickest := min(m.point.Times.Min, cmp.Or(int64(m.step.Expected), m.point.Times.Min))
	var slowest []results.Slow
	for i, ns := range values[:n] {
		if float64(ns) <= stats.StallThreshold(float64(quickest)) {
			continue
		}
		slow := results.Slow{At: wall.Add(time.Duration(entered[i] - now)).UTC(), Ns: ns, LastIn: m.team.ranks[0], LastOut: m.team.ranks[0]}
		if m.collective {
			slow.LastIn, slow.LastOut = m.team.ranks[values[2*n+i]%size], m.team.ranks[values[3*n+i]%size]
		}
		slowest = append(slowest, slow)
	}
	m.point.AddSlowest(slowest...)
}
