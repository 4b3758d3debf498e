package allpairs

import (
	"slices"
	"testing"

	"commbench/results"
	"commbench/results/resultstest"
)

func TestASoakSuspectsAHostThatWasSlowForAWhile(t *testing.T) {
	launch := &results.Launch{Start: resultstest.StartWith(1<<30, 1, 1, 1)}
	run := &results.Run{Launches: []*results.Launch{launch}}
	pass := func(us float32) {
		for _, ranks := range [][2]int32{{0, 1}, {0, 2}, {1, 2}} {
			round := &results.Measurement{Kernel: "bandwidth", Purpose: results.PurposeSurvey, Bytes: 1 << 20}
			round.Window = 1
			round.Pairs = &results.Pairs{Src: ranks[:1], Dst: ranks[1:], MedianUs: []float32{100}}
			if slices.Contains(ranks[:], 2) {
				round.MedianUs[0] = us
			}
			launch.Rounds = append(launch.Rounds, round)
		}
	}
	pass(100)
	pass(150)
	if slow := slowSpells(run); slow != nil {
		t.Error(slow)
	}
	pass(330)
	pass(100)
	if f := spellFinding(slowSpells(run)); !slices.Equal(f.Suspects, []string{launch.Start.Hosts[2].Name}) {
		t.Error(f)
	}
}
