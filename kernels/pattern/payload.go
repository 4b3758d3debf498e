package pattern

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync"
)

const (
	// tileElements is the period of a pattern. It is prime, so data that slipped by pages or packets does not match.
	tileElements = 1021
	// wordBytes is the size of an element of a pattern that is only moved, and the most that any element has.
	wordBytes = 8
	// exactInFloat is the integer up to which a float holds every integer.
	exactInFloat = 1 << 24
	// indexBits is the room that a block's index has in its seed, below its rank.
	indexBits = 22
	// A buffer is filled by copies of up to tilesInCopy tiles, whose source stays in the cache.
	tilesInCopy = 32
	// poisonTileBytes is the size of the tile that poison is copied from.
	poisonTileBytes = 1 << 10
	// marks is how many different marks there are, one for each bit of a byte.
	marks = 8
	// diagnosedBytes is how much wrong data is looked at to say what it is.
	diagnosedBytes = 16
)

// A Payload is the data of one batch, or of one message. It differs by Team, Epoch, rank, block and offset.
type Payload struct {
	Team, Epoch uint64
	Ranks       int
	Type        Type
	// Op is nil unless the data is to be reduced.
	Op *Op
	// element, if set, gives a block's elements in place of the pattern.
	element func(block Block, i int) int64
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// seed is the start of the pattern of one rank's block.
func (p Payload) seed(rank, index int) uint64 {
	ofBatch := mix(mix(p.Team) + p.Epoch)
	ofBlock := uint64(rank)<<indexBits ^ uint64(index)
	return mix(ofBatch ^ ofBlock)
}

// operand is an integer small enough that any order of reduction is exact, even in a float.
func (p Payload) operand(rank, index, element int) int64 {
	return p.operandFrom(p.seed(rank, index), rank, element)
}

func (p *Payload) operandFrom(seed uint64, rank, element int) int64 {
	random := mix(seed + uint64(element))
	// In a product, one rank has the element's large factor, and the others have 1 or -1.
	if p.Op.multiplies && element%p.Ranks != rank {
		return 1 - int64(random&2)
	}
	largest := max(2, exactInFloat/uint32(p.Ranks)-1)
	scaled, _ := bits.Mul64(random, uint64(largest))
	return 1 + int64(scaled)
}

// values sets the first elements of a block that is reduced, or of the reduction's result.
func (p Payload) values(block Block, values []int64) {
	first, end := block.From, block.From+1
	if block.From == Everyone {
		first, end = 0, p.Ranks
	}
	for rank := first; rank < end; rank++ {
		seed := p.seed(rank, block.Index)
		for element := range values {
			operand := p.operandFrom(seed, rank, element)
			if rank > first {
				operand = p.Op.combine(values[element], operand)
			}
			values[element] = operand
		}
	}
}

// mark is a bit that is set in every byte of this epoch's plain data, so that zeros cannot pass for it.
func (p Payload) mark() byte { return 1 << (p.Epoch % marks) }

// poison is a byte without the mark.
func (p Payload) poison() byte { return ^p.mark() }

// A scratch is room to make a tile in. Thousands of messages are checked in a few milliseconds, so it is used again.
type scratch struct {
	bytes  [wordBytes * tileElements]byte
	values [tileElements]int64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// tile returns one period of a block's data, or as much of it as size needs. It lies in the scratch.
func (p Payload) tile(room *scratch, block Block, size int) []byte {
	if p.element == nil && p.Op == nil {
		return p.plainTile(room, block, size)
	}
	values := room.values[:min(tileElements, (size+p.Type.Size-1)/p.Type.Size)]
	if p.element == nil {
		p.values(block, values)
	} else {
		for i := range values {
			values[i] = p.element(block, i)
		}
	}
	tile := room.bytes[:0]
	for _, value := range values {
		tile = p.Type.encode(tile, value)
	}
	return tile
}

// plainTile is the tile of data that is only moved.
func (p Payload) plainTile(room *scratch, block Block, size int) []byte {
	const inEveryByte = 0x0101010101010101
	seed := p.seed(block.From, block.Index)
	marked := uint64(p.mark()) * inEveryByte
	words := min(tileElements, (size+wordBytes-1)/wordBytes)
	for i := range words {
		binary.NativeEndian.PutUint64(room.bytes[i*wordBytes:], mix(seed+uint64(i))|marked)
	}
	return room.bytes[:words*wordBytes]
}

// repeatTile fills a buffer with copies of a tile.
func repeatTile(buffer, tile []byte) {
	filled := copy(buffer, tile)
	for filled < len(buffer) {
		source := buffer[:min(filled, tilesInCopy*len(tile))]
		filled += copy(buffer[filled:], source)
	}
}

// Fill writes a block's data.
func (p Payload) Fill(buffer []byte, block Block) {
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	repeatTile(buffer, p.tile(room, block, len(buffer)))
}

// Poison fills a receive buffer with what no sender sends.
func (p Payload) Poison(buffer []byte) { repeatTile(buffer, poisonTiles()[p.Epoch%marks]) }

// poisonTiles has a tile for each mark.
var poisonTiles = sync.OnceValue(func() (tiles [marks][]byte) {
	for epoch := range uint64(marks) {
		tiles[epoch] = bytes.Repeat([]byte{Payload{Epoch: epoch}.poison()}, poisonTileBytes)
	}
	return tiles
})

// A Damage is the first wrong byte of a block.
type Damage struct {
	Offset int
	// What describes the wrong data.
	What string
}

// Check returns nil if buffer holds the block's data.
func (p Payload) Check(buffer []byte, block Block) *Damage {
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	tile := p.tile(room, block, len(buffer))
	for start := 0; start < len(buffer); start += len(tile) {
		got := buffer[start:min(start+len(tile), len(buffer))]
		if bytes.Equal(got, tile[:len(got)]) {
			continue
		}
		at := 0
		for got[at] == tile[at] {
			at++
		}
		what := fmt.Sprintf("%s (0x%02x in place of 0x%02x)", p.diagnose(got, at, block), got[at], tile[at])
		return &Damage{Offset: start + at, What: what}
	}
	return nil
}

// diagnose says what the bytes of one tile look like, from the first wrong one on.
func (p Payload) diagnose(got []byte, at int, block Block) string {
	wrong := got[at:min(at+diagnosedBytes, len(got))]
	earlier := p
	earlier.Epoch--
	switch {
	case bytes.Count(wrong, []byte{0}) == len(wrong):
		return "zeroed"
	case bytes.Count(wrong, []byte{p.poison()}) == len(wrong):
		return "never written"
	case bytes.HasPrefix(earlier.tile(new(scratch), block, len(got))[at:], wrong):
		return "stale, from an earlier message"
	}
	return "altered"
}
