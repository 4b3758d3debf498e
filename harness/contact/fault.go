package contact

import (
	"fmt"
	"strings"

	"commbench/results"
	"commbench/results/words"
)

// Fault sums up a failed contact.
func Fault(c *results.Contact) *results.Fault {
	first := c.Failures[0]
	pair := words.NameRanks([]int{first.A}, c.Hosts) + " and " + words.NameRanks([]int{first.B}, c.Hosts)
	what, next := "cannot reach each other", "'commbench accept' finds the cause"
	switch {
	case first.Stalls > 0 || first.Passed > 0 && 2*first.StalledNs < first.ElapsedNs:
		what = "hardly reach each other, as across a link that is very slow or lossy"
	case first.Passed > 0:
		what = fmt.Sprintf("exchanged %d bytes and then fell silent, as across an MTU black hole "+
			"or a link that is very slow or lossy", first.Passed)
	}
	if d := c.Duplicate; d != nil {
		named := strings.Join(d.Hosts[:min(len(d.Hosts), 2)], " and ")
		next = fmt.Sprintf("%s both have the address %s on %s, so a library that dials it reaches its own host. %s",
			named, d.Address, d.Interface, Remedy(d))
	}
	message := fmt.Sprintf("%s %s (pairs that failed: %d). %s", pair, what, len(c.Failures), next)
	return &results.Fault{Kind: results.FaultContact, Message: message}
}
