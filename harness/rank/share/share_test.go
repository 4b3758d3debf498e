package share

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/plan"
	"commbench/harness/rank/seating"
	"commbench/results"
	"commbench/results/resultstest"
)

func wholeOf(step *plan.Step, start *results.Start) *Share {
	return Of(step, start.HostOf, seating.NewUsher(start, make([]seating.Claim, len(start.HostOf)), false))
}

// ownShare passes a share down the tree to one rank.
func ownShare(whole *Share, rank int) *Share {
	ranks := len(whole.Roles)
	var down func(rank int) *Share
	down = func(rank int) *Share {
		if rank == 0 {
			return whole
		}
		return down(plan.Parent(rank)).For(plan.BranchOf(rank, ranks))
	}
	return down(rank).For(plan.Branch{First: rank, End: rank + 1})
}

// stepOf returns the step as a rank should hear it, if the first few teams run its own task.
func stepOf(rank int, teams [][]int, own int) *plan.Step {
	step := &plan.Step{Bytes: 8, Background: []plan.Task{{Bytes: 16}}}
	switch i := slices.IndexFunc(teams, func(team []int) bool { return slices.Contains(team, rank) }); {
	case i >= own:
		step.Background[0].Teams = teams[i : i+1]
	case i >= 0:
		step.Teams = teams[i : i+1]
	}
	return step
}

func TestARankHearsOfItsOwnTeamAlone(t *testing.T) {
	start := resultstest.StartWith(1<<30, slices.Repeat([]int{3}, 70)...)
	rapid.Check(t, func(t *rapid.T) {
		active := rapid.SliceOfNDistinct(rapid.IntRange(0, 209), 2, 210, rapid.ID).Draw(t, "active")
		teams := slices.Collect(slices.Chunk(active, rapid.IntRange(1, 9).Draw(t, "size")))
		own := rapid.IntRange(1, len(teams)).Draw(t, "teams of the step's own task")
		step := &plan.Step{Bytes: 8, Teams: teams[:own], Background: []plan.Task{{Bytes: 16, Teams: teams[own:]}}}
		whole := wholeOf(step, start)

		readers := map[int]int{}
		for rank, host := range start.HostOf {
			want := stepOf(rank, teams, own)
			mine := ownShare(whole, rank)
			if got := mine.OwnStep(); !reflect.DeepEqual(got, want) {
				t.Fatalf("rank %d got %+v, want %+v", rank, got, want)
			}
			if mine.Roles[0].ReadsCounters {
				readers[host]++
			}
		}
		for _, rank := range slices.Concat(step.Teams...) {
			if count := readers[start.HostOf[rank]]; count != 1 {
				t.Fatalf("%d ranks read the counters of rank %d's host", count, rank)
			}
		}
	})
}

func TestTheLargestStepGivesARankUnderAKilobyte(t *testing.T) {
	const hosts, ppn = 16384, 8
	start := resultstest.StartWith(1<<30, slices.Repeat([]int{ppn}, hosts)...)
	ranks := start.RanksByHost()
	step := &plan.Step{}
	for _, pair := range plan.Pairs(hosts, 1) {
		step.Teams = append(step.Teams, slices.Concat(ranks[pair[0]], ranks[pair[1]]))
	}
	text, err := json.Marshal(ownShare(wholeOf(step, start), hosts*ppn-1))
	if err != nil || len(text) > 1000 {
		t.Errorf("%d bytes, %v", len(text), err)
	}
}
