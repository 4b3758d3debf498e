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

// simulate runs a plan as if every step succeeded at once, and passes each step to visit.
func simulate(p Plan, start *results.Start, visit func(plan.Step)) {
	launch := &results.Launch{Start: start}
	for step := range p.Steps(&results.Run{Launches: []*results.Launch{launch}}) {
		pairs := &results.Pairs{Src: []int32{0}, MinUs: []float32{1}}
		launch.Rounds = append(launch.Rounds, &results.Measurement{Bytes: step.Bytes, Pairs: pairs})
		if step.CheckEach {
			launch.LastChecked = step.Sampling.Cap
		}
		visit(step)
	}
}

func drawStart(t *rapid.T) *results.Start {
	slots := rapid.SliceOfN(rapid.IntRange(1, 4), 2, 9).Draw(t, "slots")
	return resultstest.StartWith(1<<30, slots...)
}

func TestPairsNeverShareAHostsLink(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := drawStart(t)
		p := Plan{EveryRank: rapid.Bool().Draw(t, "every rank")}
		for pairs := range p.betweenHosts(start) {
			busy := map[int]bool{}
			for _, rank := range slices.Concat(pairs...) {
				if busy[start.HostOf[rank]] {
					t.Fatalf("a host has two pairs in %v", pairs)
				}
				busy[start.HostOf[rank]] = true
			}
		}
	})
}

func TestEveryRankStreamsToEveryOtherOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := drawStart(t)
		p := Plan{Sizes: []int64{1 << 20}, EveryRank: true, Serial: rapid.Bool().Draw(t, "serial")}
		var streams int
		directions := map[[2]int]bool{}
		simulate(p, start, func(step plan.Step) {
			if step.Purpose != results.PurposeSurvey {
				return
			}
			for _, pair := range step.Teams {
				streams++
				directions[[2]int(pair)] = true
			}
		})
		ranks := len(start.HostOf)
		if want := ranks * (ranks - 1); streams != want || len(directions) != want {
			t.Fatalf("%d streams in %d directions, want %d of each", streams, len(directions), want)
		}
	})
}

func TestHostsOfOneMachineShareItsCores(t *testing.T) {
	start := resultstest.StartWith(1<<30, 4, 4)
	for i := range start.Hosts {
		start.Hosts[i].Machine = "one"
		start.Hosts[i].Cores = 2
	}
	rounds := Plan{}.withinHosts(start)
	if len(rounds) != 12 || len(slices.Concat(rounds...)) != 12 {
		t.Errorf("want 12 rounds of one pair, got %v", rounds)
	}
}

func TestASizeThatDoesNotFitIsSkippedOnce(t *testing.T) {
	var skips, timed int
	simulate(Plan{Sizes: []int64{1 << 30, 8}}, resultstest.StartWith(1<<20, 1, 1, 1, 1), func(step plan.Step) {
		if step.Skip != nil {
			skips++
		}
		if step.Purpose == results.PurposeSurvey {
			timed++
		}
	})
	if skips != 1 || timed != 3 {
		t.Errorf("%d skips and %d timed rounds, want 1 and 3", skips, timed)
	}
}

func TestASoakOfAllPairsTakesFewStepsHoweverLong(t *testing.T) {
	const duration = 12 * time.Hour
	var now time.Duration
	var steps int
	soak := Plan{Sizes: []int64{8}, Soak: plan.Soak{Duration: duration, Elapsed: func() time.Duration { return now }}}
	simulate(soak, resultstest.StartWith(1<<30, 1, 1, 1, 1), func(step plan.Step) {
		if step.CheckEach {
			return
		}
		if step.Sampling.Budget > max(now, plan.Calibration(nil).Sampling.Budget) {
			t.Fatalf("stopping after %s would lose up to %s", now, step.Sampling.Budget)
		}
		now += step.Sampling.Budget
		steps++
	})
	// A pass is a calibration and three rounds.
	const mostPasses, stepsInPass = 30, 4
	if now != duration || steps > mostPasses*stepsInPass {
		t.Errorf("the soak took %s, in %d steps", now, steps)
	}
}
