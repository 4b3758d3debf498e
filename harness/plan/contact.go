package plan

import (
	"cmp"
	"slices"
	"time"

	"commbench/results"
)

// Contact describes how the ranks try each other before anything is measured.
type Contact struct {
	// All tries every pair, however many ranks there are.
	All bool
	// Fine grows the message in small steps, to find the largest that passes.
	Fine bool
	// Screen begins with many small messages, which cannot get through a host that loses 1% of its packets.
	Screen bool
	// Patience is how long a silent partner is waited for. Zero means the timeout.
	Patience time.Duration
}

// Wait returns how long a silent partner is waited for, under a timeout.
func (c Contact) Wait(timeout time.Duration) time.Duration {
	return min(cmp.Or(c.Patience, timeout), timeout)
}

// allContactUpTo is the most ranks that all try each other unasked.
const allContactUpTo = 64

// Sparse reports whether first contact leaves some pairs untried.
func (c Contact) Sparse(ranks int) bool { return !c.All && ranks > allContactUpTo }

// Partners lists the ranks that a rank makes first contact with: all, or those a power of two away.
func (c Contact) Partners(rank, ranks int) (partners []int) {
	listed := map[int]bool{}
	for distance := 1; distance < ranks; distance = c.nextDistance(distance, ranks) {
		for _, partner := range []int{(rank + distance) % ranks, (rank - distance + ranks) % ranks} {
			if !listed[partner] {
				listed[partner] = true
				partners = append(partners, partner)
			}
		}
	}
	return partners
}

func (c Contact) nextDistance(distance, ranks int) int {
	if c.Sparse(ranks) {
		return 2 * distance
	}
	return distance + 1
}

// ContactBytes is larger than a jumbo frame, so that it finds an MTU black hole.
const ContactBytes = 10000

const (
	// screenTrips is how many small round trips a rank makes in a screen, with all its partners together.
	screenTrips = 200
	// A fine ladder climbs by fineStep up to ordinaryFrames, and by coarseStep from there to jumbo frames.
	fineStep       = 8
	coarseStep     = 32
	ordinaryFrames = 2048
)

// Ladder lists the sizes that two of that many ranks exchange in turn. A message that is dropped
// blocks the connection for good, so the limit can be found only by climbing.
func (c Contact) Ladder(ranks int) (sizes []int) {
	if !c.Fine {
		small := 1
		if c.Screen {
			small += screenTrips / len(c.Partners(0, ranks))
		}
		return append(slices.Repeat([]int{results.FirstContactBytes}, small), ContactBytes)
	}
	for size := fineStep; size < ordinaryFrames; size += fineStep {
		sizes = append(sizes, size)
	}
	for size := ordinaryFrames; size < ContactBytes; size += coarseStep {
		sizes = append(sizes, size)
	}
	return append(sizes, ContactBytes)
}
