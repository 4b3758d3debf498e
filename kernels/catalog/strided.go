package catalog

import (
	"bytes"
	"slices"

	"commbench/results"
)

// layoutOption sends a derived datatype. A block then takes twice its size, since a gap follows each piece of it.
var layoutOption = func() Option {
	const help = "send contiguous data, or strided data with a gap of 8 bytes after every 8, or both in turn"
	option := ownList("layout", help, "contiguous", "strided")
	option.InSuite = option.others
	option.Shape = func(k *Kernel, variant results.Variant, value string) {
		k.Strided = true
		k.Needs = slices.Concat(k.Needs, datatypeFunctions)
		k.Sends = withGaps(k.Sends)
		k.Receives = withGaps(k.Receives)
		k.Data = func(p Payload, at Place, _ int64) Data { return stridedData{p, int(PieceBytes(at.Bytes))} }
		k.refuse(variant.Cold, "layout "+value, "cold")
	}
	return option
}()

var datatypeFunctions = []string{"MPI_Type_vector", "MPI_Type_create_resized", "MPI_Type_commit", "MPI_Type_free"}

// PieceBytes is the size of the pieces of a strided message: that of a double, or the most that divides the message.
func PieceBytes(messageBytes int64) int64 {
	piece := int64(wordBytes)
	for messageBytes%piece != 0 {
		piece /= 2
	}
	return piece
}

func withGaps(contiguous func(Place) []Block) func(Place) []Block {
	return func(at Place) []Block {
		blocks := contiguous(at)
		for i := range blocks {
			blocks[i].Bytes *= 2
		}
		return blocks
	}
}

// stridedData has a pattern in the sender's gaps too. None of that may arrive.
type stridedData struct {
	Payload
	pieceBytes int
}

// Check implements Data.
func (d stridedData) Check(buffer []byte, block Block) *Damage {
	untouched := make([]byte, d.pieceBytes)
	d.Poison(untouched)
	// whole is what the buffer would hold if the gaps had been sent too.
	whole := make([]byte, len(buffer))
	d.Fill(whole, block)
	for piece := 0; piece < len(buffer); piece += 2 * d.pieceBytes {
		gap := piece + d.pieceBytes
		if !bytes.Equal(buffer[gap:][:d.pieceBytes], untouched) {
			return &Damage{Offset: gap, What: "written, in a gap of the datatype"}
		}
		copy(whole[piece:gap], buffer[piece:gap])
	}
	return d.Payload.Check(whole, block)
}
