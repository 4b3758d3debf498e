package rank

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"

	"commbench/mpibind"
)

// ErrDamaged says that a message of the run's own bookkeeping arrived wrong. It travels on the network
// that is being tested, so it carries a checksum. A rank that finds one wrong panics with this, up to Serve.
var ErrDamaged = errors.New("one of commbench's own messages arrived wrong")

// Bookkeeping is plain data that we wrote ourselves, so a failure to code it is a bug.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	must(err)
	return binary.BigEndian.AppendUint32(text, crc32.ChecksumIEEE(text))
}

func decode[T any](message []byte) (value T) {
	end := len(message) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(message[end:]) != crc32.ChecksumIEEE(message[:end]) {
		panic(ErrDamaged)
	}
	must(json.Unmarshal(message[:end], &value))
	return value
}

func broadcast[T any](comm mpibind.Comm, value T) T {
	return decode[T](comm.QuietBroadcast(encode(value)))
}

func gather[T any](comm mpibind.Comm, value T) (values []T) {
	for _, part := range comm.QuietGather(encode(value)) {
		values = append(values, decode[T](part))
	}
	return values
}

// sealed returns the words with a checksum after them.
func sealed(words ...int64) []int64 {
	const multiplier = 1000003
	sum := int64(1)
	for _, word := range words {
		sum = sum*multiplier + word
	}
	return append(words[:len(words):len(words)], sum)
}

// unsealed undoes sealed.
func unsealed(message []int64) []int64 {
	end := len(message) - 1
	if sealed(message[:end]...)[end] != message[end] {
		panic(ErrDamaged)
	}
	return message[:end]
}

// announce returns the first rank's words on every rank.
func announce(comm mpibind.Comm, words ...int64) []int64 {
	message := sealed(words...)
	comm.Broadcast(message)
	return unsealed(message)
}

func boolWord(on bool) int64 {
	if on {
		return 1
	}
	return 0
}
