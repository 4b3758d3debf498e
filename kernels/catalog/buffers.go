package catalog

import (
	"commbench/kernels/pattern"
	"commbench/results"
)

// A Place is where one rank stands in its team, and what the team is to run.
type Place struct {
	results.Variant
	Rank, Ranks int
	// Bytes is the message size.
	Bytes int64
	// Window is how many messages are in flight, or 0.
	Window int
	// HostOf gives the host of each rank of the team. Only an Algorithm's Schedule and LinkMessages count on it.
	HostOf []int
}

// A Block is what a declaration lays a buffer out with.
type Block = pattern.Block

const (
	// coldPool bounds the memory that cold buffers rotate through, each way.
	coldPool  = 8 << 20
	pageBytes = 4096
	// CacheLineBytes is the distance at which two addresses are in different cache lines.
	CacheLineBytes = 64
)

// Slots returns how many copies of its buffers a rank keeps, and the distance between them.
// Cold buffers are used once in a batch, and lie over a page apart so that no prefetcher helps.
func (k *Kernel) Slots(at Place) (count int, stride int64) {
	switch {
	case at.Cold:
		stride = (at.Bytes/pageBytes+2)*pageBytes + CacheLineBytes
		return int(max(2, coldPool/stride)), stride
	case k.Repetition.OwnBuffers:
		return max(1, at.Window), k.Widest(at)
	}
	return 1, 0
}

// Widest returns the bytes of the largest buffer of any rank, for one slot. No rank's is larger than the root's.
func (k *Kernel) Widest(at Place) int64 {
	at.Rank = at.Root
	return max(pattern.TotalBytes(k.Sends(at)), pattern.TotalBytes(k.Receives(at)))
}

// Memory returns the bytes of a rank's two buffers, over all its threads.
func (k *Kernel) Memory(at Place) (send, receive int64) {
	slots, stride := k.Slots(at)
	otherSlots := int64(slots-1) * stride
	threads := int64(k.Threads())
	send = pattern.TotalBytes(k.Sends(at)) + otherSlots
	receive = pattern.TotalBytes(k.Receives(at)) + otherSlots
	return threads * send, threads * receive
}

// sendTo returns this rank's only block.
func (at Place) sendTo(rank int) []Block {
	return []Block{{From: at.Rank, To: rank, Bytes: at.Bytes}}
}

// sendToRanks returns a block for each of some ranks.
func (at Place) sendToRanks(ranks ...int) (blocks []Block) {
	for i, rank := range ranks {
		blocks = append(blocks, Block{From: at.Rank, Index: i, To: rank, Bytes: at.Bytes})
	}
	return blocks
}

// sendToEach returns a block for every rank.
func (at Place) sendToEach() []Block {
	blocks := make([]Block, at.Ranks)
	for rank := range blocks {
		blocks[rank] = Block{From: at.Rank, Index: rank, To: rank, Bytes: at.Bytes}
	}
	return blocks
}

// receiveFrom returns one block of one rank.
func (at Place) receiveFrom(rank, index int) []Block {
	return []Block{{From: rank, Index: index, To: at.Rank, Bytes: at.Bytes}}
}

// receiveFromEach returns the same block of every rank.
func (at Place) receiveFromEach(index int) []Block {
	blocks := make([]Block, at.Ranks)
	for rank := range blocks {
		blocks[rank] = Block{From: rank, Index: index, To: at.Rank, Bytes: at.Bytes}
	}
	return blocks
}

// partner pairs the first half of a team with the second.
func partner(at Place) int { return (at.Rank + at.Ranks/2) % at.Ranks }

// The ranks for which a declaration can say something.
func isRoot(at Place) bool       { return at.Rank == at.Root }
func isNotRoot(at Place) bool    { return at.Rank != at.Root }
func inFirstHalf(at Place) bool  { return at.Rank < at.Ranks/2 }
func inSecondHalf(at Place) bool { return at.Rank >= at.Ranks/2 }

// onlyWhere gives blocks to some ranks, and none to the others.
func onlyWhere(applies func(Place) bool, blocks func(Place) []Block) func(Place) []Block {
	return func(at Place) []Block {
		if !applies(at) {
			return nil
		}
		return blocks(at)
	}
}

// The layouts that several kernels have.
func noBlocks(Place) []Block        { return nil }
func toPartner(at Place) []Block    { return at.sendTo(partner(at)) }
func fromPartner(at Place) []Block  { return at.receiveFrom(partner(at), 0) }
func toRoot(at Place) []Block       { return at.sendTo(at.Root) }
func toEveryone(at Place) []Block   { return at.sendTo(pattern.Everyone) }
func fromEachRank(at Place) []Block { return at.receiveFromEach(0) }
func reduction(at Place) []Block    { return at.receiveFrom(pattern.Everyone, 0) }
