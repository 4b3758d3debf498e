package pattern

// Data lays out one slot of a rank's buffers before a batch, and checks it afterwards.
// A Payload is the Data of a kernel that copies or reduces its blocks.
type Data interface {
	// Fill writes a block that the rank sends.
	Fill(buffer []byte, block Block)
	// Poison prepares the whole receive buffer.
	Poison(buffer []byte)
	// Check returns nil if the buffer holds what must arrive as that block.
	Check(buffer []byte, block Block) *Damage
}

// withElements returns the payload with other elements.
func (p Payload) withElements(element func(block Block, i int) int64) Payload {
	p.element = element
	return p
}

// Prefix returns the data of a scan, in which a rank gets the reduction over itself and the ranks before it.
func (p Payload) Prefix(rank int) Data { return prefixData{p, rank} }

type prefixData struct {
	Payload
	rank int
}

// Check implements Data.
func (d prefixData) Check(buffer []byte, block Block) *Damage {
	prefix := func(block Block, i int) int64 {
		result := d.operand(0, block.Index, i)
		for rank := 1; rank <= d.rank; rank++ {
			result = d.Op.combine(result, d.operand(rank, block.Index, i))
		}
		return result
	}
	return d.withElements(prefix).Check(buffer, block)
}

// The ranges of an atomic update's numbers. A float holds every sum of a batch exactly, and no operand equals
// an initial value.
const (
	largestOperand = 4000
	largestInitial = 100000
)

// updateData is that of an atomic update. Each call changes the target's element again, and may fetch the old one.
type updateData struct {
	Payload
	isTarget bool
	calls    int64
	after    Update
}

// An Update returns the target's element after that many calls.
type Update func(initial, operand, calls int64) int64

// Updated returns the data of the origin or the target of so many atomic updates.
func (p Payload) Updated(after Update, isTarget bool, calls int64) Data {
	return updateData{Payload: p, isTarget: isTarget, calls: calls, after: after}
}

// Sum adds the operand in each call.
func Sum(initial, operand, calls int64) int64 { return initial + calls*operand }

// Swap compares with the initial value, so only the first call changes the element.
func Swap(initial, operand, calls int64) int64 {
	if calls == 0 {
		return initial
	}
	return operand
}

func (d updateData) operandAt(i int) int64 {
	return 1 + int64(mix(d.seed(0, 0)+uint64(i))%largestOperand)
}

func (d updateData) initialAt(i int) int64 {
	return largestInitial - int64(mix(d.seed(1, 0)+uint64(i))%(largestInitial-largestOperand))
}

// afterCalls is the target's data after that many calls.
func (d updateData) afterCalls(calls int64) Payload {
	return d.withElements(func(_ Block, i int) int64 { return d.after(d.initialAt(i), d.operandAt(i), calls) })
}

// Fill implements Data. The first block has the operands, and a second one has the values to compare with.
func (d updateData) Fill(buffer []byte, block Block) {
	if block.Index > 0 {
		d.afterCalls(0).Fill(buffer, block)
		return
	}
	d.withElements(func(_ Block, i int) int64 { return d.operandAt(i) }).Fill(buffer, block)
}

// Poison implements Data.
func (d updateData) Poison(buffer []byte) {
	if d.isTarget {
		d.afterCalls(0).Fill(buffer, Block{})
		return
	}
	d.Payload.Poison(buffer)
}

// Check implements Data. What the last call fetched is what the calls before it had left.
func (d updateData) Check(buffer []byte, block Block) *Damage {
	if d.isTarget {
		return d.afterCalls(d.calls).Check(buffer, block)
	}
	return d.afterCalls(d.calls-1).Check(buffer, block)
}
