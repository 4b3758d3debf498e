package workload

import (
	"slices"
	"strings"
	"testing"

	"commbench/harness/allpairs"
	"commbench/harness/curves/sweep"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
)

var threeHosts = plan.Placement{Hosts: []string{"a", "b", "c"}}

func TestAKernelThatLeavesHostsOutSaysSo(t *testing.T) {
	for _, kernel := range catalog.All {
		work, err := Sweep(kernel, kernel.Defaults(), sweep.Plan{Placement: threeHosts, Sizes: []int64{8}})
		if err != nil {
			t.Fatalf("%s: %v", kernel.Name, err)
		}
		leavesHostsOut := len(work.Layout.Hosts) < len(threeHosts.Hosts)
		saysSo := strings.Contains(work.Notice, kernel.Name+" uses only two hosts, a and b")
		if leavesHostsOut != saysSo {
			t.Errorf("%s runs on %v, with the notice %q", kernel.Name, work.Layout.Hosts, work.Notice)
		}
	}
}

func TestAllPairsContactsEveryPair(t *testing.T) {
	work, err := AllPairs(allpairs.Plan{}, threeHosts)
	if err != nil || !work.Contact.All || !slices.Equal(work.Layout.Slots, []int{1, 1, 1}) {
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
	if work, err := AllPairs(allpairs.Plan{}, tooFewHosts); err != nil || work.Layout.Slots != nil {
		t.Errorf("under a launcher, got the layout %+v and the error %v", work.Layout, err)
	}
}
