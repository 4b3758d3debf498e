// Package pattern makes the data of messages, and checks what has arrived. It needs no cgo.
package pattern

// A Block is a piece of data that one rank sends and another receives.
type Block struct {
	// From is the rank that sends it, and Index is its position among that rank's blocks. They decide its data.
	From, Index int
	// To is the rank that receives it.
	To    int
	Bytes int64
}

// Everyone, as a Block's To, means all the ranks that the call delivers to.
// As its From, it means the reduction of that block over all ranks.
const Everyone = -1

// TotalBytes adds up the sizes of blocks.
func TotalBytes(blocks []Block) (total int64) {
	for _, block := range blocks {
		total += block.Bytes
	}
	return total
}
