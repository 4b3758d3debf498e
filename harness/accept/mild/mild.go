// Package mild finds the hosts whose faults are too small for one measurement to show: a bandwidth that is a few
// percent low, and an operating system that takes a few percent of the time.
//
// A host's evidence is first pooled over its partners. A suspect is then tried several times with a healthy partner,
// each time beside a control in which another healthy host takes its place. So whatever the partner or the moment
// does to the one, it does to the other.
package mild

import (
	"cmp"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// An Ability is something that a host may do less well than its peers. Its score is higher where it is better.
type Ability int

// The abilities. The first two are scored in MB/s, and have the numbers of their blame.Direction.
const (
	Sending Ability = iota
	Receiving
	// Quiet is scored by the share of its time that a small collective does not lose to delays.
	Quiet
)

// Abilities lists them all.
var Abilities = [...]Ability{Sending, Receiving, Quiet}

// Edge returns the edge on which a host is tried with a partner.
func (a Ability) Edge(host, partner int) graph.Edge {
	direction := blame.Sending
	if a == Receiving {
		direction = blame.Receiving
	}
	return direction.Edge(host, partner)
}

// A Suspect is a host that seems to lack some of an ability.
type Suspect struct {
	Host    int
	Ability Ability
	// Seemed is its share of the reference before any trial.
	Seemed float64
	Trials
	// partners are near and healthy. Those of them that are standIns are in its own group.
	partners, standIns []int
}

// Next returns the edges of its next trial and of that trial's control.
func (s *Suspect) Next() (trial, control graph.Edge) {
	standIn := s.standIns[s.Made()%len(s.standIns)]
	others := graph.Without(s.partners, []int{standIn})
	partner := others[s.Made()%len(others)]
	return s.Ability.Edge(s.Host, partner), s.Ability.Edge(standIn, partner)
}

// seemsLow reports whether it is worth trials.
// Where the streams scatter, a host gets its first trial only if it could fail.
func (s *Suspect) seemsLow() bool {
	if s.scatter > 0 {
		return s.Seemed < min(suspectShare, FailingShare+s.scatter) || s.readsLow() || s.IsConfirmed()
	}
	return s.Seemed < suspectShare || s.Made() > 0
}

// MayFail reports whether it could be slow enough to fail. Until it has had enough trials, what it seemed counts too.
func (s *Suspect) MayFail() bool {
	if s.scatter > 0 && s.Made() >= neededTrials {
		return s.roughShare() <= doubtedShare
	}
	failsInTrials := len(s.Own) > 0 && s.Share() <= FailingShare
	return failsInTrials || (len(s.Own) < neededTrials && s.Seemed <= FailingShare)
}

// Suspects returns the hosts that lie below their peers in some abilities and have no graver fault, the lowest first.
// That includes those that their trials have since cleared.
func (e *Evidence) Suspects(d *blame.Diagnosis, abilities ...Ability) []*Suspect {
	groupOf := graph.Membership(len(e.survey.Hosts), d.Groups)
	var suspects []*Suspect
	for _, ability := range abilities {
		shares := sharesOfReference(e.scores[ability], d)
		for host, share := range shares {
			trials := e.trials[trialKey{host, ability}]
			if ability != Quiet {
				trials.scatter = e.survey.Scatter
			}
			suspect := Suspect{Host: host, Ability: ability, Seemed: share, Trials: trials}
			if share > 0 && suspect.seemsLow() && suspect.choosePartners(e.survey, groupOf, shares) {
				suspects = append(suspects, new(suspect))
			}
		}
	}
	slices.SortStableFunc(suspects, func(a, b *Suspect) int { return cmp.Compare(a.Seemed, b.Seemed) })
	return suspects
}

// sharesOfReference gives 0 to a culprit, and to a host without a score.
func sharesOfReference(scores []float64, d *blame.Diagnosis) []float64 {
	shares := slices.Clone(scores)
	var known []float64
	for host, score := range scores {
		if d.IsCulprit(host) {
			shares[host] = 0
		} else if score > 0 {
			known = append(known, score)
		}
	}
	if known == nil {
		return nil
	}
	reference := stats.UpperQuantile(known, referenceQuantile)
	for host := range shares {
		shares[host] /= reference
	}
	return shares
}

// choosePartners reports whether the suspect can be compared with a host like itself. A stand-in must be as good as
// most hosts. So should a partner, which could otherwise hold back the trial and the control alike.
func (s *Suspect) choosePartners(measured *survey.Survey, groupOf []int, shares []float64) bool {
	isUsable := func(other int) bool { return !measured.IsLeftOut(graph.Pair(s.Host, other)) && shares[other] > 0 }
	s.standIns = graph.Nearest(s.Host, groupOf, mostPartners, func(other int) bool {
		return isUsable(other) && shares[other] >= suspectShare && groupOf[other] == groupOf[s.Host]
	})
	s.partners = graph.Nearest(s.Host, groupOf, mostPartners, func(other int) bool {
		return isUsable(other) && shares[other] >= suspectShare
	})
	if len(s.partners) < 2 {
		s.partners = graph.Nearest(s.Host, groupOf, mostPartners, isUsable)
	}
	return s.standIns != nil && len(s.partners) >= 2
}
