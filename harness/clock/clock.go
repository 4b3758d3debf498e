// Package clock relates one rank's clock to a reference clock, with a bound on the error.
package clock

import "math"

// maxDrift is how fast two clocks may drift apart, until that has been measured. Each crystal is within 100 ppm.
const maxDrift = 200e-6

// An Exchange is one question to another clock: sent and answered by our own, and read in between on the other.
type Exchange struct{ Sent, Read, Answered int64 }

// A Reading says that at local time At, the reference was Offset ahead, give or take Error.
type Reading struct{ At, Offset, Error int64 }

// Best takes the exchange with the shortest round trip. The other clock was read somewhere within it.
func Best(exchanges []Exchange) Reading {
	best := Reading{Error: math.MaxInt64}
	for _, e := range exchanges {
		halfTrip := (e.Answered - e.Sent + 1) / 2
		if halfTrip < best.Error {
			middle := e.Sent + halfTrip
			best = Reading{At: middle, Offset: e.Read - middle, Error: halfTrip}
		}
	}
	return best
}

// A Model turns local times into reference times. Its zero value is the reference clock itself.
type Model struct {
	// The drift is measured from anchor to a later reading, and times are converted from latest.
	anchor, latest    Reading
	drift, driftError float64
	known             bool
}

// anchorAge is for how many nanoseconds a drift is trusted to stay the same: time daemons and temperature change it.
const anchorAge = 10e9

// Add takes in a new reading. The drift is the slope since an earlier one.
func (m *Model) Add(r Reading) {
	if !m.known {
		*m = Model{anchor: r, latest: r, driftError: maxDrift, known: true}
		return
	}
	m.latest = r
	span := float64(r.At - m.anchor.At)
	slopeError := float64(r.Error+m.anchor.Error) / span
	if slopeError < m.driftError || span > anchorAge {
		m.drift = float64(r.Offset-m.anchor.Offset) / span
		m.driftError = slopeError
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
	age := math.Abs(float64(local - m.latest.At))
	return m.latest.Error + int64(math.Ceil(m.driftError*age))
}

// Tree places a rank in a binomial tree: it learns the time from parent, then teaches its children in order.
// That reaches all ranks in log2(ranks) steps. Rank 0's parent is -1.
func Tree(rank, ranks int) (parent int, children []int) {
	// A rank's subtree has as many ranks as its lowest set bit is worth. Rank 0's has them all.
	subtree := rank & -rank
	parent = rank - subtree
	if rank == 0 {
		parent = -1
		subtree = 1
		for subtree < ranks {
			subtree *= 2
		}
	}
	for distance := subtree / 2; distance > 0; distance /= 2 {
		if rank+distance < ranks {
			children = append(children, rank+distance)
		}
	}
	return parent, children
}
