// Package relay carries a run's bookkeeping between the ranks, with checksums. What concerns the whole launch goes
// along a tree, so that no rank has many others to talk to. Ranks sleep while they wait for it.
package relay

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"slices"

	"commbench/harness/plan"
	"commbench/mpibind"
)

const (
	// tag is used by no kernel. scripts/tamper.c knows it too.
	tag = 102
	// headerBytes come before each message, and hold its size.
	headerBytes = 8 + crc32.Size
)

// send sends each value to its rank.
func send[T any](world mpibind.Comm, values []T, to []int) {
	var headers, bodies [][]byte
	for _, value := range values {
		body := encode(value)
		headers = append(headers, withChecksum(binary.BigEndian.AppendUint64(nil, uint64(len(body)))))
		bodies = append(bodies, body)
	}
	world.QuietSend(slices.Concat(headers, bodies), slices.Concat(to, to), tag)
}

// receive returns a value from each of some ranks.
func receive[T any](world mpibind.Comm, from ...int) (values []T) {
	var sizes []int
	for _, header := range world.QuietReceive(slices.Repeat([]int{headerBytes}, len(from)), from, tag) {
		sizes = append(sizes, int(binary.BigEndian.Uint64(checked(header))))
	}
	for _, body := range world.QuietReceive(sizes, from, tag) {
		values = append(values, decode[T](body))
	}
	return values
}

func childrenOf(world mpibind.Comm) (ranks []int) {
	for _, child := range plan.BranchOf(world.Rank, world.Size).Children() {
		ranks = append(ranks, child.First)
	}
	return ranks
}

// Scatter returns each rank's own part of rank 0's value. part cuts a value down to what a branch needs of it.
func Scatter[T any](world mpibind.Comm, value T, part func(T, plan.Branch) T) T {
	if world.Rank != 0 {
		value = receive[T](world, plan.Parent(world.Rank))[0]
	}
	children := childrenOf(world)
	parts := make([]T, len(children))
	for i, child := range children {
		parts[i] = part(value, plan.BranchOf(child, world.Size))
	}
	send(world, parts, children)
	return part(value, plan.Branch{First: world.Rank, End: world.Rank + 1})
}

// Broadcast returns rank 0's value on every rank.
func Broadcast[T any](world mpibind.Comm, value T) T {
	return Scatter(world, value, func(whole T, _ plan.Branch) T { return whole })
}

// AwaitParent returns once the ranks between this one and rank 0 have called it. Until then this rank sends nothing.
func AwaitParent(world mpibind.Comm) {
	if world.Rank != 0 {
		world.QuietReceive([]int{0}, []int{plan.Parent(world.Rank)}, tag)
	}
	children := childrenOf(world)
	world.QuietSend(make([][]byte, len(children)), children, tag)
}

// Gather returns every rank's value on rank 0, in the order of the ranks, and nothing on the others.
func Gather[T any](world mpibind.Comm, value T) []T {
	if world.Rank == 0 {
		return append([]T{value}, slices.Concat(receive[[]T](world, childrenOf(world)...)...)...)
	}
	// The values of the ranks below are only passed on, so they stay as text.
	branch := []any{value}
	for _, text := range slices.Concat(receive[[]json.RawMessage](world, childrenOf(world)...)...) {
		branch = append(branch, text)
	}
	send(world, [][]any{branch}, []int{plan.Parent(world.Rank)})
	return nil
}
