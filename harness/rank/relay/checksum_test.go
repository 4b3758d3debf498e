package relay

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// isRefused reports whether reading a message found it damaged.
func isRefused(read func()) (refused bool) {
	defer func() { refused = recover() == any(ErrDamaged) }()
	read()
	return false
}

func TestAnyWrongBitInTheBookkeepingIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.Int64(), 1, 5).Draw(t, "words")
		message, text := Sealed(words...), encode(words)
		if !slices.Equal(Unsealed(message), words) || !slices.Equal(decode[[]int64](text), words) {
			t.Fatal("a right message was misread")
		}
		bit := rapid.IntRange(0, 1<<20).Draw(t, "bit")
		message[bit/64%len(message)] ^= 1 << (bit % 64)
		text[bit/8%len(text)] ^= 1 << (bit % 8)
		if !isRefused(func() { Unsealed(message) }) || !isRefused(func() { decode[[]int64](text) }) {
			t.Fatal("a wrong message passed")
		}
	})
}
