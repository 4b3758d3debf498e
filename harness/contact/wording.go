package contact

import (
	"fmt"
	"strings"

	"commbench/results"
	"commbench/results/words"
)

// Fault sums up a failed contact, by the first pair that failed.
func Fault(c *results.Contact) *results.Fault {
	first := c.Failures[0]
	one := words.NameRanks([]int{first.A}, c.Hosts)
	other := words.NameRanks([]int{first.B}, c.Hosts)
	message := fmt.Sprintf("%s and %s %s (pairs that failed: %d). %s",
		one, other, describe(first), len(c.Failures), nextStep(c.Duplicate))
	return &results.Fault{Kind: results.FaultContact, Message: message}
}

func describe(failure results.ContactFailure) string {
	switch symptomOf(failure) {
	case tooSlow:
		return "hardly reach each other, as across a link that is very slow or lossy"
	case fellSilent:
		return fmt.Sprintf("exchanged %d bytes and then fell silent, as across an MTU black hole "+
			"or a link that is very slow or lossy", failure.Passed)
	}
	return "cannot reach each other"
}

func nextStep(duplicate *results.DuplicateAddress) string {
	if duplicate == nil {
		return "'commbench accept' finds the cause"
	}
	firstTwo := duplicate.Hosts[:min(len(duplicate.Hosts), 2)]
	return fmt.Sprintf("%s both have the address %s on %s, so a library that dials it reaches its own host. %s",
		strings.Join(firstTwo, " and "), duplicate.Address, duplicate.Interface, Remedy(duplicate))
}

// Remedy says how to keep MPI from using a duplicate address.
func Remedy(d *results.DuplicateAddress) string {
	return fmt.Sprintf("Keep MPI off %s with --env %s, and set the same for your jobs. "+
		"If that does not help, look for a firewall, which would give the same silence", d.Interface, d.Setting)
}
