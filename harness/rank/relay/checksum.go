package relay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"

	"commbench/mpibind"
)

// ErrDamaged says that a message of the run's own bookkeeping arrived wrong. It travels on the network
// that is being tested, so it carries a checksum. A rank that finds one wrong panics with this, up to rank.Serve.
var ErrDamaged = errors.New("one of commbench's own messages arrived wrong")

// Bookkeeping is plain data that we wrote ourselves, so a failure to code it is a bug.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func withChecksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// checked undoes withChecksum.
func checked(message []byte) []byte {
	end := len(message) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(message[end:]) != crc32.ChecksumIEEE(message[:end]) {
		panic(ErrDamaged)
	}
	return message[:end]
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	must(err)
	return withChecksum(text)
}

func decode[T any](message []byte) (value T) {
	must(json.Unmarshal(checked(message), &value))
	return value
}

// Sealed returns the words with a checksum after them.
func Sealed(words ...int64) []int64 {
	const multiplier = 1000003
	sum := int64(1)
	for _, word := range words {
		sum = sum*multiplier + word
	}
	return append(words[:len(words):len(words)], sum)
}

// Unsealed undoes Sealed.
func Unsealed(message []int64) []int64 {
	end := len(message) - 1
	if Sealed(message[:end]...)[end] != message[end] {
		panic(ErrDamaged)
	}
	return message[:end]
}

// Announce returns the first rank's words on every rank.
func Announce(comm mpibind.Comm, words ...int64) []int64 {
	message := Sealed(words...)
	comm.Broadcast(message)
	return Unsealed(message)
}
