package catalog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// A Type is an element type of a collective.
type Type struct {
	Name, Constant string
	Size           int
	append         func([]byte, int64) []byte
}

// Types lists the element types. The first is for moving only; reductions take the rest.
var Types = []Type{
	{"byte", "MPI_BYTE", 1, nil},
	{"int32", "MPI_INT32_T", 4, func(b []byte, v int64) []byte { return order.AppendUint32(b, uint32(v)) }},
	{"int64", "MPI_INT64_T", 8, func(b []byte, v int64) []byte { return order.AppendUint64(b, uint64(v)) }},
	{"float", "MPI_FLOAT", 4, func(b []byte, v int64) []byte { return order.AppendUint32(b, math.Float32bits(float32(v))) }},
	{"double", "MPI_DOUBLE", 8, func(b []byte, v int64) []byte { return order.AppendUint64(b, math.Float64bits(float64(v))) }},
}

// An Op is a reduction.
type Op struct {
	Name, Constant string
	combine        func(a, b int64) int64
}

// Ops lists the reductions.
var Ops = []Op{
	{"sum", "MPI_SUM", func(a, b int64) int64 { return a + b }},
	{"min", "MPI_MIN", func(a, b int64) int64 { return min(a, b) }},
	{"max", "MPI_MAX", func(a, b int64) int64 { return max(a, b) }},
	{"prod", "MPI_PROD", func(a, b int64) int64 { return a * b }},
}

// FindType returns the type of that name, or bytes.
func FindType(name string) Type {
	return Types[max(0, slices.IndexFunc(Types, func(t Type) bool { return t.Name == name }))]
}

// FindOp returns the reduction of that name, or nil.
func FindOp(name string) *Op {
	if i := slices.IndexFunc(Ops, func(op Op) bool { return op.Name == name }); i >= 0 {
		return &Ops[i]
	}
	return nil
}

var order = binary.NativeEndian

// tileElements is the period of a pattern. It is prime, so data that slipped by pages or packets does not match.
const tileElements = 1021

// A Payload is the data of one batch, or of one message. It differs by Team, Epoch, rank, block and offset.
type Payload struct {
	Team, Epoch uint64
	Ranks       int
	Type        Type
	// Op is nil unless the data is to be reduced.
	Op *Op
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// seed is the start of a block's pattern.
func (p Payload) seed(block Block) uint64 {
	return mix(mix(mix(p.Team)+p.Epoch) ^ uint64(block.Rank)<<22 ^ uint64(block.Index))
}

// operand is an integer small enough that any order of reduction is exact, even in a float.
func (p Payload) operand(block Block, element int) int64 {
	noise := mix(p.seed(block) + uint64(element))
	if p.Op.Name == "prod" && element%p.Ranks != block.Rank {
		return 1 - int64(noise&2)
	}
	return 1 + int64(noise%uint64(max(2, 1<<24/p.Ranks-1)))
}

// mark is a bit set in every byte of this epoch's plain data, so that neither zeros nor the poison can pass for it.
func (p Payload) mark() byte { return 1 << (p.Epoch % 8) }

// tile returns one period of a block's data, or as much of it as size needs.
func (p Payload) tile(block Block, size int) []byte {
	tile := make([]byte, 0, min(size+8, 8*tileElements))
	seed, marks := p.seed(block), uint64(p.mark())*0x0101010101010101
	for element := 0; element < tileElements && len(tile) < size; element++ {
		switch {
		case p.Op == nil:
			tile = order.AppendUint64(tile, mix(seed+uint64(element))|marks)
		case block.Rank != Everyone:
			tile = p.Type.append(tile, p.operand(block, element))
		default:
			value := p.operand(Block{0, block.Index}, element)
			for rank := 1; rank < p.Ranks; rank++ {
				value = p.Op.combine(value, p.operand(Block{rank, block.Index}, element))
			}
			tile = p.Type.append(tile, value)
		}
	}
	return tile
}

func repeat(buffer, tile []byte) {
	for filled := copy(buffer, tile); filled < len(buffer); {
		filled += copy(buffer[filled:], buffer[:min(filled, 32*len(tile))])
	}
}

// Fill writes a block's data.
func (p Payload) Fill(buffer []byte, block Block) { repeat(buffer, p.tile(block, len(buffer))) }

// Poison fills a receive buffer with what no sender sends.
func (p Payload) Poison(buffer []byte) { repeat(buffer, bytes.Repeat([]byte{^p.mark()}, 256)) }

// A Damage is the first wrong byte of a block.
type Damage struct {
	Offset int
	// What describes the wrong data.
	What string
}

// Check returns nil if buffer holds the block's data.
func (p Payload) Check(buffer []byte, block Block) *Damage {
	tile := p.tile(block, len(buffer))
	for start := 0; start < len(buffer); start += len(tile) {
		got := buffer[start:min(start+len(tile), len(buffer))]
		if bytes.Equal(got, tile[:len(got)]) {
			continue
		}
		at := 0
		for got[at] == tile[at] {
			at++
		}
		return &Damage{start + at, fmt.Sprintf("%s (0x%02x in place of 0x%02x)", p.diagnose(got, at, block), got[at], tile[at])}
	}
	return nil
}

// diagnose says what the bytes of one tile look like, from the first wrong one on.
func (p Payload) diagnose(got []byte, at int, block Block) string {
	wrong := got[at:min(at+16, len(got))]
	earlier := p
	earlier.Epoch--
	switch {
	case bytes.Count(wrong, []byte{0}) == len(wrong):
		return "zeroed"
	case bytes.Count(wrong, []byte{^p.mark()}) == len(wrong):
		return "never written"
	case bytes.HasPrefix(earlier.tile(block, len(got))[at:], wrong):
		return "stale, from an earlier message"
	}
	return "altered"
}
