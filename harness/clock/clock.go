// Package clock relates one rank's clock to a reference clock, with a bound on the error.
package clock

import "math"

// maxDrift is how fast two clocks are taken to part until it has been measured: two crystals, each within 100 ppm.
const maxDrift = 200e-6

// An Exchange is one question to another clock: sent and answered by our own, and read in between on the other.
type Exchange struct{ Sent, Read, Answered int64 }

// A Reading says that at local time At, the reference was Offset ahead, give or take Error.
type Reading struct{ At, Offset, Error int64 }

// Best takes the exchange with the shortest round trip. The other clock was read somewhere within it.
func Best(exchanges []Exchange) Reading {
	best := Reading{Error: math.MaxInt64}
	for _, e := range exchanges {
		if half := (e.Answered - e.Sent + 1) / 2; half < best.Error {
			best = Reading{At: e.Sent + half, Offset: e.Read - e.Sent - half, Error: half}
		}
	}
	return best
}

// A Model turns local times into reference times. Its zero value is the reference clock itself.
type Model struct {
	anchor, latest    Reading
	drift, driftError float64
	known             bool
}

// anchorAge is how long a drift is trusted to stay the same: time daemons and temperature change it.
const anchorAge = 10e9

// Add takes in a new reading. The drift is the slope since an earlier one.
func (m *Model) Add(r Reading) {
	if !m.known {
		*m = Model{anchor: r, latest: r, driftError: maxDrift, known: true}
		return
	}
	m.latest = r
	span := float64(r.At - m.anchor.At)
	doubt := float64(r.Error+m.anchor.Error) / span
	if doubt < m.driftError || span > anchorAge {
		m.drift, m.driftError = float64(r.Offset-m.anchor.Offset)/span, doubt
	}
	if span > anchorAge {
		m.anchor = r
	}
}

// Reference converts a local time.
func (m *Model) Reference(local int64) int64 {
	return local + m.latest.Offset + int64(m.drift*float64(local-m.latest.At))
}

// Error bounds the error of Reference at a local time.
func (m *Model) Error(local int64) int64 {
	return m.latest.Error + int64(math.Ceil(m.driftError*math.Abs(float64(local-m.latest.At))))
}

// Tree places a rank in a binomial tree: it learns the time from parent, then teaches its children in order.
// That reaches all ranks in log2(ranks) steps. Rank 0's parent is -1.
func Tree(rank, ranks int) (parent int, children []int) {
	span := rank & -rank
	if parent = rank - span; rank == 0 {
		for parent, span = -1, 1; span < ranks; {
			span *= 2
		}
	}
	for span /= 2; span > 0; span /= 2 {
		if rank+span < ranks {
			children = append(children, rank+span)
		}
	}
	return parent, children
}
