package acceptplan

import (
	"fmt"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/results"
)

// A focus is tested with nearPartners, which tell its own link from its switch's, and with farPartners beyond that
// switch. That leaves two healthy partners to confirm a fault, even if half of them are bad.
const (
	nearPartners = 3
	farPartners  = 2
)

// Focus narrows an acceptance down to some of its hosts and a few partners for each.
func Focus(acceptance *results.Acceptance, names []string) error {
	var roster graph.Roster
	roster.Add(acceptance.Hosts...)
	find := roster.Matcher()
	var focus []int
	for _, name := range names {
		host, known := find(name)
		if !known {
			return fmt.Errorf("--focus names %s, which is not among the hosts. Add it to them", name)
		}
		focus = append(focus, host)
	}
	chosen := withPartners(focus, graph.Membership(len(roster.Hosts), roster.Groups(acceptance.Switches)))
	acceptance.Focus = roster.Names(focus...)
	acceptance.Hosts = roster.Names(chosen...)
	return nil
}

// withPartners gives several hosts of a focus their far partners together.
func withPartners(focus, groupOf []int) []int {
	inFocus := make([]bool, len(groupOf))
	for _, host := range focus {
		inFocus[host] = true
	}
	chosen := slices.Clone(focus)
	for _, host := range focus {
		chosen = append(chosen, graph.Nearest(host, groupOf, nearPartners, func(other int) bool {
			return !inFocus[other]
		})...)
	}
	for i := range farPartners {
		far := (focus[0] + (i+1)*len(groupOf)/(farPartners+1)) % len(groupOf)
		isNew := func(other int) bool { return !slices.Contains(chosen, other) }
		if isNew(far) {
			chosen = append(chosen, far)
		} else {
			chosen = append(chosen, graph.Nearest(far, groupOf, 1, isNew)...)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}
