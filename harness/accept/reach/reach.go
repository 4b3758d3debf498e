// Package reach works out which hosts can reach which, from what the launcher and first contact showed.
// It explains the failures by the fewest causes: a dead host, a host or group that is cut off, or one link.
package reach

import (
	"maps"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/results"
)

// Reach is what all the launches of a run showed of who can reach whom.
type Reach struct {
	// Dead hosts start no process.
	Dead []int
	// Failed has the pairs that failed first contact, and never passed it afterwards.
	Failed map[graph.Edge]Failure
	// Recovered has the pairs that failed, and passed later.
	Recovered []graph.Edge
	// Cuts are the causes that explain Failed.
	Cuts []Cut
	// Degraded has the hosts or groups that reach the others too badly to be measured. Their pairs are not in Failed.
	Degraded []Cut
	// LeftToSurvey says that some pairs stalled mildly in a second look, so that the survey must find the cause.
	LeftToSurvey bool
	// Duplicates are addresses that several hosts have. The pairs that they keep apart are not in Failed either.
	Duplicates []*results.DuplicateAddress

	isDead, isDegraded []bool
}

// Unusable reports whether a host is dead or degraded. What was measured with it says nothing about its partner.
func (r *Reach) Unusable(host int) bool { return r.isDead[host] || r.isDegraded[host] }

// A reader takes in a run's launches in order.
type reader struct {
	Reach
	roster *graph.Roster
	// connected joins the hosts that have made contact in any launch.
	connected graph.Components
}

// Read judges a run's first contacts. The roster must have every host of the run.
func Read(run *results.Run, roster *graph.Roster) Reach {
	hosts := len(roster.Hosts)
	r := &reader{roster: roster, connected: graph.NewComponents(hosts)}
	r.Failed = map[graph.Edge]Failure{}
	r.isDead = make([]bool, hosts)
	r.isDegraded = make([]bool, hosts)
	for _, launch := range run.Launches {
		r.readLaunch(launch)
	}
	r.forgetFailures(func(e graph.Edge) bool { return r.isDead[e.Src] || r.isDead[e.Dst] })
	slices.SortFunc(r.Recovered, graph.CompareEdges)
	r.Cuts = findCuts(r.Failed, r.connected)
	return r.Reach
}

func (r *reader) readLaunch(launch *results.Launch) {
	for _, fault := range launch.Faults {
		if fault.Kind == results.FaultDeadHosts {
			r.noteDead(fault.Hosts)
		}
	}
	present := r.setOf(launch.Hosts())
	contact := launch.Contact
	failed := r.failedPairs(contact)
	triedEveryPair := contact != nil && !contact.Sparse
	if launch.Start != nil || triedEveryPair {
		joinUnlessFailed(r.connected, present, failed)
		if recovered := r.noteRecovered(present, failed); recovered.Degraded() && contact == nil {
			r.forgetPassingTrouble(present)
		}
	}
	r.noteFailed(failed)
	switch {
	case contact == nil:
	case contact.Duplicate != nil:
		r.explainByAddress(contact.Duplicate)
	case contact.Fine:
		r.readSecondLook(present, failed)
	}
}

func (r *reader) setOf(names []string) map[int]bool {
	hosts := map[int]bool{}
	for _, name := range names {
		hosts[r.roster.Index(name)] = true
	}
	return hosts
}

func (r *reader) noteDead(names []string) {
	for _, name := range names {
		host := r.roster.Index(name)
		if !r.isDead[host] {
			r.isDead[host] = true
			r.Dead = append(r.Dead, host)
		}
	}
}

// failedPairs sums the failures of ranks for each pair of hosts.
func (r *reader) failedPairs(contact *results.Contact) map[graph.Edge]Failure {
	if contact == nil {
		return nil
	}
	failed := map[graph.Edge]Failure{}
	for _, f := range contact.Failures {
		pair := graph.Pair(r.roster.Index(contact.Hosts[f.A]), r.roster.Index(contact.Hosts[f.B]))
		if pair.Src != pair.Dst {
			failed[pair] = failed[pair].plus(newFailure(f))
		}
	}
	return failed
}

// joinUnlessFailed connects every two hosts of a launch whose contact did not fail. A host is looked at once more
// for each pair of it that failed, so the time grows with the hosts and the failures, and not with the pairs.
func joinUnlessFailed(connected graph.Components, present map[int]bool, failed map[graph.Edge]Failure) {
	unreached := slices.Sorted(maps.Keys(present))
	var reached []int
	for len(unreached) > 0 {
		if len(reached) == 0 {
			reached, unreached = []int{unreached[0]}, unreached[1:]
		}
		host := reached[0]
		reached = reached[1:]
		unreached = slices.DeleteFunc(unreached, func(other int) bool {
			_, hasFailed := failed[graph.Pair(host, other)]
			if !hasFailed {
				connected.Join(host, other)
				reached = append(reached, other)
			}
			return !hasFailed
		})
	}
}

// noteRecovered returns the sum of the earlier failures that a launch did not repeat.
func (r *reader) noteRecovered(present map[int]bool, failed map[graph.Edge]Failure) (recovered Failure) {
	for pair, failure := range r.Failed {
		_, failedAgain := failed[pair]
		if present[pair.Src] && present[pair.Dst] && !failedAgain {
			recovered = recovered.plus(failure)
			r.Recovered = append(r.Recovered, pair)
			delete(r.Failed, pair)
		}
	}
	return recovered
}

// forgetPassingTrouble follows a second look that wholly passed. That tries only a few of each host's slow pairs.
// The others were probably slow for the same passing cause, such as busy processors, so the survey must judge them.
func (r *reader) forgetPassingTrouble(present map[int]bool) {
	r.forgetFailures(func(pair graph.Edge) bool {
		failure := r.Failed[pair]
		return failure.Degraded() && failure.Launches == 1 && (present[pair.Src] || present[pair.Dst])
	})
}

func (r *reader) noteFailed(failed map[graph.Edge]Failure) {
	for pair, latest := range failed {
		earlier := r.Failed[pair]
		// A pair that never connected this time may have shown more of its trouble before.
		if latest.Symptom() == Silent && earlier.Launches > 0 {
			latest = earlier
		}
		latest.Launches = earlier.Launches + 1
		latest.Passed = max(earlier.Passed, latest.Passed)
		r.Failed[pair] = latest
	}
}

func (r *reader) forgetFailures(isExplained func(graph.Edge) bool) {
	maps.DeleteFunc(r.Failed, func(pair graph.Edge, _ Failure) bool { return isExplained(pair) })
}

// explainByAddress takes out the failed pairs of hosts that have the same address.
func (r *reader) explainByAddress(duplicate *results.DuplicateAddress) {
	holders := r.setOf(duplicate.Hosts)
	r.forgetFailures(func(e graph.Edge) bool { return holders[e.Src] && holders[e.Dst] })
	isSame := func(known *results.DuplicateAddress) bool { return known.Address == duplicate.Address }
	if !slices.ContainsFunc(r.Duplicates, isSame) {
		r.Duplicates = append(r.Duplicates, duplicate)
	}
}

// readSecondLook finds the degraded hosts from one launch alone. A host that loses packets gets through a short
// first contact with some partners, so the contacts that it passed before do not clear it.
func (r *reader) readSecondLook(present map[int]bool, failed map[graph.Edge]Failure) {
	connected := graph.NewComponents(len(r.roster.Hosts))
	joinUnlessFailed(connected, present, failed)
	withHistory := map[graph.Edge]Failure{}
	for pair := range failed {
		withHistory[pair] = r.Failed[pair]
	}
	for _, cut := range findCuts(withHistory, connected) {
		switch {
		case cut.Link:
		case cut.Degraded():
			r.noteDegraded(cut)
		default:
			// These hosts may have reached the others before, as when a link fails during a burn-in.
			r.connected = r.connected.Parted(cut.Hosts)
		}
	}
	for pair := range failed {
		if r.Failed[pair].isMild() {
			r.LeftToSurvey = true
			delete(r.Failed, pair)
		}
	}
}

func (r *reader) noteDegraded(cut Cut) {
	r.Degraded = append(r.Degraded, cut)
	for _, host := range cut.Hosts {
		r.isDegraded[host] = true
	}
	r.forgetFailures(cut.separates)
	r.Recovered = slices.DeleteFunc(r.Recovered, cut.separates)
}
