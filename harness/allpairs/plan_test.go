package allpairs

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/resultstest"
)

func TestPairsNeverShareAHostsLink(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := resultstest.StartWith(1<<30, rapid.SliceOfN(rapid.IntRange(1, 4), 2, 9).Draw(t, "slots")...)
		for teams := range (Plan{EveryRank: rapid.Bool().Draw(t, "every")}).betweenHosts(s) {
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

func TestASoakOfAllPairsTakesFewStepsHoweverLong(t *testing.T) {
	launch, now, steps := &results.Launch{Start: resultstest.StartWith(1<<30, 1, 1, 1, 1)}, time.Duration(0), 0
	soak := Plan{Sizes: []int64{8}, Soak: plan.Soak{Duration: 12 * time.Hour, Elapsed: func() time.Duration { return now }}}
	for step := range soak.Steps(&results.Run{Launches: []*results.Launch{launch}}) {
		launch.Rounds = append(launch.Rounds, &results.Measurement{Bytes: step.Bytes, Pairs: &results.Pairs{Src: []int32{0}, MinUs: []float32{1}}})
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
