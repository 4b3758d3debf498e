package sweep

import (
	"slices"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/resultstest"
)

// A simulation stands in for two hosts with two ranks each, whose messages take longer from 1 KiB on.
type simulation struct {
	run *results.Run
	// resent is how many packets each timed step resends.
	resent int64
	// corrupts makes the first step find wrong data.
	corrupts bool
	now      time.Duration

	// trips counts the times that the ranks were given timed steps.
	trips int
	// The steps so far, by kind.
	timed, checked, probes, turns, skips []plan.Step
}

func newSimulation(t *testing.T) *simulation {
	run := resultstest.RunOn(t, resultstest.StartWith(1<<30, 2, 2))
	run.End = nil
	return &simulation{run: run}
}

func (s *simulation) measure(t *testing.T, p Plan) {
	p.Elapsed = func() time.Duration { return s.now }
	launch := s.run.Last()
	for step := range p.Steps(s.run) {
		switch {
		case step.Skip != nil:
			s.skips = append(s.skips, step)
		case step.Turns != nil:
			s.turns = append(s.turns, step)
			level := &results.Alternation{Sizes: step.Turns.Sizes, TurnsNs: [][]float64{{1, 1, 1}}}
			launch.Alternations = append(launch.Alternations, level)
		case step.CheckEach:
			s.checked = append(s.checked, step)
			launch.LastChecked = step.Sampling.Cap
		case step.Purpose == results.PurposeIdleProbe:
			s.probes = append(s.probes, step)
		default:
			s.trips++
			for _, each := range step.InOrder() {
				s.record(t, each)
			}
		}
		if s.corrupts {
			launch.Faults = []*results.Fault{{Kind: results.FaultCorruption}}
		}
	}
}

func (s *simulation) record(t *testing.T, step plan.Step) {
	s.timed = append(s.timed, step)
	s.now += step.Sampling.Budget
	us := 10.0
	if step.Bytes >= 1<<10 {
		us = 30
	}
	point := resultstest.Point(step.Kernel, len(step.Teams[0]), step.Bytes, s.resent, 1, us)
	point.Team = step.Teams[0]
	point.AddStretches(results.NewStretch(point.Began, point.Ended, point.Times()))
	if err := s.run.Add(results.Record{Launch: 1, Measurement: point}); err != nil {
		t.Fatal(err)
	}
}

func TestAKernelThatALibraryLacksIsSkippedOnce(t *testing.T) {
	s := newSimulation(t)
	s.run.Last().Start.Hosts[1].Lacks = []string{"MPI_Alltoall"}
	p := planOf("alltoall", 8, 16, 32)
	p.Ranks = []int{2, 4, 8}
	p.Duration = time.Hour
	s.measure(t, p)

	if len(s.skips) != 1 || s.timed != nil || s.checked != nil {
		t.Fatalf("%d skips, %d timed steps and %d checks", len(s.skips), len(s.timed), len(s.checked))
	}
	want := results.Skip{Kernel: "alltoall", Bytes: -1, Reason: "the MPI library has no MPI_Alltoall"}
	want.Lacking = true
	if got := *s.skips[0].Skip; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestExactRepetitionsAreSharedAmongThePasses(t *testing.T) {
	for reps, want := range map[int64][]int64{2: {1, 1}, 20: {4, 4, 3, 3, 3, 3}} {
		s := newSimulation(t)
		p := planOf("allreduce", 8)
		p.Reps = reps
		s.measure(t, p)
		var got []int64
		for _, step := range s.timed {
			got = append(got, step.Sampling.Cap)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d repetitions: got %v, want %v", reps, got, want)
		}
	}
}

func TestOnlyRoundTripsAreSearchedForSteps(t *testing.T) {
	before := catalog.All
	t.Cleanup(func() { catalog.All = before })
	oneWay := *catalog.PingPong
	oneWay.Name = "one-way"
	oneWay.Repetition = catalog.Repetition{}
	catalog.All = append(slices.Clone(before), &oneWay)

	for kernel, wantSearches := range map[string]int{"pingpong": 6, "one-way": 0} {
		s := newSimulation(t)
		s.measure(t, planOf(kernel, 256, 512, 1024, 2048))
		// Each of the two pairs has four sizes, and a rise that is tried three times.
		if len(s.timed) != 2*4*passes || len(s.turns) != wantSearches {
			t.Errorf("%s: %d timed steps and %d alternations", kernel, len(s.timed), len(s.turns))
		}
	}
}

func TestOnlyBriefPointsThatLostNothingAreVisitedTogether(t *testing.T) {
	const sizes = 3
	for name, c := range map[string]struct {
		resent, reps int64
		trips        int
	}{
		"healthy":    {trips: sizes + passes - 1},
		"lossy":      {resent: 1, trips: sizes * passes},
		"exact reps": {reps: 1000, trips: sizes * passes},
	} {
		s := newSimulation(t)
		s.resent = c.resent
		p := planOf("alltoall", 8, 16, 32)
		p.Reps = c.reps
		s.measure(t, p)
		if len(s.timed) != sizes*passes || s.trips != c.trips {
			t.Errorf("%s: %d visits in %d trips, want %d trips", name, len(s.timed), s.trips, c.trips)
		}
	}
}

func TestCountersAreReadOnceForSharedMemoryAndAlwaysBetweenHosts(t *testing.T) {
	s := newSimulation(t)
	s.measure(t, planOf("pingpong", 8))
	counted := map[results.Locality]int{}
	for _, step := range s.timed {
		if !step.Uncounted {
			counted[s.run.Last().Start.Locality(step.Teams[0]...)]++
		}
	}
	if counted[results.IntraNode] != 1 || counted[results.InterNode] != passes {
		t.Error(counted)
	}
}

func TestTheIdleNetworkIsProbedOnlyAfterALoss(t *testing.T) {
	for resent, want := range map[int64]int{0: 0, 5: 1} {
		s := newSimulation(t)
		s.resent = resent
		s.measure(t, planOf("alltoall", 8))
		if len(s.probes) != want {
			t.Errorf("%d resent: %d probes, want %d", resent, len(s.probes), want)
		}
	}
}

func TestWrongDataEndsASweep(t *testing.T) {
	s := newSimulation(t)
	s.corrupts = true
	s.measure(t, planOf("alltoall", 8, 16))
	if len(s.timed) != 1 || s.checked != nil {
		t.Errorf("%d timed steps and %d checks", len(s.timed), len(s.checked))
	}
}

func TestASoakFillsItsTimeInShortSteps(t *testing.T) {
	s := newSimulation(t)
	p := planOf("alltoall", 8, 16)
	p.Duration = time.Hour
	s.measure(t, p)
	if s.now != time.Hour {
		t.Errorf("the soak took %s", s.now)
	}
	for _, step := range s.timed {
		if step.Sampling.Budget > longestSoakStep {
			t.Fatalf("a step takes %s", step.Sampling.Budget)
		}
	}
}
