package host

import (
	"math"
	"slices"
)

// NodeOfDevice returns the NUMA node of the device at a PCI address, or nil where that is not known.
func (r Root) NodeOfDevice(busID string) *int { return nodeOf(r.path("sys/bus/pci/devices", busID)) }

// NearestGPU returns the index of the GPU for a rank that may run on the topology's cores. gpuNodes has each GPU's
// NUMA node, or nil. Ranks that are equally near to several GPUs spread over them, by their numbers on the host.
func (t Topology) NearestGPU(gpuNodes []*int, localRank int) int {
	var distances []int
	nodes := map[int]bool{}
	for _, node := range gpuNodes {
		distances = append(distances, t.distanceTo(node))
		if node != nil {
			nodes[*node] = true
		}
	}
	least := slices.Min(distances)
	var nearest []int
	for gpu, distance := range distances {
		if distance == least {
			nearest = append(nearest, gpu)
		}
	}
	return nearest[turn(localRank, len(nearest), max(1, len(nodes)))]
}

// distanceTo is the shortest way from any of the cores to a node.
func (t Topology) distanceTo(node *int) int {
	shortest := math.MaxInt
	if node == nil {
		return shortest
	}
	for _, core := range t.Cores {
		if core.NUMA == *node {
			return -1
		}
		if distance, known := t.Distances[[2]int{core.NUMA, *node}]; known {
			shortest = min(shortest, distance)
		}
	}
	return shortest
}

// turn says which of its nearest GPUs a rank takes. The ranks cannot ask each other, since MPI has not started.
//
// Some launchers fill one node after the other, and some deal the ranks out in turn. In the second case a node has,
// say, only the even ranks, and the plain remainder would leave every other GPU idle. So the remainder moves on by one
// whenever the GPUs and the nodes have both come round. That is even in both cases.
func turn(localRank, gpus, nodes int) int {
	period := gpus
	for period%nodes != 0 {
		period += gpus
	}
	return (localRank + localRank/period) % gpus
}
