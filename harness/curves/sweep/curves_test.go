package sweep

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/resultstest"
)

func TestLayouts(t *testing.T) {
	hosts := []string{"a", "b", "c"}
	for want, placement := range map[string]plan.Placement{
		"{[] [2]}": {}, "{[a b c] [1 1 1]}": {Hosts: hosts}, "{[a b c] [2 1 1]}": {Hosts: hosts, Ranks: []int{4}}, "{[a b] [1 1]}": {Hosts: hosts, Ranks: []int{2}},
		"{[a b c] [2 2 2]}": {Hosts: hosts, Ranks: []int{2, 4}, PPN: []int{1, 2}}, "need more than 3 hosts": {Hosts: hosts, Ranks: []int{8}, PPN: []int{2}},
	} {
		if layout, err := placement.Layout(2); !strings.Contains(fmt.Sprint(layout, err), want) {
			t.Errorf("got %v, %v; want %s", layout, err, want)
		}
	}
}

func TestBuffersAreBudgetedByHost(t *testing.T) {
	// Each of a host's 2 ranks needs 2 x 4 x size, and half of its 64 MiB may be used.
	curves := Plan{Variants: []results.Variant{{Kernel: "alltoall"}}, Sizes: []int64{2 << 20, 2<<20 + 1, 1 << 30}}
	steps := curves.sweep(resultstest.StartWith(64<<20, 2, 2))
	if steps[0].Skip != nil || !strings.Contains(steps[1].Skip.Reason, "memory available on n0") || !strings.Contains(steps[2].Skip.Reason, "2 GiB") {
		t.Errorf("%+v", steps)
	}
}

func TestStreamsBetweenHostsHaveNoPairWithinOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := resultstest.StartWith(1<<30, rapid.SliceOfN(rapid.IntRange(1, 6), 2, 5).Draw(t, "slots")...)
		teams, skips := Plan{Variants: []results.Variant{{Kernel: "bandwidth"}}}.teams(s)
		team := teams[0]
		if len(team) == 0 || len(team)%2 == 1 || (skips == nil) != (len(team) == len(s.HostOf)) {
			t.Fatal(team)
		}
		for i, sender := range team[:len(team)/2] {
			if s.Locality(sender, team[i+len(team)/2]) != results.InterNode {
				t.Fatal(team)
			}
		}
	})
}
