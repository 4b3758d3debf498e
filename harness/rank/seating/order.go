// Package seating puts ranks on cores. Each rank takes a seat before MPI starts, going by its number on its host and
// by the host's topology. Rank 0's usher then says for each step which ranks are bound to one core.
package seating

import (
	"cmp"
	"slices"

	"commbench/harness/host"
	"commbench/results"
)

// Order lists the cores in the order in which a host's ranks take them. The nodes that are nearest to the ports'
// nodes come first, and take turns, so that every rail has ranks beside it. The rest follow, the nearest first.
func Order(topology host.Topology, portNodes []int) []host.Core {
	near := nearestNodes(topology, portNodes)
	if near == nil {
		return topology.Cores
	}
	// turn counts the cores before a core on its own node.
	turn := map[int]int{}
	coresOn := map[int]int{}
	var first, rest []host.Core
	for _, core := range topology.Cores {
		turn[core.Number] = coresOn[core.NUMA]
		coresOn[core.NUMA]++
		if slices.Contains(near, core.NUMA) {
			first = append(first, core)
		} else {
			rest = append(rest, core)
		}
	}
	slices.SortFunc(first, func(a, b host.Core) int { return cmp.Or(turn[a.Number]-turn[b.Number], a.NUMA-b.NUMA) })
	remoteness := func(core host.Core) int { return topology.Distances[[2]int{near[0], core.NUMA}] }
	slices.SortStableFunc(rest, func(a, b host.Core) int { return remoteness(a) - remoteness(b) })
	return append(first, rest...)
}

// nearestNodes returns, for each port's node, that node or else the nearest one that has cores to use.
func nearestNodes(topology host.Topology, portNodes []int) (nodes []int) {
	for _, port := range portNodes {
		distance := func(core host.Core) int {
			if core.NUMA == port {
				return -1
			}
			return topology.Distances[[2]int{port, core.NUMA}]
		}
		nearest := slices.MinFunc(topology.Cores, func(a, b host.Core) int { return distance(a) - distance(b) })
		nodes = append(nodes, nearest.NUMA)
	}
	return nodes
}

// AtEachDistance returns one core, and then a core at each distance from it that there is, from near to far.
// It begins with the earliest core that has the most distances. staysOnNode keeps that on the first core's node.
func AtEachDistance(cores []host.Core, staysOnNode bool) (best []host.Core) {
	for _, first := range cores {
		if staysOnNode && first.NUMA != cores[0].NUMA {
			continue
		}
		if seats := around(first, cores); len(seats) > len(best) {
			best = seats
		}
		if len(best) > len(results.Distances) {
			break
		}
	}
	return best
}

// around returns a core, and another at each distance from it. Within a socket, it prefers another NUMA node to
// another cache of the same node, since that is the most that the socket can cost.
func around(first host.Core, cores []host.Core) []host.Core {
	chosen := map[results.Distance]host.Core{}
	from := seatWithin(first)
	for _, core := range cores {
		distance := from.DistanceTo(seatWithin(core))
		earlier, found := chosen[distance]
		if !found || earlier.NUMA == first.NUMA && core.NUMA != first.NUMA {
			chosen[distance] = core
		}
	}
	seats := []host.Core{first}
	for _, distance := range results.Distances {
		if core, found := chosen[distance]; found {
			seats = append(seats, core)
		}
	}
	return seats
}

// byDistance moves the cores of AtEachDistance to the front.
func byDistance(cores []host.Core, staysOnNode bool) []host.Core {
	front := AtEachDistance(cores, staysOnNode)
	isInFront := func(core host.Core) bool { return slices.ContainsFunc(front, isCore(core.Number)) }
	return append(front, slices.DeleteFunc(slices.Clone(cores), isInFront)...)
}

func isCore(number int) func(host.Core) bool {
	return func(core host.Core) bool { return core.Number == number }
}

// seatWithin returns what is known of a rank that may run on any of some cores.
func seatWithin(cores ...host.Core) results.Seat {
	common := func(part func(host.Core) int) *int {
		differs := func(core host.Core) bool { return part(core) != part(cores[0]) }
		if len(cores) == 0 || slices.ContainsFunc(cores, differs) {
			return nil
		}
		return new(part(cores[0]))
	}
	return results.Seat{
		Core:   common(func(core host.Core) int { return core.Number }),
		Cache:  common(func(core host.Core) int { return core.Cache }),
		NUMA:   common(func(core host.Core) int { return core.NUMA }),
		Socket: common(func(core host.Core) int { return core.Socket }),
	}
}
