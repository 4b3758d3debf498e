package blame

import (
	"slices"
	"testing"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/surveytest"
	"commbench/results"
)

// retestLoss gives every pair the retest that it is asked for. The lossy pairs lose 10 packets in it.
func retestLoss(run surveytest.Run, isLossy func(graph.Edge) bool) Loss {
	for {
		loss := diagnose(run).Loss
		if len(loss.Retests) == 0 {
			return loss
		}
		pair := loss.Retests[0]
		if isLossy(pair) {
			run.Loses(results.PurposeLossRetest, pair, 10)
		} else {
			run.Loses(results.PurposeLossRetest, pair, 0)
		}
	}
}

func withOneLossyPair() surveytest.Run {
	run := surveytest.New(5)
	run.Loses(results.PurposeSurvey, edge(1, 4), 10)
	return run
}

func TestLossFollowsAHost(t *testing.T) {
	loss := retestLoss(withOneLossyPair(), func(e graph.Edge) bool { return e.Touches(4) })
	want := LossyHost{Host: 4, Partners: 3, ResentTo: 40, Stalled: 40, Trips: 4 * surveytest.Trips, confirmedBy: 3}
	equal(t, "hosts", loss.Hosts, []LossyHost{want})
	equal(t, "links", loss.Links, nil)
}

func TestLossStaysOnALink(t *testing.T) {
	loss := retestLoss(withOneLossyPair(), func(e graph.Edge) bool { return e == edge(1, 4) })
	equal(t, "hosts", loss.Hosts, nil)
	equal(t, "links", loss.Links, []graph.Edge{edge(1, 4)})
}

func TestLossThatDoesNotRecurBlamesNothing(t *testing.T) {
	loss := retestLoss(withOneLossyPair(), func(graph.Edge) bool { return false })
	equal(t, "loss", loss, Loss{Pairs: []graph.Edge{edge(1, 4)}, Once: []graph.Edge{edge(1, 4)}})
}

func TestAStallingHostIsBlamedOnlyAgainstACalmControl(t *testing.T) {
	for controlStalls, wantBlamed := range map[int]bool{0: true, 10: false} {
		run := surveyed(5, everywhere(100))
		run.Stalls(results.PurposeSurvey, edge(1, 2), 10)
		run.Stalls(results.PurposeSurvey, edge(2, 3), 10)
		retest := func(pair graph.Edge, stalls int) {
			equal(t, "stalls", diagnose(run).Stalls, Stalls{Suspects: []int{2}, Retests: []graph.Edge{pair}})
			run.Stalls(results.PurposeLossRetest, pair, stalls)
		}
		retest(edge(1, 2), 10)
		retest(edge(2, 3), 10)
		retest(edge(1, 3), controlStalls)
		d := diagnose(run)
		equal(t, "retests", d.Stalls.Retests, nil)
		equal(t, "blamed", d.IsCulprit(2), wantBlamed)
	}
}

func TestWrongDataIsBlamedOnlyAgainstAControl(t *testing.T) {
	const enough = 5000
	run := surveytest.New(3)
	judge := func() Corruption { return JudgeCorruption(survey.Read(run.Run), run.Run, enough) }
	run.WrongData(edge(0, 1), 100)
	run.WrongData(edge(1, 2), 100)
	before := judge()
	equal(t, "hosts", before.Hosts, nil)
	equal(t, "wants the control", slices.Contains(before.Retests, edge(0, 2)), true)

	run.Checks(edge(0, 2), 3*enough)
	equal(t, "corruption", judge(), Corruption{Hosts: []int{1}, Checked: []int64{3 * enough, 0, 3 * enough}})
}
