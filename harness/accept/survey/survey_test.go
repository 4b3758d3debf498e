package survey

import (
	"math"
	"testing"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/surveytest"
	"commbench/results"
)

var (
	forth = graph.Edge{Src: 0, Dst: 1}
	back  = forth.Reverse()
	at    = surveytest.Everywhere
)

func TestAnEdgeKeepsItsBestScore(t *testing.T) {
	run := surveytest.New(3)
	run.Survey(at(100), at(4))
	s := Read(run.Run)
	run.Stream(results.PurposeRetest, at(125), forth)
	run.Stream(results.PurposeCalibrate, at(500), forth)
	disturbed := run.Stream(results.PurposeRetest, at(50), forth)
	disturbed.Starved[0] = 0.5
	disturbed.MaxUs[0] *= 2
	s.Update(run.Run)
	s.Update(run.Run)
	if got, want := s.Bandwidths.At(forth), (Cell{Score: 125, Beside: 100, Alone: 2, Undisturbed: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if s.MBPerS(back) != 100 || s.LatencyUs(back) != 4 || s.Trips(back) != surveytest.Trips || !s.Covered(back) {
		t.Error(s.MBPerS(back), s.LatencyUs(back), s.Trips(back))
	}
}

func TestTheStreamsOfAHostAddUp(t *testing.T) {
	run := surveytest.New(2)
	run.Last().Start.HostOf = []int{0, 0, 0, 0, 1, 1, 1, 1}
	run.Stream(results.PurposeSurvey, at(100), graph.Edge{Src: 4, Dst: 0}).Streams = []int32{4}
	if s := Read(run.Run); s.MBPerS(back) != 400 || s.MBPerS(forth) != 0 {
		t.Error(s.MBPerS(back), s.MBPerS(forth))
	}
}

func TestAResentPacketIsLostOnlyIfARoundTripStalled(t *testing.T) {
	run := surveytest.New(2)
	run.Stalls(results.PurposeSurvey, forth, 0).Hosts = map[int]results.Counters{0: {results.Retransmitted: 9}}
	run.Loses(results.PurposeSurvey, forth, 2)
	run.Loses(results.PurposeLossRetest, back, 3)
	run.Stalls(results.PurposeSurvey, back, 20)
	s := Read(run.Run)
	want := LossCount{TowardsSrc: 3, TowardsDst: 2, InRetests: 3, Stalled: 5, WorstUs: 200e3}
	if got := *s.Losses[forth]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if log := s.Stalls[forth]; log.Count != 20 || len(log.SurveyUs) != results.KeptStalls {
		t.Errorf("%+v", log)
	}
	if !s.RetestedForLoss(back) || s.AllSurveyTrips != 3*surveytest.Trips {
		t.Error(s.RetestTrips, s.AllSurveyTrips)
	}
}

func TestChanceIsTheBinomialTail(t *testing.T) {
	own := Tally{Events: 3, Trials: 100}
	if got := own.Chance(Tally{Trials: 100}); math.Abs(got-0.125) > 1e-9 {
		t.Errorf("three of three in one half: got %g, want 0.125", got)
	}
	if got := own.Chance(Tally{}); got != 1 {
		t.Errorf("with nothing to compare with: got %g, want 1", got)
	}
}

func TestAPairThatCrossesAKnownFaultIsLeftOut(t *testing.T) {
	run := surveytest.New(3)
	run.Survey(at(100), at(4))
	run.Loses(results.PurposeSurvey, back, 3)
	s := Read(run.Run)
	s.LeaveOut(run.Run, func(e graph.Edge) bool { return e == forth })
	run.Stream(results.PurposeRetest, at(125), back)
	s.Update(run.Run)
	if s.MBPerS(back) != 0 || s.Trips(forth) != 0 || len(s.Losses) != 0 || s.Testable(back) {
		t.Error(s.MBPerS(back), s.Trips(forth), s.Losses)
	}
	if other := graph.Pair(0, 2); !s.Covered(other) || s.Trips(other) != surveytest.Trips {
		t.Error("another pair changed")
	}
}

func TestWhichResendsCountAsLoss(t *testing.T) {
	for name, c := range map[string]struct {
		trips        int32
		resent, lost int64
		longestUs    float32
		overRDMA     bool
	}{
		"a stall without a resend":              {trips: 1000, longestUs: 200e3},
		"a resend without a stall":              {trips: 1000, resent: 1, longestUs: 2},
		"both, in a short measurement":          {trips: 1000, resent: 1, longestUs: 5e3, overRDMA: true, lost: 1},
		"both by chance, in a short one of TCP": {trips: 700, resent: 2, longestUs: 30e3},
		"both by chance, in a retest of TCP":    {trips: 7000, resent: 6, longestUs: 10e3},
		"TCP's timer, in a short measurement":   {trips: 700, resent: 1, longestUs: 200e3, lost: 1},
		"a short timer of TCP, many times":      {trips: 700, resent: 7, longestUs: 5e3, lost: 1},
		"both by chance, in a long one of RDMA": {trips: 50000, resent: 5, longestUs: 5e3, overRDMA: true},
		"both by chance, in a long one":         {trips: 50000, resent: 5, longestUs: 5e3},
		"a timer that ran out in a long one":    {trips: 50000, resent: 5, longestUs: 200e3, lost: 1},
		"many that were resent quickly":         {trips: 50000, resent: 500, longestUs: 5e3, lost: 1},
	} {
		run := surveytest.New(2)
		round := run.PingPong(results.PurposeSurvey, at(1), forth)
		round.Samples[0] = c.trips
		round.MaxUs[0] = c.longestUs
		counter := results.Retransmitted
		if c.overRDMA {
			counter = "mlx5_0:1/" + results.AckTimeouts
		}
		round.Hosts = map[int]results.Counters{1: {counter: c.resent}}
		if got := LostTrips(run.Last().Start, round, 0); got != c.lost {
			t.Errorf("%s: got %d, want %d", name, got, c.lost)
		}
	}
	if !LostAgain(1, 10000) || LostAgain(1, 50000) || !LostAgain(2, 50000) || LostAgainAlone(2, 50000) {
		t.Error("only a short retest confirms a loss with one packet, and a link needs more than a host")
	}
}
