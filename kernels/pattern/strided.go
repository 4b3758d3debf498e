package pattern

import "bytes"

// PieceBytes is the size of the pieces of a strided message: that of a double, or the most that divides the message.
func PieceBytes(messageBytes int64) int64 {
	piece := int64(wordBytes)
	for messageBytes%piece != 0 {
		piece /= 2
	}
	return piece
}

// Strided returns the data of messages of that size, in which a gap follows each piece.
func (p Payload) Strided(messageBytes int64) Data {
	return stridedData{p, int(PieceBytes(messageBytes))}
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
