// Package contact explains a failed first contact, in which the ranks try each other before anything is measured.
// It serves both the supervisor and the ranks that run under the user's own launcher.
package contact

import "commbench/results"

// A symptom is how the exchange of a pair of ranks failed.
type symptom int

const (
	// noAnswer is a pair between which nothing passed.
	noAnswer symptom = iota
	// tooSlow is a pair that made progress, but too little.
	tooSlow
	// fellSilent is a pair that exchanged small messages, and then nothing.
	fellSilent
)

func symptomOf(failure results.ContactFailure) symptom {
	switch {
	case failure.Stalls > 0:
		return tooSlow
	case failure.Passed <= 0:
		return noAnswer
	case float64(failure.StalledNs) < mostStalledShare*float64(failure.ElapsedNs):
		return tooSlow
	}
	return fellSilent
}
