package workload

import (
	"slices"
	"strings"
	"testing"

	"commbench/harness/allpairs"
	"commbench/harness/curves/sweep"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

var threeHosts = plan.Placement{Hosts: []string{"a", "b", "c"}}

// launchesOf lists the launches of a workload in which nothing goes wrong.
func launchesOf(work Workload) []plan.Launch {
	return slices.Collect(work.Routine.Times(1)(&results.Run{}))
}

func TestAKernelThatLeavesHostsOutSaysSo(t *testing.T) {
	for _, kernel := range catalog.All {
		if kernel.TimesLaunch() {
			continue
		}
		work, err := Sweep(kernel, kernel.Defaults(), sweep.Plan{Placement: threeHosts, Sizes: []int64{8}})
		if err != nil {
			t.Fatalf("%s: %v", kernel.Name, err)
		}
		leavesHostsOut := len(launchesOf(work)[0].Layout.Hosts) < len(threeHosts.Hosts)
		saysSo := strings.Contains(work.Notice, kernel.Name+" uses only two hosts, a and b")
		if leavesHostsOut != saysSo {
			t.Errorf("%s runs on %v, with the notice %q", kernel.Name, launchesOf(work)[0].Layout.Hosts, work.Notice)
		}
	}
}

func TestAllPairsContactsEveryPair(t *testing.T) {
	work, err := AllPairs(allpairs.Plan{}, threeHosts)
	if err != nil || !work.Contact.All || !slices.Equal(launchesOf(work)[0].Layout.Slots, []int{1, 1, 1}) {
		t.Errorf("got %+v and the error %v", work, err)
	}
}

func TestOnlyASweepTakesSeveralCountsOfRanks(t *testing.T) {
	swept := plan.Placement{Ranks: []int{2, 4}}
	if _, err := AllPairs(allpairs.Plan{}, swept); err == nil {
		t.Error("all-pairs took two counts of ranks")
	}
	if _, err := Application(swept); err == nil {
		t.Error("an application took two counts of ranks")
	}
}

func TestALauncherHasMadeTheLayout(t *testing.T) {
	tooFewHosts := plan.Placement{Ranks: []int{4}, PPN: []int{2}}
	if _, err := AllPairs(allpairs.Plan{}, tooFewHosts); err == nil {
		t.Error("four ranks at two a host were put on one host")
	}
	t.Setenv("PMI_RANK", "0")
	t.Setenv("PMI_SIZE", "4")
	if work, err := AllPairs(allpairs.Plan{}, tooFewHosts); err != nil || launchesOf(work)[0].Layout.Slots != nil {
		t.Errorf("under a launcher, got the layout %+v and the error %v", launchesOf(work)[0].Layout, err)
	}
}

func TestStartupLaunchesExactlyEachNumberOfRanks(t *testing.T) {
	placement := plan.Placement{Hosts: threeHosts.Hosts, Ranks: []int{2, 3, 6}, PPN: []int{2, 8}}
	work, err := Startup(catalog.Startup, placement)
	if err != nil {
		t.Fatal(err)
	}
	var slots [][]int
	for _, launch := range launchesOf(work) {
		slots = append(slots, launch.Layout.Slots)
	}
	if want := [][]int{{2}, {2, 1}, {2, 2, 2}, {3}, {6}}; !slices.EqualFunc(slots, want, slices.Equal) {
		t.Errorf("got %v, want %v", slots, want)
	}
}
