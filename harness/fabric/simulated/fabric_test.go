package simulated_test

import (
	"iter"
	"reflect"
	"slices"
	"testing"

	"commbench/harness/fabric/simulated"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// launch takes one step on the fabric, with that many ranks on each host.
func launch(t *testing.T, f *simulated.Fabric, ranksPerHost int, step plan.Step) *results.Launch {
	t.Helper()
	only := plan.Launch{Layout: plan.Even(f.Names(), ranksPerHost), Steps: slices.Values([]plan.Step{step})}
	once := func(*results.Run) iter.Seq[plan.Launch] { return slices.Values([]plan.Launch{only}) }
	run, err := f.Run(t.Context(), results.Header{Kind: results.KindAllPairs}, once)
	if err != nil {
		t.Fatal(err)
	}
	return run.Last()
}

func stream(team ...int) plan.Step {
	return plan.StreamRound([][]int{team}, results.PurposeSurvey, 1<<20, 8, plan.Exactly(3))
}

func pingPong(a, b int) plan.Step {
	return plan.PingPongRound([][]int{{a, b}}, results.PurposeSurvey, plan.Exactly(1000))
}

func TestTheNarrowestPartLimitsAStream(t *testing.T) {
	// Each host has two ranks, so host 1 has ranks 2 and 3.
	for want, step := range map[float64]plan.Step{
		6000:  stream(0, 2),                     // one stream
		11000: stream(0, 1, 2, 3),               // a link
		5500:  stream(6, 7, 0, 1),               // a slow host
		16500: stream(0, 1, 2, 3, 8, 9, 10, 11), // a slow uplink
	} {
		f := &simulated.Fabric{
			Hosts:          8,
			HostsPerSwitch: 4,
			StreamMBPerS:   6000,
			Sends:          map[int]float64{3: 0.5},
			Uplinks:        map[int]float64{1: 0.75},
		}
		round := launch(t, f, 2, step).Rounds[0]
		if got := round.MBPerS(0, round.MedianUs[0]); got > want || got < 0.97*want {
			t.Errorf("%v: got %.0f MB/s, want up to 3%% under %.0f", step.Teams, got, want)
		}
	}
}

func TestLatencyDependsOnDistance(t *testing.T) {
	for partner, want := range map[int]float64{1: simulated.NearUs, 2: simulated.FarUs} {
		round := launch(t, &simulated.Fabric{Hosts: 4, HostsPerSwitch: 2}, 1, pingPong(0, partner)).Rounds[0]
		if got := catalog.PairUs(round, 0); got < want || got > 1.03*want {
			t.Errorf("got %g us, want up to 3%% over %g", got, want)
		}
	}
}

func TestEachLostPacketStallsAndIsCountedOnItsHost(t *testing.T) {
	round := launch(t, &simulated.Fabric{Hosts: 3, Loss: map[int]float64{2: 0.1}}, 2, pingPong(2, 4)).Rounds[0]
	if resent := round.Hosts[1].Resent(); resent < 70 || resent > 130 || resent != round.Stalled[0].Count {
		t.Errorf("%d were resent, and %d stalled", resent, round.Stalled[0].Count)
	}
}

func TestACutFailsEveryPairOfItsRanks(t *testing.T) {
	contact := launch(t, &simulated.Fabric{Hosts: 3, Cuts: [][2]int{{2, 0}}}, 2, pingPong(0, 2)).Contact
	want := []results.ContactFailure{{A: 0, B: 4}, {A: 0, B: 5}, {A: 1, B: 4}, {A: 1, B: 5}}
	if !slices.Equal(contact.Failures, want) {
		t.Errorf("got %v, want %v", contact.Failures, want)
	}
}

func TestTheSeedDecidesTheNoise(t *testing.T) {
	with := func(seed uint64) *results.Measurement {
		return launch(t, &simulated.Fabric{Hosts: 2, Seed: seed}, 1, stream(0, 1)).Rounds[0]
	}
	if !reflect.DeepEqual(with(1), with(1)) || reflect.DeepEqual(with(1), with(2)) {
		t.Error("the records do not follow the seed")
	}
}

func TestStreamsShareTheirCablesFairly(t *testing.T) {
	// Host 0 is slow and leaves the rest of cable 1 to host 1. Hosts 2 and 3 halve cable 2, which is itself slow.
	f := &simulated.Fabric{
		Hosts:      10,
		Path:       func(src, _ int) []int { return [][]int{{1}, {1}, {2}, {2, 3}, nil}[src] },
		Sends:      map[int]float64{0: 0.25},
		CableSpeed: map[int]float64{2: 0.5},
	}
	step := stream()
	step.Teams = [][]int{{0, 5}, {1, 6}, {2, 7}, {3, 8}, {4, 9}}
	round := launch(t, f, 1, step).Rounds[0]
	for team, want := range []float64{0.25, 0.75, 0.25, 0.25, 1} {
		if got := round.MBPerS(team, round.MedianUs[team]) / f.LinkMBPerS(); got > want || got < 0.97*want {
			t.Errorf("team %d got %.3f of a link, want up to 3%% under %g", team, got, want)
		}
	}
}

func TestTheSenderCountsWhatACableLoses(t *testing.T) {
	f := &simulated.Fabric{
		Hosts:     2,
		HostNames: []string{"node01", "node02"},
		Path:      func(src, _ int) []int { return []int{src} },
		CableLoss: map[int]float64{1: 0.1},
	}
	round := launch(t, f, 1, pingPong(0, 1)).Rounds[0]
	if round.Hosts[0].Resent() != 0 || round.Hosts[1].Resent() != round.Stalled[0].Count || len(round.Stalled) == 0 {
		t.Errorf("the counters are %v, and %d stalled", round.Hosts, round.Stalled[0].Count)
	}
}
