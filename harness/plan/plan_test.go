package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"commbench/results"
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

func start(memory int64, slots ...int) *results.Start {
	s := &results.Start{}
	for host, ranks := range slots {
		s.Hosts = append(s.Hosts, results.Host{Name: fmt.Sprint("n", host), Machine: fmt.Sprint(host), Cores: 8, Memory: memory})
		s.HostOf = append(s.HostOf, slices.Repeat([]int{host}, ranks)...)
	}
	return s
}

func TestPairsNeverShareAHostsLink(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := start(1<<30, rapid.SliceOfN(rapid.IntRange(1, 4), 2, 9).Draw(t, "slots")...)
		for teams := range (AllPairs{EveryRank: rapid.Bool().Draw(t, "every")}).betweenHosts(s) {
			busy := map[int]bool{}
			for _, rank := range slices.Concat(teams...) {
				if busy[s.HostOf[rank]] {
					t.Fatal(teams)
				}
				busy[s.HostOf[rank]] = true
			}
		}
	})
}

func TestLayouts(t *testing.T) {
	hosts := []string{"a", "b", "c"}
	for want, placement := range map[string]Placement{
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
	curves := Curves{Variants: []results.Variant{{Kernel: "alltoall"}}, Sizes: []int64{2 << 20, 2<<20 + 1, 1 << 30}}
	steps := curves.sweep(start(64<<20, 2, 2))
	if steps[0].Skip != nil || !strings.Contains(steps[1].Skip.Reason, "memory available on n0") || !strings.Contains(steps[2].Skip.Reason, "2 GiB") {
		t.Errorf("%+v", steps)
	}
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
		adaptive := take(Sampling{Floor: Floor, Budget: defaultBudget, Enough: enough})
		if take(Exactly(reps)) != reps || adaptive < Floor || adaptive > Floor && time.Duration(adaptive-1)*each > (overrun+1)*defaultBudget {
			t.Fatalf("%d exactly, %d adaptively", take(Exactly(reps)), adaptive)
		}
	})
}

func TestStallsDoNotTakeSamplingFarPastItsBudget(t *testing.T) {
	const quick, stall, budget = 20 * time.Microsecond, 200 * time.Millisecond, time.Second
	rapid.Check(t, func(t *rapid.T) {
		every, p := rapid.Int64Range(2, 2000).Draw(t, "every"), Progress{Each: quick}
		for batch := int64(1); batch > 0; p.Taken, p.Made = p.Taken+batch, p.Made+batch {
			batch = Sampling{Floor: Floor, Cap: lossTrips, Budget: budget}.Next(p)
			p.Spent = time.Duration(p.Taken+batch)*quick + time.Duration((p.Taken+batch)/every)*stall
		}
		if p.Spent > 2*budget {
			t.Fatal(p)
		}
	})
}

func TestTheTimeoutHoldsWhateverTheTeam(t *testing.T) {
	step := Step{Bytes: 1 << 20, Teams: [][]int{make([]int, 10000)}}
	if patience := step.Patience(20 * time.Second); patience > 21*time.Second {
		t.Error(patience)
	}
	if step.Expected = time.Minute; step.Patience(20*time.Second) < 2*time.Minute {
		t.Error("a repetition that is known to be long is taken for a hang")
	}
}

func TestStreamsBetweenHostsHaveNoPairWithinOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := start(1<<30, rapid.SliceOfN(rapid.IntRange(1, 6), 2, 5).Draw(t, "slots")...)
		teams, skips := Curves{Variants: []results.Variant{{Kernel: "bandwidth"}}}.teams(s)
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

func TestASoakOfAllPairsTakesFewStepsHoweverLong(t *testing.T) {
	launch, now, steps := &results.Launch{Start: start(1<<30, 1, 1, 1, 1)}, time.Duration(0), 0
	soak := AllPairs{Sizes: []int64{8}, Soak: Soak{12 * time.Hour, func() time.Duration { return now }}}
	for step := range soak.Steps(&results.Run{Launches: []*results.Launch{launch}}) {
		launch.Rounds = append(launch.Rounds, &results.Round{Bytes: step.Bytes, Src: []int32{0}, MinUs: []float32{1}})
		if step.CheckEach {
			launch.LastChecked = step.Sampling.Cap
			continue
		}
		if step.Sampling.Budget > max(now, 10*time.Millisecond) {
			t.Fatalf("stopping after %s would lose up to %s", now, step.Sampling.Budget)
		}
		now, steps = now+step.Sampling.Budget, steps+1
	}
	if now != 12*time.Hour || steps > 30*(1+3) {
		t.Error(now, steps)
	}
}
