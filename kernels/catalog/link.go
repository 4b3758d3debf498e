package catalog

import (
	"slices"

	"commbench/kernels/pattern"
)

// BusMessages is how many messages of the size the bus bandwidth counts for one call.
func (k *Kernel) BusMessages(ranks int) float64 {
	if k.Bus != nil {
		return k.Bus(ranks)
	}
	return float64(k.Moves(ranks))
}

// LinkMessages is how many messages of the size must pass the busiest host's link in one direction, for each message
// or call that the time is of. It looks at the hosts of the root and of the last rank, so its time is linear.
func (k *Kernel) LinkMessages(at Place) float64 {
	// Any size will do, if skewed blocks can be a fine part of it.
	const unitBytes = 1 << 20
	at.Bytes = unitBytes
	crossing := max(k.crossing(at, at.HostOf[at.Root]), k.crossing(at, at.HostOf[at.Ranks-1]))
	messages := float64(crossing) / unitBytes * float64(k.concurrentThreads())
	if k.Strided {
		messages /= 2
	}
	if k.Bus == nil {
		return messages
	}
	// The blocks do not show the partial results that a reduction must pass on.
	hosts := len(slices.Compact(slices.Sorted(slices.Values(at.HostOf))))
	return max(messages, k.Bus(hosts))
}

// crossing returns the bytes that enter a host, or those that leave it if they are more.
// A block that several of the host's ranks receive, or reduce into, crosses once.
func (k *Kernel) crossing(at Place, host int) int64 {
	isOutside := func(rank int) bool { return rank == pattern.Everyone || at.HostOf[rank] != host }
	entering, leaving := map[Block]bool{}, map[Block]bool{}
	for at.Rank = range at.Ranks {
		if isOutside(at.Rank) {
			continue
		}
		for _, block := range slices.DeleteFunc(k.Receives(at), func(b Block) bool { return !isOutside(b.From) }) {
			block.To = pattern.Everyone
			entering[block] = true
		}
		for _, block := range slices.DeleteFunc(k.Sends(at), func(b Block) bool { return !isOutside(b.To) }) {
			if at.Op != "" {
				block.From = pattern.Everyone
			}
			leaving[block] = true
		}
	}
	return max(bytesOf(entering), bytesOf(leaving))
}

func bytesOf(blocks map[Block]bool) (total int64) {
	for block := range blocks {
		total += block.Bytes
	}
	return total
}
