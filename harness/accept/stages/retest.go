package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/results"
)

// A retestChooser returns the steps that a diagnosis asks for in one pass.
type retestChooser func(d *blame.Diagnosis) []plan.Step

// A retestMaker returns the step that measures some edges again, all at once.
type retestMaker func([]graph.Edge) plan.Step

func (s *stepper) bandwidthRetest(edges []graph.Edge) plan.Step {
	return s.streamStep(s.streamTeams(edges), results.PurposeRetest)
}

func (s *stepper) latencyRetest(edges []graph.Edge) plan.Step {
	return s.tripStep(edges, results.PurposeRetest, latencyRetestTrips, latencyRetestBudget)
}

func (s *stepper) lossRetest(edges []graph.Edge) plan.Step {
	return s.tripStep(edges, results.PurposeLossRetest, plan.LossTrips, lossRetestBudget)
}

// retest measures every kind of suspect again.
func (s *stepper) retest() bool {
	bandwidth := &speedRetester{stepper: s, retest: s.bandwidthRetest}
	latency := &speedRetester{stepper: s, retest: s.latencyRetest}
	return s.untilSettled(func(d *blame.Diagnosis) []plan.Step {
		return slices.Concat(
			s.withBandwidthControls(d, bandwidth.next(d.Bandwidth)),
			s.withLatencyControls(latency.next(d.Latency)),
			s.lossRetests(d),
			s.stallRetests(d),
		)
	})
}

// untilSettled takes the steps that the diagnosis asks for, until it asks for no more.
func (s *stepper) untilSettled(choose retestChooser) bool {
	for range retestPasses {
		d := s.diagnose()
		steps := choose(&d)
		if !s.doEachUntil(retestUntil, steps) {
			return false
		}
		if len(steps) == 0 || !s.HasTime(retestUntil) {
			break
		}
	}
	return true
}

// A speedRetester chooses the retests of the bandwidths, or of the latencies.
type speedRetester struct {
	*stepper
	retest retestMaker
	// hostBatches counts the passes so far that retested hosts in batches, and linkPasses those that were for links.
	hostBatches, linkPasses int
}

// next settles the suspect hosts first, since a slow host would explain many slow links.
func (r *speedRetester) next(speed blame.Speed) []plan.Step {
	if forHosts := r.retestable(speed.HostRetests); len(forHosts) > 0 {
		if len(forHosts) > manyHostRetests && r.hostBatches < batchedPasses && len(r.hosts) >= largeCluster {
			r.hostBatches++
			return r.inBatches(forHosts, r.hostBatches-1)
		}
		return inRounds(forHosts, 1, r.retest)
	}
	links := r.retestable(speed.LinkRetests)
	pass := r.linkPasses
	r.linkPasses++
	switch {
	case r.retestsInBatches(len(links), pass):
		return r.inBatches(links, pass)
	case speed.Crowded():
		return nil
	}
	return inRounds(graph.FirstFew(links, linksPerPass), 1, r.retest)
}

// inBatches retests several edges at a time. It leaves enough of a time limit for the retests that run alone.
func (r *speedRetester) inBatches(edges []graph.Edge, pass int) []plan.Step {
	atOnce := max(smallestBatch, (len(r.hosts)/hostsPerBatchedLink)>>pass)
	if r.Limit > 0 {
		left := time.Duration(batchesUntil*float64(r.Limit)) - r.Elapsed()
		edges = graph.FirstFew(edges, atOnce*max(1, int(left/streamLimit)))
	}
	return inRounds(edges, atOnce, r.retest)
}

// retestsInBatches reports whether slow links should be retested several at a time.
// In a large cluster they were probably crowded, and fewer neighbours may be enough to clear them.
func (s *stepper) retestsInBatches(links, pass int) bool {
	switch {
	case len(s.hosts) < largeCluster || !s.HasTime(batchesUntil):
		return false
	case pass == 0:
		return links > fewSlowLinks
	}
	return pass < batchedPasses && links > manySlowLinks && !s.Quick
}

// withBandwidthControls begins with healthy links, which show what a link carries when it is alone.
func (s *stepper) withBandwidthControls(d *blame.Diagnosis, steps []plan.Step) []plan.Step {
	if steps == nil {
		return nil
	}
	controls := blame.BandwidthControls(s.survey, d.Bandwidth.Typical)
	return slices.Concat(inRounds(controls, 1, s.bandwidthRetest), steps)
}

// withLatencyControls puts the retests between two measurements of the quickest pair.
// Those show whether all latencies had risen at that time.
func (s *stepper) withLatencyControls(steps []plan.Step) []plan.Step {
	if steps == nil {
		return nil
	}
	control := []plan.Step{s.latencyRetest([]graph.Edge{s.quickestPair()})}
	return slices.Concat(control, steps, control)
}

func (s *stepper) quickestPair() graph.Edge {
	quickest := graph.Pair(s.hosts[0], s.hosts[1])
	var best float32
	for e, cell := range s.survey.Latencies.Measured() {
		if cell.Score > best && s.survey.Testable(e) && !s.isSkipped(e) {
			quickest, best = e.Pair(), cell.Score
		}
	}
	return quickest
}

// lossRetests run side by side, since small round trips do not disturb each other. The rarer a loss, the longer
// they are.
func (s *stepper) lossRetests(d *blame.Diagnosis) []plan.Step {
	trips := int64(min(mostLossTrips, max(plan.LossTrips, d.Loss.TripsToRepeat)))
	budget := min(longestLossRetest, lossRetestBudget*time.Duration(trips)/plan.LossTrips)
	retest := func(edges []graph.Edge) plan.Step { return s.tripStep(edges, results.PurposeLossRetest, trips, budget) }
	return graph.FirstFew(inRounds(s.retestable(d.Loss.Retests), len(s.hosts), retest), lossRoundsPerPass)
}

// stallRetests run alone, since only then can stalls be told from the everyday noise of the hosts.
func (s *stepper) stallRetests(d *blame.Diagnosis) []plan.Step {
	return inRounds(graph.FirstFew(s.retestable(d.Stalls.Retests), stallsPerPass), 1, s.lossRetest)
}

// retestable returns the edges that this launch can measure, each once.
func (s *stepper) retestable(edges []graph.Edge) []graph.Edge {
	var kept []graph.Edge
	seen := map[graph.Edge]bool{}
	for _, e := range edges {
		if s.survey.Testable(e) && !seen[e] && !s.isSkipped(e) {
			seen[e] = true
			kept = append(kept, e)
		}
	}
	return kept
}

func inRounds(edges []graph.Edge, atOnce int, retest retestMaker) []plan.Step {
	var steps []plan.Step
	for _, round := range schedule.Disjoint(edges, atOnce) {
		steps = append(steps, retest(round))
	}
	return steps
}
