package stages

import (
	"slices"
	"time"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/mild"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// Each host is watched for noise with noisePartners, for noiseBudget with each.
	// That shows what takes its processor several times a second.
	noisePartners = 2
	noiseBudget   = 200 * time.Millisecond
	// The search for noise ends once enoughClearedOfNoise rounds of suspects have been cleared.
	enoughClearedOfNoise = 2
	// mostTrialRounds bounds the trials, for each ability. It has room for six suspects that are tried one at a time.
	mostTrialRounds = 48
	// Up to overtimeRounds follow for the suspects that may fail, which would otherwise leave the verdict incomplete.
	overtimeRounds = 24
	// A large cluster tries a suspect for every hostsPerTrial hosts at once.
	hostsPerTrial = 16
	// smallBytes is the size of a message that measures no bandwidth.
	smallBytes = 8
)

// findMildFaults looks for hosts that are a few percent slow, and in a full run for noisy ones.
func (s *stepper) findMildFaults() bool {
	d := s.diagnose()
	hosts := s.healthy(&d, s.hosts)
	const fewestToCompare = 3
	if len(hosts) < fewestToCompare {
		return true
	}
	if !s.Quick && !s.OnlyRetests {
		for _, round := range schedule.RoundsFor(len(hosts), noisePartners) {
			edges := slices.DeleteFunc(schedule.Pairs(hosts, round), s.isSkipped)
			if !s.doUntil(retestUntil, s.noiseStep(edges, results.PurposeNoise)) {
				return false
			}
		}
	}
	evidence := mild.Read(s.run, s.survey)
	return s.tryMildSuspects(evidence, s.trialStream, mild.Sending, mild.Receiving) &&
		s.tryMildSuspects(evidence, s.noiseStep, mild.Quiet)
}

// A stepMaker makes the step that measures some edges.
type stepMaker func([]graph.Edge, results.Purpose) plan.Step

// tryMildSuspects has the trials and their controls take turns at going first.
func (s *stepper) tryMildSuspects(evidence *mild.Evidence, stepOf stepMaker, abilities ...mild.Ability) bool {
	regularRounds := mostTrialRounds * len(abilities)
	for round := range regularRounds + overtimeRounds {
		evidence.Update(s.run.Last())
		suspects := evidence.Suspects(new(s.diagnose()), abilities...)
		if round >= regularRounds {
			suspects = slices.DeleteFunc(suspects, func(suspect *mild.Suspect) bool { return !suspect.MayFail() })
		}
		trials, controls := s.nextTrials(suspects)
		if trials == nil || !s.HasTime(retestUntil) {
			break
		}
		steps := []plan.Step{stepOf(trials, results.PurposeTrial), stepOf(controls, results.PurposeControl)}
		if round%2 == 1 {
			slices.Reverse(steps)
		}
		if !s.do(steps...) {
			return false
		}
	}
	return true
}

// nextTrials takes the lowest suspects that want a trial, as far as their hosts are free.
func (s *stepper) nextTrials(suspects []*mild.Suspect) (trials, controls []graph.Edge) {
	isBusy := map[int]bool{}
	atOnce := max(1, len(s.hosts)/hostsPerTrial)
	for _, suspect := range stillSuspected(suspects, atOnce) {
		if !suspect.WantsMore() || len(trials) == atOnce {
			continue
		}
		trial, control := suspect.Next()
		hosts := []int{trial.Src, trial.Dst, control.Src, control.Dst}
		isTaken := slices.ContainsFunc(hosts, func(host int) bool { return isBusy[host] })
		if isTaken || !s.survey.Testable(trial) || !s.survey.Testable(control) {
			continue
		}
		for _, host := range hosts {
			isBusy[host] = true
		}
		trials = append(trials, trial)
		controls = append(controls, control)
	}
	return trials, controls
}

// stillSuspected leaves out the suspects that have been cleared. Many quiet hosts seem noisy by chance. So once enough
// of the lowest have been cleared of that, the rest are left out too.
func stillSuspected(all []*mild.Suspect, atOnce int) (suspects []*mild.Suspect) {
	cleared := 0
	for _, suspect := range all {
		switch {
		case suspect.IsCleared():
			cleared++
		case suspect.Ability != mild.Quiet || cleared < enoughClearedOfNoise*atOnce:
			suspects = append(suspects, suspect)
		}
	}
	return suspects
}

func (s *stepper) trialStream(edges []graph.Edge, purpose results.Purpose) plan.Step {
	return s.streamStep(s.streamTeams(edges), purpose)
}

func (s *stepper) noiseStep(edges []graph.Edge, purpose results.Purpose) plan.Step {
	return plan.Step{
		Task:        smallAllreduce(s.firstRankTeams(edges)),
		Purpose:     purpose,
		Round:       true,
		KeepsDelays: true,
		Sampling:    plan.Sampling{Floor: plan.Floor, Budget: noiseBudget, Limit: noiseBudget + tripOverrun},
	}
}

func smallAllreduce(teams [][]int) plan.Task {
	task := plan.Task{Variant: catalog.Allreduce.Variant(), Bytes: smallBytes, Teams: teams}
	task.Type = "int32"
	return task
}
