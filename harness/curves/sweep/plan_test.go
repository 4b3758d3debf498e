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

func planOf(kernel string, sizes ...int64) Plan {
	return Plan{Variants: []results.Variant{{Kernel: kernel}}, Sizes: sizes}
}

func TestLayouts(t *testing.T) {
	hosts := []string{"a", "b", "c"}
	for _, test := range []struct {
		kernel    string
		placement plan.Placement
		want      string
	}{
		{"pingpong", plan.Placement{}, "{[] [2]}"},
		{"pingpong", plan.Placement{Hosts: hosts}, "{[a b] [2 1]}"},
		{"pingpong", plan.Placement{Hosts: hosts, Ranks: []int{2}}, "{[a b] [1 1]}"},
		{"alltoall", plan.Placement{}, "{[] [16]}"},
		{"bandwidth", plan.Placement{}, "{[] [2]}"},
		{"bandwidth", plan.Placement{Hosts: hosts}, "{[a b c] [1 1 1]}"},
		{"alltoall", plan.Placement{Hosts: hosts, Ranks: []int{4}}, "{[a b c] [2 1 1]}"},
		{"alltoall", plan.Placement{Hosts: hosts, Ranks: []int{2, 4}, PPN: []int{1, 2}}, "{[a b c] [2 2 2]}"},
		{"alltoall", plan.Placement{Hosts: hosts, Ranks: []int{8}, PPN: []int{2}}, "need more than 3 hosts"},
	} {
		p := planOf(test.kernel)
		p.Placement = test.placement
		layout, err := p.Layout(64)
		if got := fmt.Sprintf("{%v %v} %v", layout.Hosts, layout.Slots, err); !strings.Contains(got, test.want) {
			t.Errorf("%s on %v: got %s, want %s", test.kernel, test.placement, got, test.want)
		}
	}
}

func TestASweepThatCouldMeasureNothingIsRefused(t *testing.T) {
	for want, variant := range map[string]results.Variant{
		"none of --sizes is a multiple": {Kernel: "reduce", Type: "double"},
		"the ranks are 0 to 3":          {Kernel: "reduce", Type: "float", Root: 4},
		"<nil>":                         {Kernel: "reduce", Type: "float", Root: 3},
	} {
		p := Plan{Variants: []results.Variant{variant}, Sizes: []int64{1, 4}}
		if got := fmt.Sprint(p.Check(plan.Even(nil, 4))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBuffersAreBudgetedByHost(t *testing.T) {
	// Each of a host's 2 ranks needs 2 x 4 x size, and half of its 64 MiB may be used.
	steps := planOf("alltoall", 2<<20, 2<<20+1, 1<<30).sweep(resultstest.StartWith(64<<20, 2, 2))
	if steps[0].Skip != nil {
		t.Errorf("a size that just fits was skipped: %v", steps[0].Skip)
	}
	for i, want := range map[int]string{1: "memory available on n0", 2: "2 GiB"} {
		if skip := steps[i].Skip; skip == nil || !strings.Contains(skip.Reason, want) {
			t.Errorf("got %v, want a skip with %q", skip, want)
		}
	}
}

func TestTeams(t *testing.T) {
	for _, test := range []struct {
		kernel    string
		placement plan.Placement
		want      string
		skips     int
	}{
		{kernel: "pingpong", want: "[[1 2] [0 1]]"},
		{kernel: "bandwidth", want: "[[0 1 2 3 4 5]]"},
		{kernel: "bcast", placement: plan.Placement{Ranks: []int{3, 5, 7}}, want: "[[0 1 3] [0 1 2 3 4]]", skips: 1},
		{kernel: "bcast", placement: plan.Placement{PPN: []int{1, 2, 4}}, want: "[[0 1 3] [1 2 3 4]]", skips: 1},
	} {
		p := planOf(test.kernel)
		p.Placement = test.placement
		teams, skips := p.teams(resultstest.StartWith(1<<30, 1, 2, 3))
		if fmt.Sprint(teams) != test.want || len(skips) != test.skips {
			t.Errorf("%+v: got %v and %d skips", test, teams, len(skips))
		}
	}
}

func TestStreamsBetweenHostsHaveNoPairWithinOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		slots := rapid.SliceOfN(rapid.IntRange(1, 6), 2, 5).Draw(t, "slots")
		start := resultstest.StartWith(1<<30, slots...)
		teams, skips := planOf("bandwidth").teams(start)
		team := teams[0]
		if len(team) == 0 || len(team)%2 == 1 {
			t.Fatalf("%v is not made of pairs", team)
		}
		if leftOut := len(team) < len(start.HostOf); leftOut != (skips != nil) {
			t.Fatalf("%v has the skips %v", team, skips)
		}
		pairs := len(team) / 2
		for i, sender := range team[:pairs] {
			if start.Locality(sender, team[pairs+i]) != results.InterNode {
				t.Fatalf("%v has a pair within a host", team)
			}
		}
	})
}

func TestOneHostGetsAPairAtEachDistance(t *testing.T) {
	for _, kernel := range []string{"pingpong", "put", "bandwidth"} {
		p := planOf(kernel)
		p.Distances = 3
		layout, _ := p.Layout(64)
		if layout.Ranks() != 4 || !layout.ByDistance || layout.BoundByUser().Ranks() != 2 {
			t.Errorf("%s: %+v", kernel, layout)
		}
		if teams, _ := p.teams(resultstest.TwoSockets()); fmt.Sprint(teams) != "[[0 1] [0 2] [0 3]]" {
			t.Errorf("%s: %v", kernel, teams)
		}
		p.Compared = true
		if layout, _ := p.Layout(64); layout.Ranks() != 2 {
			t.Errorf("%s in a comparison: %+v", kernel, layout)
		}
	}
}

func TestRanksThatAHostHasNoDistanceForStayIdle(t *testing.T) {
	start := resultstest.TwoSockets()
	for rank := range start.Seats {
		start.Seats[rank] = results.Seat{Core: new(rank), Cache: new(0), NUMA: new(0), Socket: new(0)}
	}
	if teams, _ := planOf("bandwidth").teams(start); fmt.Sprint(teams) != "[[0 1]]" {
		t.Error(teams)
	}
}
