package mild

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
	"commbench/results"
)

// Trials has the scores of a suspect and of its controls, in the order in which they ran.
type Trials struct {
	// Own and Controls leave out the trials that were disturbed.
	Own, Controls []float64
	// shares has the suspect's score over its control's in every trial.
	shares []float64
	// scatter is the survey's Scatter, for trials of bandwidth.
	scatter float64
}

// Made counts the trials, with those that were disturbed.
func (t Trials) Made() int { return len(t.shares) }

// Share is the suspect's score over its controls'.
func (t Trials) Share() float64 { return stats.Median(t.Own) / stats.Median(t.Controls) }

// IsCleared reports whether the suspect has done as well as its trials could show.
func (t Trials) IsCleared() bool {
	if t.scatter > 0 {
		return !t.IsConfirmed() && t.passesDespiteScatter()
	}
	return t.matchesControls()
}

func (t Trials) matchesControls() bool {
	if len(t.Own) == 0 {
		return false
	}
	bar := nearShare * stats.Median(t.Controls)
	near := slices.DeleteFunc(slices.Clone(t.Own), func(score float64) bool { return score < bar })
	hasSmallGap := len(t.Own) >= neededTrials && t.Share() > NamedShare
	return t.Own[0] >= parShare*t.Controls[0] || len(near) >= clearingTrials || hasSmallGap
}

// IsConfirmed reports whether the suspect has steadily done worse.
func (t Trials) IsConfirmed() bool {
	if len(t.Own) < neededTrials || t.matchesControls() {
		return false
	}
	own, ownVariance := meanAndItsVariance(t.Own)
	control, controlVariance := meanAndItsVariance(t.Controls)
	return control-own > leastErrors*math.Sqrt(ownVariance+controlVariance)
}

// meanAndItsVariance leaves out the lowest score, since a disturbance only ever lowers one.
func meanAndItsVariance(scores []float64) (mean, variance float64) {
	kept := slices.Sorted(slices.Values(scores))[1:]
	mean, variance = stat.MeanVariance(kept, nil)
	return mean, variance / float64(len(kept))
}

// WantsMore reports whether another trial could decide the matter.
func (t Trials) WantsMore() bool {
	most := mostTrials
	if t.scatter > 0 && t.roughShare() <= doubtedShare {
		most = mostDoubtedTrials
	}
	return t.Made() < most && !t.IsCleared() && !t.IsConfirmed()
}

type trialKey struct {
	host    int
	ability Ability
}

// Evidence is what the survey and the rounds of this package have measured.
type Evidence struct {
	survey *survey.Survey
	// scores has each host's score for each ability. That for Quiet is its best with any partner,
	// since a noisy partner lowers it too.
	scores [len(Abilities)][]float64
	trials map[trialKey]Trials

	// nextRound says how far the latest launch has been read.
	nextRound int
	// unmatched has the trials, or the controls, whose other halves are in the next such round.
	unmatched []reading
}

// A reading is one team's part in a round.
type reading struct {
	graph.Edge
	round *results.Measurement
	team  int
	// sharesMachine says that its two hosts have the same kernel, and so the same processors.
	sharesMachine bool
}

func (r reading) isOfNoise() bool { return r.round.Delayed != nil }

func (r reading) score() float64 {
	if r.isOfNoise() {
		return 1 - float64(r.round.Delayed[r.team])
	}
	return r.round.MBPerS(r.team, r.round.MedianUs[r.team])
}

// Read gathers the evidence of a run whose survey has ended.
func Read(run *results.Run, s *survey.Survey) *Evidence {
	e := &Evidence{survey: s, trials: map[trialKey]Trials{}}
	e.scores[Quiet] = make([]float64, len(s.Hosts))
	for _, level := range s.Levels() {
		e.scores[Sending] = append(e.scores[Sending], level[Sending].Sure())
		e.scores[Receiving] = append(e.scores[Receiving], level[Receiving].Sure())
	}
	for _, launch := range run.Launches {
		e.nextRound = 0
		e.unmatched = nil
		e.Update(launch)
	}
	return e
}

// Update takes in the rounds that the latest launch has added since it was last read.
func (e *Evidence) Update(latest *results.Launch) {
	for _, round := range latest.Rounds[e.nextRound:] {
		switch {
		case round.Purpose == results.PurposeNoise:
			e.addNoise(readingsOf(round, latest.Start, e.survey))
		case round.Purpose != results.PurposeTrial && round.Purpose != results.PurposeControl:
		case e.unmatched == nil || e.unmatched[0].round.Purpose == round.Purpose:
			e.unmatched = readingsOf(round, latest.Start, e.survey)
		default:
			e.addTrials(e.unmatched, readingsOf(round, latest.Start, e.survey))
			e.unmatched = nil
		}
	}
	e.nextRound = len(latest.Rounds)
}

func readingsOf(round *results.Measurement, start *results.Start, s *survey.Survey) []reading {
	var all []reading
	for team := range round.Src {
		sender, receiver := survey.Ends(start, round, team)
		all = append(all, reading{
			Edge:          survey.EdgeOf(&s.Roster, start, round, team),
			round:         round,
			team:          team,
			sharesMachine: start.Hosts[sender].Machine == start.Hosts[receiver].Machine,
		})
	}
	return all
}

func (e *Evidence) addNoise(round []reading) {
	quiet := e.scores[Quiet]
	for _, r := range round {
		if r.isOfNoise() {
			quiet[r.Src] = max(quiet[r.Src], r.score())
			quiet[r.Dst] = max(quiet[r.Dst], r.score())
		}
	}
}

// addTrials matches each trial with the control that has the same partner.
func (e *Evidence) addTrials(trials, controls []reading) {
	if trials[0].round.Purpose == results.PurposeControl {
		trials, controls = controls, trials
	}
	from, to := map[int]reading{}, map[int]reading{}
	for _, control := range controls {
		from[control.Src] = control
		to[control.Dst] = control
	}
	for _, trial := range trials {
		if control, found := from[trial.Src]; found {
			e.add(trialKey{trial.Dst, Receiving}, trial, control)
		} else if control, found := to[trial.Dst]; found && trial.isOfNoise() {
			e.add(trialKey{trial.Src, Quiet}, trial, control)
		} else if found {
			e.add(trialKey{trial.Src, Sending}, trial, control)
		}
	}
}

func (e *Evidence) add(key trialKey, trial, control reading) {
	t := e.trials[key]
	own := trial.score()
	isDisturbed := survey.IsDisturbed(trial.round, trial.team) || survey.IsDisturbed(control.round, control.team)
	if key.ability == Quiet {
		// On a host of its own, waiting for a processor is the very noise that is looked for.
		isDisturbed = false
		if trial.sharesMachine {
			own += max(0, float64(trial.round.Starved[trial.team]-control.round.Starved[control.team]))
		}
	}
	t.shares = append(t.shares, own/control.score())
	if !isDisturbed {
		t.Own = append(t.Own, own)
		t.Controls = append(t.Controls, control.score())
	}
	e.trials[key] = t
}
