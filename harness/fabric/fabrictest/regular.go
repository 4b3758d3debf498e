package fabrictest

import (
	"fmt"
	"strings"
	"testing"

	"commbench/harness/fabric"
)

// TwoTiers is a fat tree as the lab has it: each leaf has one cable to each spine, and its hosts take them in turn.
func TwoTiers(t testing.TB, leaves, spines, hostsPerLeaf int) *Tree {
	var list strings.Builder
	for leaf := range leaves {
		for spine := range spines {
			fmt.Fprintf(&list, "cable leaf%d:up%d spine%d:down%d\n", leaf, spine, spine, leaf)
		}
	}
	for host := range leaves * hostsPerLeaf {
		name, home, spine := hostName(host), host/hostsPerLeaf, host%hostsPerLeaf%spines
		fmt.Fprintf(&list, "hosts leaf%d %s\nroute spine%d:down%d %s\n", home, name, spine, home, name)
		for leaf := range leaves {
			if leaf != home {
				fmt.Fprintf(&list, "route leaf%d:up%d %s\n", leaf, spine, name)
			}
		}
	}
	return fromList(t, list.String())
}

// ThreeTiers has pods of that many leaves and spines, and each switch has that many ports down and up.
func ThreeTiers(t testing.TB, pods, width int) *Tree {
	var list strings.Builder
	for i := range pods * width * width {
		pod, a, b := i/width/width, i/width%width, i%width
		fmt.Fprintf(&list, "cable leaf%d.%d:up%d spine%d.%d:down%d\n", pod, a, b, pod, b, a)
		fmt.Fprintf(&list, "cable spine%d.%d:up%d core%d.%d:down%d\n", pod, a, b, a, b, pod)

		// Host i is in port b of leaf a, and is reached through spine b and that spine's core a.
		name := hostName(i)
		fmt.Fprintf(&list, "hosts leaf%d.%d %s\nroute core%d.%d:down%d %s\n", pod, a, name, b, a, pod, name)
		fmt.Fprintf(&list, "route spine%d.%d:down%d %s\n", pod, b, a, name)
		for other := range pods * width {
			if other != i/width {
				fmt.Fprintf(&list, "route leaf%d.%d:up%d %s\n", other/width, other%width, b, name)
			}
			if other%width == b && other/width != pod {
				fmt.Fprintf(&list, "route spine%d.%d:up%d %s\n", other/width, b, a, name)
			}
		}
	}
	return fromList(t, list.String())
}

// fromList returns the tree of a plain list of routes.
func fromList(t testing.TB, list string) *Tree {
	t.Helper()
	wiring, err := fabric.ReadRoutes(strings.NewReader(list), nil)
	if err != nil {
		t.Fatal(err)
	}
	return newTree(t, wiring)
}
