package simulated

import (
	"cmp"
	"slices"

	"commbench/harness/plan"
	"commbench/results"
)

// failedFirstContact has each rank try its partners, and returns nil if they all make contact.
func (j *job) failedFirstContact() *results.Contact {
	var failures []results.ContactFailure
	for a := range j.hostOf {
		if !j.mayFailContact(j.host(a)) {
			continue
		}
		for _, b := range j.contact.Partners(a, len(j.hostOf)) {
			// A pair is listed once.
			if a < b || !j.mayFailContact(j.host(b)) {
				failures = j.withFailure(failures, a, b)
			}
		}
	}
	return j.contactWith(failures)
}

// failedStepContact tries the pairs of a step, as the ranks do if their first contact was sparse.
func (j *job) failedStepContact(step *plan.Step) *results.Contact {
	if j.Cuts == nil && j.Crawls == nil || !j.contact.Sparse(len(j.hostOf)) {
		return nil
	}
	var failures []results.ContactFailure
	for _, team := range step.Teams {
		half := len(team) / 2
		for i, a := range team {
			partners := team[i+1:]
			if step.Round || step.CheckEach {
				partners = team[min(half+i, len(team)):min(half+i+1, len(team))]
			}
			for _, b := range partners {
				failures = j.withFailure(failures, a, b)
			}
		}
	}
	return j.contactWith(failures)
}

func (j *job) contactWith(failures []results.ContactFailure) *results.Contact {
	if failures == nil {
		return nil
	}
	slices.SortFunc(failures, func(x, y results.ContactFailure) int { return cmp.Or(x.A-y.A, x.B-y.B) })
	contact := &results.Contact{Fine: j.contact.Fine, Sparse: j.contact.Sparse(len(j.hostOf)), Failures: failures}
	for rank := range j.hostOf {
		contact.Hosts = append(contact.Hosts, j.name(j.host(rank)))
	}
	return contact
}

func (f *Fabric) crawls(host int) bool { return f.Crawls != nil && f.Crawls(host) }

func (f *Fabric) mayFailContact(host int) bool {
	return f.crawls(host) || slices.ContainsFunc(f.Cuts, func(cut [2]int) bool { return slices.Contains(cut[:], host) })
}

// withFailure tries two ranks, and adds them to a list if they fail.
func (j *job) withFailure(failures []results.ContactFailure, a, b int) []results.ContactFailure {
	failure := results.ContactFailure{A: min(a, b), B: max(a, b)}
	first, second := j.host(a), j.host(b)
	switch {
	case first == second:
	case slices.Contains(j.Cuts, [2]int{first, second}), slices.Contains(j.Cuts, [2]int{second, first}):
		return append(failures, failure)
	case j.crawls(first) || j.crawls(second):
		// A few dozen round trips end in several seconds, and none of them stalls.
		failure.Passed, failure.Pending, failure.Trips, failure.ElapsedNs = 408, 416, 51, 36e8
		return append(failures, failure)
	}
	return failures
}
