package graph

import "iter"

// A Table has a number for some of the edges between hosts, or between groups. The others read as zero.
// Its memory grows with the edges that were set, and is at most that of a plain matrix. A Go map would take five times
// as much for the 16 million edges of a full survey of 4,000 hosts, and would yield them in another order each time.
type Table[T float32 | int32] struct {
	rows []row[T]
}

// A row is a hash table with linear probing, until it is so large that it becomes an array of all its columns.
type row[T float32 | int32] struct {
	slots []slot[T]
	used  int
	dense []T
}

// A slot is free while its key is zero. The key is the column plus one.
type slot[T float32 | int32] struct {
	key   int32
	value T
}

const (
	fewestSlots = 8
	// A row becomes an array when it needs a slot for one in denseFrom of its columns. That is quicker, and takes
	// at most three times the memory.
	denseFrom = 6
)

// NewTable returns an empty table for that many hosts.
func NewTable[T float32 | int32](hosts int) Table[T] { return Table[T]{rows: make([]row[T], hosts)} }

// At returns an edge's number.
func (t Table[T]) At(e Edge) T {
	switch r := &t.rows[e.Src]; {
	case r.dense != nil:
		return r.dense[e.Dst]
	case r.slots != nil:
		return r.find(e.Dst).value
	}
	return 0
}

// Place returns where an edge's number is kept. That holds until the next call.
func (t Table[T]) Place(e Edge) *T {
	r := &t.rows[e.Src]
	if r.dense != nil {
		return &r.dense[e.Dst]
	}
	// Probing gets slow in a row that is over three quarters full.
	if 4*r.used >= 3*len(r.slots) {
		r.grow(len(t.rows))
	}
	return r.place(e.Dst)
}

// Row yields the destination and number of each edge from a host that is not zero, in an order that is repeatable.
func (t Table[T]) Row(src int) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		r := &t.rows[src]
		for dst, value := range r.dense {
			if value != 0 && !yield(dst, value) {
				return
			}
		}
		for _, s := range r.slots {
			if s.value != 0 && !yield(int(s.key-1), s.value) {
				return
			}
		}
	}
}

// find returns a column's slot, or the free slot that it would get. The number of slots is a power of two.
func (r *row[T]) find(column int) *slot[T] {
	// Fibonacci hashing spreads columns that are evenly spaced, as the partners in a round-robin are.
	const goldenRatio = 0x9e3779b9
	i := int(uint64(uint32(column)*goldenRatio) * uint64(len(r.slots)) >> 32)
	for r.slots[i].key != 0 && r.slots[i].key != int32(column+1) {
		i = (i + 1) & (len(r.slots) - 1)
	}
	return &r.slots[i]
}

func (r *row[T]) place(column int) *T {
	if r.dense != nil {
		return &r.dense[column]
	}
	s := r.find(column)
	if s.key == 0 {
		s.key = int32(column + 1)
		r.used++
	}
	return &s.value
}

func (r *row[T]) grow(columns int) {
	old := r.slots
	if slots := max(fewestSlots, 2*len(old)); denseFrom*slots < columns {
		*r = row[T]{slots: make([]slot[T], slots)}
	} else {
		*r = row[T]{dense: make([]T, columns)}
	}
	for _, s := range old {
		if s.key != 0 {
			*r.place(int(s.key - 1)) = s.value
		}
	}
}
