package kernels

import (
	"commbench/kernels/catalog"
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
}

func (t Task) kernel() *catalog.Kernel { return catalog.Find(t.Kernel) }

func (t Task) place() catalog.Place {
	return catalog.Place{Variant: t.Variant, Rank: t.Comm.Rank, Ranks: t.Comm.Size, Bytes: t.Bytes, HostOf: t.HostOf}
}

// A layout says where a task's data lies in a rank's two buffers.
type layout struct {
	sent, received []catalog.Block
	// The buffers hold slots copies of those blocks, stride bytes apart.
	slots  int
	stride int64
	// window is the task's, unless that many messages would not each have a slot.
	window int
}

func layOut(task Task) layout {
	kernel, at := task.kernel(), task.place()
	l := layout{sent: kernel.Sends(at), received: kernel.Receives(at), window: task.Window}
	if !task.CheckEach {
		l.slots, l.stride = catalog.Slots(task.Variant, task.Bytes)
		return l
	}
	// Every rank must come to the same number of slots, so they are as wide as the root's, which are the widest.
	root := at
	root.Rank = at.Root
	widest := max(catalog.TotalBytes(kernel.Sends(root)), catalog.TotalBytes(kernel.Receives(root)))
	l.stride = (widest/catalog.CacheLineBytes + 1) * catalog.CacheLineBytes
	l.slots = int(max(1, checkedPool/l.stride))
	l.window = min(task.Window, l.slots)
	return l
}

// bufferBytes is the size of a buffer that holds these blocks in each slot.
func (l layout) bufferBytes(blocks []catalog.Block) int64 {
	return int64(l.slots-1)*l.stride + catalog.TotalBytes(blocks)
}

// messages is how many messages a receiver gets from each of its senders in one repetition.
func (l layout) messages() int { return max(1, l.window) }

// slotForEach reports whether every message of a batch has a slot of its own.
func (l layout) slotForEach() bool { return l.stride != 0 }

// capacity is the most repetitions, lead included, that one batch may have.
func (l layout) capacity() int {
	if l.slotForEach() {
		return min(l.slots/l.messages(), maxBatch)
	}
	return maxBatch
}

// usedSlots is how many slots a batch of that many repetitions uses.
func (l layout) usedSlots(repetitions int) int {
	if l.slotForEach() {
		return repetitions * l.messages()
	}
	return 1
}

// fill writes a slot's data into the send buffer, and poison into the receive buffer.
func (l layout) fill(send, receive buffer, slot int, payload catalog.Payload) {
	offset := int64(slot) * l.stride
	for _, block := range l.sent {
		send.write(offset, block.Bytes, func(data []byte) { payload.Fill(data, block) })
		offset += block.Bytes
	}
	receive.write(int64(slot)*l.stride, catalog.TotalBytes(l.received), payload.Poison)
}

// A Mismatch is wrong data in a receive buffer.
type Mismatch struct {
	// From is the sender's rank in the team, or catalog.Everyone.
	From int
	catalog.Damage
}

// check returns the first wrong data in a slot of the receive buffer, or nil.
func (l layout) check(receive buffer, slot int, payload catalog.Payload) *Mismatch {
	offset := int64(slot) * l.stride
	for _, block := range l.received {
		if damage := payload.Check(receive.read(offset, block.Bytes), block); damage != nil {
			return &Mismatch{From: block.From, Damage: *damage}
		}
		offset += block.Bytes
	}
	return nil
}
