package host

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// onNodes returns a topology with a core on each of these nodes, of a host whose sockets have two nodes each.
func onNodes(nodes ...int) Topology {
	topology := Topology{Distances: map[[2]int]int{}}
	for _, node := range nodes {
		topology.Cores = append(topology.Cores, Core{NUMA: node})
	}
	for from := range 8 {
		for to := range 8 {
			topology.Distances[[2]int{from, to}] = 32
		}
		topology.Distances[[2]int{from, from ^ 1}] = 12
		topology.Distances[[2]int{from, from}] = 10
	}
	return topology
}

func TestARankTakesTheNearestGPU(t *testing.T) {
	for name, c := range map[string]struct {
		rank     Topology
		gpuNodes []*int
		// want has the choice of the ranks 0, 1 and 2.
		want []int
	}{
		"on its node":            {onNodes(2), []*int{new(0), new(3), new(2)}, []int{2, 2, 2}},
		"on its socket":          {onNodes(2), []*int{new(1), new(3)}, []int{1, 1, 1}},
		"two on its node":        {onNodes(1), []*int{new(0), new(1), new(1)}, []int{1, 2, 2}},
		"not bound":              {onNodes(0, 2), []*int{new(0), new(2), new(2)}, []int{0, 1, 2}},
		"no node is known":       {onNodes(0), []*int{nil, nil, nil}, []int{0, 1, 2}},
		"one node is not known":  {onNodes(0), []*int{nil, new(3)}, []int{1, 1, 1}},
		"distances are unknown":  {Topology{Cores: []Core{{NUMA: 1}}}, []*int{new(0), new(1)}, []int{1, 1, 1}},
		"the cores are unknown":  {Topology{}, []*int{new(0), new(1), new(1)}, []int{0, 1, 2}},
		"only a far one is seen": {onNodes(0), []*int{new(3)}, []int{0, 0, 0}},
	} {
		var got []int
		for rank := range c.want {
			got = append(got, c.rank.NearestGPU(c.gpuNodes, rank))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRanksSpreadEvenlyOverTheGPUs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(1, 8).Draw(t, "nodes")
		gpusOfNode := rapid.IntRange(1, 8).Draw(t, "GPUs of a node")
		ranksOfGPU := rapid.IntRange(1, 3).Draw(t, "ranks of a GPU")
		areDealtOut := rapid.Bool().Draw(t, "ranks are dealt out in turn")
		var gpuNodes []*int
		for gpu := range nodes * gpusOfNode {
			gpuNodes = append(gpuNodes, new(gpu/gpusOfNode))
		}

		load := make([]int, len(gpuNodes))
		for rank := range len(gpuNodes) * ranksOfGPU {
			node := rank / (gpusOfNode * ranksOfGPU)
			if areDealtOut {
				node = rank % nodes
			}
			gpu := onNodes(node).NearestGPU(gpuNodes, rank)
			if *gpuNodes[gpu] != node {
				t.Fatalf("rank %d on node %d took a GPU on node %d", rank, node, *gpuNodes[gpu])
			}
			load[gpu]++
		}
		if slices.Max(load) != ranksOfGPU {
			t.Fatalf("the GPUs have %v ranks", load)
		}
	})
}

func TestTheNodeOfADevice(t *testing.T) {
	root := tree(t, map[string]string{
		"sys/bus/pci/devices/0000:3b:00.0/numa_node": "1",
		"sys/bus/pci/devices/0000:5e:00.0/numa_node": "-1",
	})
	if node := root.NodeOfDevice("0000:3b:00.0"); node == nil || *node != 1 {
		t.Errorf("got %v, want node 1", node)
	}
	for _, unknown := range []string{"0000:5e:00.0", "0000:af:00.0", ""} {
		if node := root.NodeOfDevice(unknown); node != nil {
			t.Errorf("%q is on node %d", unknown, *node)
		}
	}
}
