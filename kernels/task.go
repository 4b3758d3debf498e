package kernels

import (
	"commbench/kernels/catalog"
	"commbench/kernels/pattern"
	"commbench/mpibind"
	"commbench/results"
)

const (
	// maxBatch is the most repetitions, lead included, that one batch may have.
	maxBatch = 2048
	// checkedPool bounds the memory that separately checked messages take, each way, unless one needs more.
	checkedPool = 1 << 20
)

// A Task is one rank's part in running one kernel at one size.
type Task struct {
	results.Variant
	Comm   mpibind.Comm
	Bytes  int64
	Window int
	// HostOf gives the host of each rank of Comm.
	HostOf []int
	// CacheBytes is the size of the cache that cold buffers must be out of.
	CacheBytes int
	// Team tells this team's data from every other team's.
	Team uint64
	// CheckEach gives every message its own buffers and pattern. Such a task is not timed.
	CheckEach bool
	// CPUs, unless nil, are the processors that any further threads may run on.
	CPUs []int
	// Socket returns a TCP connection to the other rank of a pair, which stays open. Both ranks call it,
	// and both fail if one does.
	Socket func() (descriptor int, err error)
}

func (t Task) kernel() *catalog.Kernel { return catalog.Of(t.Variant) }

func (t Task) place() catalog.Place {
	return catalog.Place{
		Variant: t.Variant,
		Rank:    t.Comm.Rank,
		Ranks:   t.Comm.Size,
		Bytes:   t.Bytes,
		Window:  t.Window,
		HostOf:  t.HostOf,
	}
}

// A layout says where a task's data lies in a rank's two buffers.
type layout struct {
	sent, received []pattern.Block
	// The buffers hold slots copies of those blocks, stride bytes apart.
	slots  int
	stride int64
	// window is the task's, unless that many messages would not each have a slot.
	window int
	// slotForEach says that every message of a batch has a slot of its own. Otherwise each repetition uses all slots.
	slotForEach bool
}

func layOut(task Task) layout {
	kernel, at := task.kernel(), task.place()
	l := layout{sent: kernel.Sends(at), received: kernel.Receives(at), window: task.Window}
	l.slotForEach = task.CheckEach || task.Cold
	if !task.CheckEach {
		l.slots, l.stride = kernel.Slots(at)
		return l
	}
	// Every rank must come to the same number of slots, so they are as wide as the widest rank's.
	l.stride = (kernel.Widest(at)/catalog.CacheLineBytes + 1) * catalog.CacheLineBytes
	l.slots = int(max(1, checkedPool/l.stride))
	l.window = min(task.Window, l.slots)
	return l
}

// bufferBytes is the size of a buffer that holds these blocks in each slot.
func (l layout) bufferBytes(blocks []pattern.Block) int64 {
	return int64(l.slots-1)*l.stride + pattern.TotalBytes(blocks)
}

// messages is how many messages a receiver gets from each of its senders in one repetition.
func (l layout) messages() int { return max(1, l.window) }

// capacity is the most repetitions, lead included, that one batch may have.
func (l layout) capacity() int {
	if l.slotForEach {
		return min(l.slots/l.messages(), maxBatch)
	}
	return maxBatch
}

// usage returns how many slots a batch of that many repetitions uses, and how many of its calls use each.
func (l layout) usage(repetitions int) (slots int, calls int64) {
	if l.slotForEach {
		return repetitions * l.messages(), 1
	}
	return l.slots, int64(repetitions)
}

// fill writes a slot's data into the send buffer, and poison into the receive buffer.
func (l layout) fill(send, receive buffer, slot int, data pattern.Data) {
	offset := int64(slot) * l.stride
	for _, block := range l.sent {
		send.write(offset, block.Bytes, func(bytes []byte) { data.Fill(bytes, block) })
		offset += block.Bytes
	}
	receive.write(int64(slot)*l.stride, pattern.TotalBytes(l.received), data.Poison)
}

// A Mismatch is wrong data in a receive buffer.
type Mismatch struct {
	// From is the sender's rank in the team, or pattern.Everyone.
	From int
	pattern.Damage
}

// check returns the first wrong data in a slot of the receive buffer, or nil.
func (l layout) check(receive buffer, slot int, data pattern.Data) *Mismatch {
	offset := int64(slot) * l.stride
	for _, block := range l.received {
		if damage := data.Check(receive.read(offset, block.Bytes), block); damage != nil {
			return &Mismatch{From: block.From, Damage: *damage}
		}
		offset += block.Bytes
	}
	return nil
}
