package blame

import (
	"reflect"
	"slices"
	"testing"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/surveytest"
	"commbench/results"
)

var everywhere = surveytest.Everywhere

func edge(src, dst int) graph.Edge { return graph.Edge{Src: src, Dst: dst} }

func diagnose(run surveytest.Run) Diagnosis {
	return Diagnose(survey.Read(run.Run), run.Header.Acceptance.Limits)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// halfWhere gives the chosen edges 50 MB/s, and the others 100.
func halfWhere(isSlow func(graph.Edge) bool) surveytest.Figures {
	return func(e graph.Edge) float64 {
		if isSlow(e) {
			return 50
		}
		return 100
	}
}

func surveyed(hosts int, mbPerS surveytest.Figures) surveytest.Run {
	run := surveytest.New(hosts)
	run.Survey(mbPerS, everywhere(1))
	return run
}

// settle measures alone whatever the diagnosis asks for, until it asks for no more.
func settle(run surveytest.Run, mbPerS surveytest.Figures) Speed {
	for {
		speed := diagnose(run).Bandwidth
		if len(speed.Retests()) == 0 {
			return speed
		}
		run.Stream(results.PurposeRetest, mbPerS, speed.Retests()[0])
	}
}

func TestASlowHostIsBlamedOnlyAfterTwoRetests(t *testing.T) {
	mbPerS := halfWhere(func(e graph.Edge) bool { return e.Src == 2 })
	run := surveyed(5, mbPerS)
	before := diagnose(run).Bandwidth
	equal(t, "hosts", before.Hosts, nil)
	equal(t, "retests", before.Retests(), []graph.Edge{edge(2, 1), edge(2, 3)})
	equal(t, "unsettled edges", len(slices.Collect(before.Unsettled)), 4)

	after := settle(run, mbPerS)
	equal(t, "hosts", after.Hosts, []SlowHost{{Host: 2, Direction: Sending, Score: 50, Partners: 4}})
	equal(t, "links", after.Links, nil)
	equal(t, "typical", after.Typical, 100)
}

func TestASlowLinkIsBlamedOrCleared(t *testing.T) {
	mbPerS := halfWhere(func(e graph.Edge) bool { return e == edge(3, 1) })
	equal(t, "links", settle(surveyed(5, mbPerS), mbPerS).Links, []graph.Edge{edge(3, 1)})

	cleared := settle(surveyed(5, mbPerS), everywhere(100))
	equal(t, "links", cleared.Links, nil)
	equal(t, "cleared", cleared.Cleared, 1)
}

func TestALinkIsNotBlamedWhileItsRanksAreStarved(t *testing.T) {
	mbPerS := halfWhere(func(e graph.Edge) bool { return e == edge(3, 1) })
	run := surveyed(5, mbPerS)
	for range mostLinkRetests {
		retest := run.Stream(results.PurposeRetest, mbPerS, edge(3, 1))
		retest.Starved[0] = 0.5
		retest.MaxUs[0] *= 2
	}
	speed := diagnose(run).Bandwidth
	equal(t, "links", speed.Links, nil)
	equal(t, "starved", speed.Starved, []graph.Edge{edge(3, 1)})
}

func TestIslandsOfEqualSizeAreTheDesign(t *testing.T) {
	for firstOfSecond, wantMain := range map[int]bool{4: false, 6: true} {
		mbPerS := halfWhere(func(e graph.Edge) bool { return (e.Src < firstOfSecond) != (e.Dst < firstOfSecond) })
		speed := settle(surveyed(8, mbPerS), mbPerS)
		equal(t, "islands", len(speed.Islands), 2)
		equal(t, "has a main island", speed.HasMainIsland, wantMain)
		equal(t, "links", speed.Links, nil)
	}
}

func TestALimitThatAllMissBlamesNoLink(t *testing.T) {
	run := surveyed(4, everywhere(100))
	run.Header.Acceptance.Limits.MinMBPerS = 101
	speed := diagnose(run).Bandwidth
	equal(t, "below the limit", speed.BelowLimit, true)
	equal(t, "retests", len(speed.Retests()), 0)
}

func TestControlsLowerTheReference(t *testing.T) {
	equal(t, "after a burst", withoutBursts(100, []survey.Control{{Alone: 90, Before: 100}}), 90)
	equal(t, "at most by the credit", withoutBursts(100, []survey.Control{{Alone: 10, Before: 100}}), 85)
	equal(t, "by a slow edge", withoutBursts(100, []survey.Control{{Alone: 50, Before: 50}}), 100)
	equal(t, "after a drift", withDrift(100, []survey.Control{{Alone: 40, Before: 95}, {Alone: 9, Before: 9}}), 40)
}

func TestHostsBehindASlowUplinkAreNotBlamedForADisturbedSurvey(t *testing.T) {
	isBehind := func(host int) bool { return host >= 5 }
	mbPerS := halfWhere(func(e graph.Edge) bool { return isBehind(e.Src) != isBehind(e.Dst) })
	run := surveyed(7, func(e graph.Edge) float64 {
		if isBehind(e.Src) && isBehind(e.Dst) {
			return 85
		}
		return mbPerS(e)
	})
	speed := settle(run, mbPerS)
	equal(t, "hosts", speed.Hosts, nil)
	equal(t, "islands", speed.Islands, []graph.Group{{Hosts: []int{0, 1, 2, 3, 4}}, {Hosts: []int{5, 6}}})
}
