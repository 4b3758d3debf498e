package acceptplan

import (
	"maps"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/results"
)

// unknownHost stands in a failed contact for a rank that never said where it is.
const unknownHost = ""

// secondLookMostHosts is about the most that a second look takes, since it tries all their pairs at length.
// That has room for a whole switch. The failures of any further hosts are planned around without a second look.
const secondLookMostHosts = 128

// A hostPair names two hosts whose first contact failed.
type hostPair struct{ a, b string }

// secondLookHosts picks the hosts for a second try at a failed contact: each likely culprit, a few hosts that it
// failed with, and a few that failed with none. The last show whether the partners themselves are healthy.
func secondLookHosts(contact *results.Contact) []string {
	pairs := failedHostPairs(contact)
	failures := map[string]int{}
	for _, pair := range pairs {
		failures[pair.a]++
		failures[pair.b]++
	}
	chosen := map[string]bool{}
	partnersOf := map[string]int{}
	for _, pair := range pairs {
		culprit, partner := pair.a, pair.b
		if failures[partner] > failures[culprit] {
			culprit, partner = partner, culprit
		}
		partnersOf[culprit]++
		hasRoom := chosen[culprit] || len(chosen) < secondLookMostHosts
		if hasRoom && partnersOf[culprit] <= secondLookPartners && pair.isKnown() {
			chosen[culprit] = true
			chosen[partner] = true
		}
	}
	bystanders := slices.DeleteFunc(slices.Clone(contact.Hosts), func(host string) bool {
		return host == unknownHost || failures[host] > 0
	})
	hosts := slices.Collect(maps.Keys(chosen))
	hosts = append(hosts, graph.FirstFew(slices.Compact(bystanders), secondLookBystanders)...)
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func (p hostPair) isKnown() bool { return p.a != unknownHost && p.b != unknownHost }

// failedHostPairs lists each pair of hosts once, however many pairs of their ranks failed.
func failedHostPairs(contact *results.Contact) []hostPair {
	var pairs []hostPair
	listed := map[hostPair]bool{}
	for _, failure := range contact.Failures {
		pair := hostPair{a: contact.Hosts[failure.A], b: contact.Hosts[failure.B]}
		if listed[pair] && pair.isKnown() {
			continue
		}
		listed[pair] = true
		listed[hostPair{a: pair.b, b: pair.a}] = true
		pairs = append(pairs, pair)
	}
	return pairs
}

// unreachable has, for each host, the hosts that it cannot reach.
type unreachable map[string]map[string]bool

func (u unreachable) add(host, other string) {
	if u[host] == nil {
		u[host] = map[string]bool{}
	}
	u[host][other] = true
}

// attemptsAroundCuts divides the hosts into sets that have no failed pair inside. The first set is the main launch.
// Each of the others gets a few of its hosts, so that it too is measured against healthy ones.
func attemptsAroundCuts(s *survey.Survey, from attempt) []attempt {
	cuts := unreachable{}
	for pair := range s.Reach.Failed {
		cuts.add(s.Hosts[pair.Src], s.Hosts[pair.Dst])
		cuts.add(s.Hosts[pair.Dst], s.Hosts[pair.Src])
	}
	sets := cuts.divide(measurable(s, from.hosts))
	attempts := make([]attempt, len(sets))
	for i, hosts := range sets {
		next := attempt{hosts: hosts, depth: from.depth, patient: from.patient}
		if i > 0 {
			next.hosts = cuts.withHealthyPartners(hosts, attempts[0].hosts)
			// A side launch that fails in its turn gets one more try.
			next.depth = max(from.depth, maxDepth-1)
		}
		slices.SortFunc(next.hosts, func(a, b string) int { return s.Index(a) - s.Index(b) })
		attempts[i] = next
	}
	return attempts
}

// measurable leaves out the hosts that no launch should have.
func measurable(s *survey.Survey, hosts []string) []string {
	var unwanted []string
	// Even the launcher may hardly get through to hosts that are too slow or too lossy to be measured.
	for _, cut := range s.Reach.Degraded {
		unwanted = append(unwanted, s.Names(cut.Hosts...)...)
	}
	// Of the hosts that have one address, any one can be measured, but no two together.
	for _, duplicate := range s.Reach.Duplicates {
		unwanted = append(unwanted, duplicate.Hosts[1:]...)
	}
	return graph.Without(hosts, unwanted)
}

// divide puts each host in the first set whose hosts it can all reach. Hosts with fewer failures choose first.
func (u unreachable) divide(hosts []string) [][]string {
	slices.SortStableFunc(hosts, func(a, b string) int { return len(u[a]) - len(u[b]) })
	var sets [][]string
	setOf := map[string]int{}
	for _, host := range hosts {
		barred := map[int]bool{}
		for other := range u[host] {
			if set, isPlaced := setOf[other]; isPlaced {
				barred[set] = true
			}
		}
		set := 0
		for barred[set] {
			set++
		}
		if set == len(sets) {
			sets = append(sets, nil)
		}
		sets[set] = append(sets[set], host)
		setOf[host] = set
	}
	return sets
}

// withHealthyPartners adds the first few candidates that reach all the hosts. The candidates reach each other.
func (u unreachable) withHealthyPartners(hosts, candidates []string) []string {
	barred := map[string]bool{}
	for _, host := range hosts {
		maps.Copy(barred, u[host])
	}
	wanted := len(hosts) + healthyPartners
	for _, candidate := range candidates {
		if len(hosts) < wanted && !barred[candidate] {
			hosts = append(hosts, candidate)
		}
	}
	return hosts
}
