package stages

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/survey"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// settleSevereLoss interrupts the survey if a pair lost many of its small messages in the latest round.
func (s *stepper) settleSevereLoss() bool {
	round := s.latestRound()
	if round == nil || !hasSevereLoss(round, s.run.Last().Start) {
		return true
	}
	return s.interrupt(s.lossRetests)
}

func hasSevereLoss(round *results.Measurement, start *results.Start) bool {
	if !catalog.IsRoundTrip(round.Kernel) {
		return false
	}
	for team := range round.Stalled {
		resent := survey.ResentBy(start, round, team).Total()
		isTelling := resent >= fewestSevereLosses || round.MaxUs[team] > longRecoveryUs
		if isTelling && resent*severeLossTrips >= int64(round.Samples[team]) {
			return true
		}
	}
	return false
}

// settleSevereSlowness interrupts the survey if some stream was too slow to send its whole window.
func (s *stepper) settleSevereSlowness() bool {
	hasShrunkTeam := func(round *results.Measurement) bool { return len(round.Shrunk) > 0 }
	if !slices.ContainsFunc(s.run.Last().Rounds, hasShrunkTeam) {
		return true
	}
	return s.interrupt(s.slowHostRetests)
}

// slowHostRetests are the retests that decide whether a host is slow.
// If there are very many, the streams probably shared cables, and the rest of the survey clears most suspects.
func (s *stepper) slowHostRetests(d *blame.Diagnosis) []plan.Step {
	edges := s.retestable(d.Bandwidth.HostRetests)
	if len(edges) > manyHostRetests {
		return nil
	}
	return inRounds(edges, 1, s.bandwidthRetest)
}

// interrupt settles a severe fault now, since every further step with its host would be slow.
// The survey then goes on without that host.
func (s *stepper) interrupt(retests retestChooser) bool {
	if s.interruptions == mostInterruptions {
		return true
	}
	s.interruptions++
	if !s.untilSettled(retests) {
		return false
	}
	d := s.diagnose()
	for _, lossy := range d.Loss.Hosts {
		isSevere := lossy.Stalled >= lossy.Trips/severeLossTrips
		s.skipped[lossy.Host] = isSevere
		// The ranks' own messages pass through every host, so the ranks start again without this one.
		if isSevere && s.CanRelaunch && s.survey.Present[lossy.Host] {
			s.excluded = append(s.excluded, s.survey.Hosts[lossy.Host])
		}
	}
	for _, slow := range d.Bandwidth.Hosts {
		if slow.Score < severeBandwidthShare*d.Bandwidth.Typical {
			s.skipped[slow.Host] = true
		}
	}
	return s.excluded == nil
}
