package reach

import (
	"maps"
	"slices"

	"commbench/harness/accept/graph"
)

// A Cut is one host or a group of hosts that the others cannot reach, or else one link.
type Cut struct {
	// Hosts are in rising order.
	Hosts []int
	// Link says that Hosts are the two ends of one failed pair.
	Link bool
	// Pairs is how many failed pairs the cut explains.
	Pairs int
	Failure
}

// separates reports whether an edge leads from the cut's hosts to the others, or back.
func (c Cut) separates(e graph.Edge) bool {
	_, hasSrc := slices.BinarySearch(c.Hosts, e.Src)
	_, hasDst := slices.BinarySearch(c.Hosts, e.Dst)
	return hasSrc != hasDst
}

// findCuts blames a set of hosts that failed several times with the largest connected set.
// Every other failed pair is a cut link.
func findCuts(failed map[graph.Edge]Failure, connected graph.Components) []Cut {
	const largest = 1 // Membership numbers the sets from 1.
	sets := connected.Groups(1)
	setOf := graph.Membership(len(connected), sets)
	pairs := slices.SortedFunc(maps.Keys(failed), graph.CompareEdges)

	cuts := make([]Cut, len(sets))
	for _, pair := range pairs {
		larger := min(setOf[pair.Src], setOf[pair.Dst])
		smaller := max(setOf[pair.Src], setOf[pair.Dst])
		// Only the largest set is known to be healthy, and only if it has hosts that reach each other.
		if larger == largest && smaller != largest && len(sets[0].Hosts) > 1 {
			cut := &cuts[smaller-1]
			cut.Hosts = sets[smaller-1].Hosts
			cut.Pairs++
			cut.Failure = cut.plus(failed[pair])
		}
	}

	isCutOff := func(host int) bool { return cuts[setOf[host]-1].Pairs >= fewestFailedPairs }
	var links []Cut
	for _, pair := range pairs {
		betweenSets := setOf[pair.Src] != setOf[pair.Dst]
		explained := betweenSets && (isCutOff(pair.Src) || isCutOff(pair.Dst))
		if !explained {
			links = append(links, Cut{Hosts: []int{pair.Src, pair.Dst}, Link: true, Pairs: 1, Failure: failed[pair]})
		}
	}
	cuts = slices.DeleteFunc(cuts, func(cut Cut) bool { return cut.Pairs < fewestFailedPairs })
	return append(cuts, links...)
}
