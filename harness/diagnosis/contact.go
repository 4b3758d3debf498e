package diagnosis

import (
	"maps"
	"slices"
	"time"

	"commbench/results"
)

// A pair is the two ranks of one exchange in first contact.
type pair [2]int

func pairOf(failure results.ContactFailure) pair { return pair{failure.A, failure.B} }

func (j *Job) noteFailure(failure results.ContactFailure, now time.Time) {
	if j.failures == nil {
		j.failures = map[pair]results.ContactFailure{}
		j.failed = now
	}
	j.failures[pairOf(failure)] = failure
}

// ContactFailed reports whether some rank has given up on a partner in first contact.
func (j *Job) ContactFailed() bool { return j.failures != nil }

// ContactIsOver reports whether first contact has failed, and every rank has reported on it or had the time to.
func (j *Job) ContactIsOver(now time.Time) bool {
	if !j.ContactFailed() {
		return false
	}
	if j.Step != nil {
		return now.Sub(j.failed) > lateFailuresWithin(j.Contact.Wait(j.Timeout))
	}
	allReported := !slices.ContainsFunc(j.Ranks, func(r Rank) bool { return !r.contacted })
	return allReported || now.Sub(j.failed) > j.Contact.Wait(j.Timeout)
}

// FailedContact returns the record of a first contact that has failed. hostOf names each rank's host.
func (j *Job) FailedContact(hostOf []string) *results.Contact {
	leftPairsUntried := func(r Rank) bool { return r.blocked != nil || !r.contacted }
	return &results.Contact{
		Hosts:    hostOf,
		Sparse:   j.Contact.Sparse(len(hostOf)) || slices.ContainsFunc(j.Ranks, leftPairsUntried),
		Fine:     j.Contact.Fine,
		Failures: j.linkFailures(),
	}
}

// linkFailures returns, in order, the failures that say something of their own link.
// If none does, it returns them all, since a failed contact must show some failure.
func (j *Job) linkFailures() []results.ContactFailure {
	var all, telling []results.ContactFailure
	inOrder := func(a, b pair) int { return slices.Compare(a[:], b[:]) }
	for _, ranks := range slices.SortedFunc(maps.Keys(j.failures), inOrder) {
		all = append(all, j.failures[ranks])
		if j.tellsOfItsLink(ranks) {
			telling = append(telling, j.failures[ranks])
		}
	}
	if telling == nil {
		return all
	}
	return telling
}

// tellsOfItsLink reports whether a pair's failure says something of the link between the two.
// A rank that is blocked on one partner answers no other, which says nothing of its links to those.
func (j *Job) tellsOfItsLink(ranks pair) bool {
	blockedElsewhere := false
	for _, number := range ranks {
		blocked := j.Ranks[number].blocked
		if blocked == nil {
			continue
		}
		if *blocked == ranks {
			return true
		}
		blockedElsewhere = true
	}
	return !blockedElsewhere
}
