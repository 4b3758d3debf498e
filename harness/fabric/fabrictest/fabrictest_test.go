package fabrictest

import (
	"fmt"
	"testing"

	"commbench/harness/fabric"
)

func TestPathsLeadFromLeafToLeaf(t *testing.T) {
	tree := FatTree(t, Shape{Leaves: 3, Spines: 2, HostsPerLeaf: 4})
	const leaves = "[{leaf1 [n0000 n0001 n0002 n0003]} {leaf2 [n0004 n0005 n0006 n0007]} " +
		"{leaf3 [n0008 n0009 n0010 n0011]}]"
	if got := fmt.Sprint(tree.Leaves); got != leaves {
		t.Fatalf("the leaves are %s", got)
	}
	crossed := map[int]bool{}
	for src := range tree.Hosts {
		for dst := range tree.Hosts {
			at := tree.Leaves[src/4].Name
			for _, hop := range tree.Path(src, dst) {
				if from := fabric.Hop(hop).From(tree.Wiring); tree.Wiring.Switches[from.Switch] != at {
					t.Errorf("the path from %d to %d jumps from %s", src, dst, at)
				}
				at = tree.Wiring.Switches[fabric.Hop(hop).To(tree.Wiring).Switch]
				crossed[hop] = true
			}
			if at != tree.Leaves[dst/4].Name {
				t.Errorf("the path from %d to %d ends at %s", src, dst, at)
			}
		}
	}
	if len(crossed) != 24 {
		t.Errorf("the paths cross %d directions of the 12 cables", len(crossed))
	}
}
