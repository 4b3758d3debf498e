package plan

import (
	"cmp"
	"slices"
	"time"

	"commbench/results"
)

// Contact describes how the ranks try each other before anything is measured.
type Contact struct {
	// All says that every pair of hosts is to be measured, so that all are tried at the start if they are not too many.
	All bool
	// PPN is how many consecutive ranks each host has. Zero means that this is not known.
	PPN int `json:",omitempty"`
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

const (
	// allContactUpTo is the most ranks, or hosts, that all try each other unasked.
	allContactUpTo = 64
	// mostHostsInFullContact bounds what is spent before the first measurement. A larger cluster may well be stopped
	// by its time limit before every pair has had its turn.
	mostHostsInFullContact = 512
)

// Sparse reports whether first contact leaves some pairs of hosts untried. Each step then first tries its own pairs.
func (c Contact) Sparse(ranks int) bool {
	hosts := CeilDiv(ranks, max(1, c.PPN))
	if c.All {
		return hosts > mostHostsInFullContact
	}
	return hosts > allContactUpTo
}

// Partners lists the ranks that a rank makes first contact with. Among a few ranks, those are all the others.
// Among many, they are the ranks that it needs for bookkeeping, and unless contact is sparse, the rank that has
// the same place on each other host. That is the one that it will stream to.
func (c Contact) Partners(rank, ranks int) []int {
	stride := max(1, c.PPN)
	if ranks <= allContactUpTo {
		stride = 1
	}
	partners := bookkeepingPartners(rank, ranks)
	if !c.Sparse(ranks) {
		for partner := rank % stride; partner < ranks; partner += stride {
			partners = append(partners, partner)
		}
	}
	// The nearest come first, so that the ranks do not all begin with the same partner.
	distance := func(partner int) int { return min((partner-rank+ranks)%ranks, (rank-partner+ranks)%ranks) }
	slices.SortFunc(partners, func(a, b int) int { return cmp.Or(distance(a)-distance(b), a-b) })
	return slices.DeleteFunc(slices.Compact(partners), func(partner int) bool { return partner == rank })
}

// bookkeepingPartners lists a rank's neighbours in the tree, and the ranks a power of two away, which barriers use.
func bookkeepingPartners(rank, ranks int) (partners []int) {
	for distance := 1; distance < ranks; distance *= 2 {
		partners = append(partners, (rank+distance)%ranks, (rank-distance+ranks)%ranks)
	}
	if rank > 0 {
		partners = append(partners, Parent(rank))
	}
	for _, child := range BranchOf(rank, ranks).Children() {
		partners = append(partners, child.First)
	}
	return partners
}

// TeamPartners lists the members of a team that one of them tries before a step, if first contact was sparse.
// Members are given by their places in the team, and hostOf has each one's host. A member may be listed twice.
func TeamPartners(member int, hostOf []int) []int {
	members := len(hostOf)
	var partners []int
	if members%2 == 0 {
		// A stream goes from the first half of its team to the second.
		partners = append(partners, (member+members/2)%members)
	}
	if !isTwoHostsHalves(hostOf) {
		partners = append(partners, Contact{}.Partners(member, members)...)
	}
	return slices.DeleteFunc(partners, func(partner int) bool { return hostOf[partner] == hostOf[member] })
}

// isTwoHostsHalves reports whether a team's first half is on one host, and its second half is on one host.
func isTwoHostsHalves(hostOf []int) bool {
	half := len(hostOf) / 2
	onOneHost := func(hosts []int) bool { return slices.Min(hosts) == slices.Max(hosts) }
	return half > 0 && len(hostOf) == 2*half && onOneHost(hostOf[:half]) && onOneHost(hostOf[half:])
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
			// Rank 1 has as few partners as any, since it speaks for no other rank in the tree.
			small += screenTrips / len(c.Partners(1, ranks))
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
