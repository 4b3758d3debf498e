package plan

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestRoundsMeetEveryPairOnce(t *testing.T) {
	for n := 2; n < 70; n++ {
		met := map[[2]int]bool{}
		for _, round := range Screen(n, 0) {
			busy := map[int]bool{}
			for _, pair := range Pairs(n, round) {
				if met[pair] || busy[pair[0]] || busy[pair[1]] || pair[0] >= pair[1] {
					t.Fatalf("%d hosts, round %d: %v", n, round, pair)
				}
				met[pair], busy[pair[0]], busy[pair[1]] = true, true, true
			}
		}
		if len(met) != n*(n-1)/2 || Rounds(n) > n {
			t.Fatalf("%d hosts: %d pairs in %d rounds", n, len(met), Rounds(n))
		}
	}
}

func TestScreenGivesEveryHostItsPartners(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, k := rapid.IntRange(2, 500).Draw(t, "hosts"), rapid.IntRange(1, 9).Draw(t, "partners")
		partners := make([]int, n)
		for _, round := range Screen(n, k) {
			for _, pair := range Pairs(n, round) {
				partners[pair[0]]++
				partners[pair[1]]++
			}
		}
		if slices.Min(partners) < min(k, n-1) || len(Screen(n, k)) > k+1 {
			t.Fatal(partners)
		}
	})
}

func TestSamplingEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		each, reps := time.Duration(rapid.Int64Range(100, 2e9).Draw(t, "each")), rapid.Int64Range(1, 5000).Draw(t, "reps")
		take := func(s Sampling) (taken int64) {
			for batch := int64(1); batch > 0; taken += batch {
				batch = s.Next(Progress{Taken: taken, Made: taken, Spent: time.Duration(taken) * each, Each: each})
			}
			return taken
		}
		adaptive := take(Sampling{Floor: Floor, Budget: 5 * time.Millisecond, Enough: Enough})
		if take(Exactly(reps)) != reps || adaptive < Floor || adaptive > Floor && time.Duration(adaptive-1)*each > (overrun+1)*5*time.Millisecond {
			t.Fatalf("%d exactly, %d adaptively", take(Exactly(reps)), adaptive)
		}
	})
}

func TestStallsDoNotTakeSamplingFarPastItsBudget(t *testing.T) {
	const quick, stall, budget = 20 * time.Microsecond, 200 * time.Millisecond, time.Second
	rapid.Check(t, func(t *rapid.T) {
		every, p := rapid.Int64Range(2, 2000).Draw(t, "every"), Progress{Each: quick}
		for batch := int64(1); batch > 0; p.Taken, p.Made = p.Taken+batch, p.Made+batch {
			batch = Sampling{Floor: Floor, Cap: LossTrips, Budget: budget}.Next(p)
			p.Spent = time.Duration(p.Taken+batch)*quick + time.Duration((p.Taken+batch)/every)*stall
		}
		if p.Spent > 2*budget {
			t.Fatal(p)
		}
	})
}

func TestTheTimeoutHoldsWhateverTheTeam(t *testing.T) {
	step := Step{Task: Task{Bytes: 1 << 20, Teams: [][]int{make([]int, 10000)}}}
	if patience := step.Patience(20 * time.Second); patience > 21*time.Second {
		t.Error(patience)
	}
	if step.Expected = time.Minute; step.Patience(20*time.Second) < 2*time.Minute {
		t.Error("a repetition that is known to be long is taken for a hang")
	}
}
