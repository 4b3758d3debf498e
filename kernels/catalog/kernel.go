// Package catalog defines the kernels: each one's buffers, its call, the data
// that it must deliver and the bytes that it moves. It needs no cgo, so planning
// and analysis can read it. The timing loop, in the package above, runs them.
package catalog

import "commbench/results"

// A Call is what the timing loop does in one repetition.
type Call int

// The calls. Each Like call is an MPI function with the signature of the one named.
const (
	RoundTrip Call = iota
	Stream
	OrderedExchange
	LikeBarrier
	LikeBcast
	LikeReduce
	LikeAllreduce
	LikeGather
	LikeAllgather
)

// A Place is where one rank stands in its team.
type Place struct{ Rank, Ranks, Root int }

// A Block is one message-sized piece of a rank's send buffer.
type Block struct{ Rank, Index int }

// Everyone, as a Block's Rank, means the reduction of that block over all ranks.
const Everyone = -1

// A Kernel is one pattern of communication.
type Kernel struct {
	Name, Summary string
	// Sizes is the default sweep.
	Sizes    string
	Call     Call
	Function string
	// Sends is how many blocks a rank's send buffer holds.
	Sends func(Place) int
	// Receives says where each block of its receive buffer must have come from.
	Receives func(Place) []Block
	// Targets lists the ranks that a stream sends to.
	Targets func(Place) []int
	// Moves is how many blocks the bandwidth figure counts in a repetition.
	Moves func(ranks int) int
	// OSU is the title of OSU's counterpart.
	OSU string
}

// Find returns the kernel of that name, or nil.
func Find(name string) *Kernel {
	for _, kernels := range [][]*Kernel{pointToPoint, Collectives} {
		for _, kernel := range kernels {
			if kernel.Name == name {
				return kernel
			}
		}
	}
	return nil
}

// Collective reports whether every rank of the team enters one call together.
func (k *Kernel) Collective() bool { return k.Call >= OrderedExchange }

// Reduces reports whether the kernel takes an operation.
func (k *Kernel) Reduces() bool { return k.Call == LikeReduce || k.Call == LikeAllreduce }

// Rooted reports whether the kernel takes a root.
func (k *Kernel) Rooted() bool {
	return k.Call == LikeBcast || k.Call == LikeReduce || k.Call == LikeGather
}

// MessageUs turns a repetition's nanoseconds into the time that is reported: half of a round trip, one message of a window, or a whole call.
func (k *Kernel) MessageUs(ns float64, window int) float64 {
	if k.Call == RoundTrip {
		return ns / 2e3
	}
	return ns / 1e3 / float64(max(1, window))
}

// coldPool bounds the memory that a cold ping-pong's buffers rotate through, each way.
const coldPool = 8 << 20

// Slots returns how many copies of its buffers a rank keeps, and the distance between them.
// Cold buffers are used once a batch, and lie over a page apart so that no prefetcher helps.
func Slots(variant results.Variant, bytes int64) (count int, stride int64) {
	if !variant.Cold {
		return 1, 0
	}
	stride = (bytes/4096+2)*4096 + 64
	return int(max(2, coldPool/stride)), stride
}

// Memory returns the bytes of a rank's two buffers.
func (k *Kernel) Memory(variant results.Variant, at Place, bytes int64) (send, receive int64) {
	slots, stride := Slots(variant, bytes)
	spare := int64(slots-1) * stride
	return int64(k.Sends(at))*bytes + spare, int64(len(k.Receives(at)))*bytes + spare
}

func one(Place) int            { return 1 }
func perRank(at Place) int     { return at.Ranks }
func oneBlock(int) int         { return 1 }
func otherRanks(ranks int) int { return ranks - 1 }

// fromEach lists block index of every rank.
func fromEach(at Place, index int) []Block {
	blocks := make([]Block, at.Ranks)
	for rank := range blocks {
		blocks[rank] = Block{rank, index}
	}
	return blocks
}

// when returns value if the condition holds, and otherwise none.
func when[T any](condition bool, value T) (none T) {
	if condition {
		return value
	}
	return none
}
