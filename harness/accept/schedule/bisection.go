package schedule

import (
	"math/rand/v2"
	"slices"

	"commbench/harness/accept/graph"
)

// Bisections cuts some hosts in half in that many ways, and pairs each host of one half with one of the other.
//
// The hosts of a leaf stay together, so that every stream has to leave its switch. That is the worst kind of cut in a
// tree. The first two cuts keep the leaves in their order too, in which neighbours tend to share the next tier.
// Without leaves, all the cuts are drawn at random. The same hosts in the same order always give the same cuts.
func Bisections(hosts []int, leaves []graph.Group, count int) [][]graph.Edge {
	random := rand.New(rand.NewPCG(0, 0))
	blocks := blocksOf(hosts, leaves)
	var rounds [][]graph.Edge
	for cut := range count {
		if leaves == nil || cut > 1 {
			random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		}
		order := slices.Concat(blocks...)
		half := len(order) / 2
		var edges []graph.Edge
		for i, partner := range random.Perm(half) {
			edge := graph.Edge{Src: order[i], Dst: order[len(order)-half+partner]}
			if cut%2 == 1 {
				edge = edge.Reverse()
			}
			edges = append(edges, edge)
		}
		rounds = append(rounds, edges)
	}
	return rounds
}

// blocksOf returns the hosts of each leaf, and then each of the others by itself.
func blocksOf(hosts []int, leaves []graph.Group) [][]int {
	leafOf := map[int]int{}
	for leaf, group := range leaves {
		for _, host := range group.Hosts {
			leafOf[host] = leaf
		}
	}
	blocks := make([][]int, len(leaves))
	for _, host := range hosts {
		if leaf, isPlaced := leafOf[host]; isPlaced {
			blocks[leaf] = append(blocks[leaf], host)
		} else {
			blocks = append(blocks, []int{host})
		}
	}
	return blocks
}
