package cables

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/fabric"
)

// A fault is a set of links of which at least one is bad, with the symptoms that show it.
type fault struct {
	links    []link
	symptoms []*symptom
}

func (f *fault) confirmations() int {
	sum := 0
	for _, s := range f.symptoms {
		sum += s.confirmations
	}
	return sum
}

// A blame sorts the symptoms of one kind by what explains them.
type blame struct {
	network
	lossy bool
	// needed is how many confirmations a fault needs.
	needed int
	faults []*fault
	// badHosts has the adapters that are bad themselves. The survey names those.
	badHosts map[link]bool

	// ofHosts have a bad host, and explained cross a fault. open have a suspect cable and no explanation yet.
	ofHosts, explained, open []*symptom
	// strays have no suspect at all, so the routes do not explain them.
	strays []*symptom
}

func blameLoss(n network, symptoms []*symptom) *blame {
	b := &blame{network: n, lossy: true, needed: lossConfirmations, open: symptoms}
	b.sort()
	return b
}

// blameSpeed takes the loss as known, since lost packets slow a stream down too.
func blameSpeed(loss *blame, symptoms []*symptom) *blame {
	b := &blame{network: loss.network, needed: slowConfirmations, open: symptoms}
	b.explained = b.take(func(s *symptom) bool {
		hasLossyHost := loss.badHosts[b.sending(s.Src).link()] || loss.badHosts[b.sending(s.Dst).link()]
		isCrossed := func(f *fault) bool { return b.crosses(s.Path, f.links) }
		return hasLossyHost || slices.ContainsFunc(loss.faults, isCrossed)
	})
	b.sort()
	return b
}

func (b *blame) sort() {
	b.findBadHosts()
	b.ofHosts = b.take(func(s *symptom) bool { return slices.ContainsFunc(s.links(), b.isBadHost) })
	b.nameSingleCables()
	b.nameGroups()
	b.strays = b.take(func(s *symptom) bool { return len(s.suspects) == 0 && b.leafOf(s.Src) != b.leafOf(s.Dst) })
	b.take(func(s *symptom) bool { return !slices.ContainsFunc(s.suspects, b.isHop) })
}

func (b *blame) isBadHost(l link) bool { return b.badHosts[l] }

// take removes some of the open symptoms, and returns them.
func (b *blame) take(matches func(*symptom) bool) []*symptom {
	var taken, left []*symptom
	for _, s := range b.open {
		if matches(s) {
			taken = append(taken, s)
		} else {
			left = append(left, s)
		}
	}
	b.open = left
	return taken
}

// confirmedByLink lists the confirmed open symptoms of each suspect link.
func (b *blame) confirmedByLink() map[link][]*symptom {
	byLink := map[link][]*symptom{}
	for _, s := range b.open {
		if s.confirmations == 0 {
			continue
		}
		for _, l := range s.links() {
			byLink[l] = append(byLink[l], s)
		}
	}
	return byLink
}

// findBadHosts finds the adapters whose bad paths have no suspect cable in common. It begins with the paths on which
// only one adapter is suspect, since a path to a bad host says nothing about its other end.
func (b *blame) findBadHosts() {
	isAdapter := func(l link) bool { return !b.isCable(l) }
	b.badHosts = b.hostsWithoutCommonCable(isAdapter)
	maps.Copy(b.badHosts, b.hostsWithoutCommonCable(b.isBadHost))
}

// hostsWithoutCommonCable passes over the paths on which some other suspect is an excuse for an adapter.
func (b *blame) hostsWithoutCommonCable(isExcuse func(link) bool) map[link]bool {
	bad := map[link]bool{}
	for l, symptoms := range b.confirmedByLink() {
		if b.isCable(l) {
			continue
		}
		f := fault{symptoms: slices.DeleteFunc(symptoms, func(s *symptom) bool {
			return slices.ContainsFunc(s.links(), func(other link) bool { return other != l && isExcuse(other) })
		})}
		if f.confirmations() >= hostConfirmations && !slices.ContainsFunc(commonLinks(f.symptoms), b.isCable) {
			bad[l] = true
		}
	}
	return bad
}

// nameSingleCables names each cable that is the only suspect on enough paths. The slowest come first, since a very
// slow cable also holds up the acknowledgements of streams that go the other way.
func (b *blame) nameSingleCables() {
	byLink := b.confirmedByLink()
	for _, s := range b.open {
		links := s.links()
		if len(links) != 1 || !b.isCable(links[0]) {
			continue
		}
		isAmbiguous := func(s *symptom) bool { return len(s.links()) > 1 || slices.Contains(b.explained, s) }
		b.name(&fault{links: links, symptoms: slices.DeleteFunc(byLink[links[0]], isAmbiguous)})
		delete(byLink, links[0])
	}
}

// nameGroups takes the bad paths that have suspects in common. It names the links that lie on all of them,
// or all their suspects if no cable does.
func (b *blame) nameGroups() {
	var groups []*fault
	for _, s := range b.open {
		if s.confirmations > 0 && slices.ContainsFunc(s.suspects, b.isHop) {
			groups = append(groups, &fault{links: s.links(), symptoms: []*symptom{s}})
		}
	}
	for _, group := range mergeOverlapping(groups) {
		if common := commonLinks(group.symptoms); slices.ContainsFunc(common, b.isCable) {
			group.links = common
		}
		b.name(group)
	}
}

// name accepts a fault if it is confirmed, and lets it explain the paths that cross it in either direction.
func (b *blame) name(f *fault) {
	if f.confirmations() < b.needed {
		return
	}
	b.faults = append(b.faults, f)
	b.explained = append(b.explained, b.take(func(s *symptom) bool { return b.crosses(s.Path, f.links) })...)
}

// crosses reports whether a path, or the way back, has one of some links. They must be sorted.
func (n network) crosses(path Path, links []link) bool {
	return slices.ContainsFunc(n.bothWays(path), func(p part) bool {
		_, found := slices.BinarySearch(links, p.link())
		return found
	})
}

func commonLinks(symptoms []*symptom) []link {
	common := symptoms[0].links()
	for _, s := range symptoms[1:] {
		links := s.links()
		common = slices.DeleteFunc(common, func(l link) bool { return !slices.Contains(links, l) })
	}
	return common
}

// mergeOverlapping joins the faults that have a link in common.
func mergeOverlapping(faults []*fault) []*fault {
	var merged []*fault
	for _, f := range faults {
		merged = slices.DeleteFunc(merged, func(other *fault) bool {
			overlaps := slices.ContainsFunc(f.links, func(l link) bool { return slices.Contains(other.links, l) })
			if overlaps {
				f = &fault{links: union(f.links, other.links), symptoms: slices.Concat(other.symptoms, f.symptoms)}
			}
			return overlaps
		})
		merged = append(merged, f)
	}
	slices.SortFunc(merged, func(a, b *fault) int { return cmp.Compare(a.links[0], b.links[0]) })
	return merged
}

func union(a, b []link) []link {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// widened returns the faults, with those that could be one cause joined. tested has the cables of each switch that
// some path crossed.
func (b *blame) widened(tested [][]link) []*fault {
	var faults []*fault
	for _, f := range b.faults {
		suspect := b.suspectsWith(f)
		links := union(f.links, b.besideOnOneHost(f))
		// If no cable of a switch is healthy, the switch may be bad, or may spread each stream over all its cables.
		for _, s := range b.switchesOf(f.links) {
			if !slices.ContainsFunc(tested[s], func(l link) bool { return !suspect[l] }) {
				links = union(links, tested[s])
			}
		}
		faults = append(faults, &fault{links: links, symptoms: f.symptoms})
	}
	return mergeOverlapping(faults)
}

// suspectsWith marks a fault's links, and the suspects of the bad paths that it does not explain.
func (b *blame) suspectsWith(f *fault) map[link]bool {
	links := slices.Clone(f.links)
	for _, s := range slices.Concat(b.explained, b.open) {
		if !s.once && !b.crosses(s.Path, f.links) {
			links = append(links, s.links()...)
		}
	}
	suspect := map[link]bool{}
	for _, l := range links {
		suspect[l] = true
	}
	return suspect
}

// besideOnOneHost is for a fault that shows only on the paths to one host, and so rests on one entry in the routes.
// It returns the links of the other faults at that host's leaf, since that entry may be stale and lead through them.
func (b *blame) besideOnOneHost(f *fault) []link {
	var links []link
	first := f.symptoms[0]
	for _, adapter := range []int{first.Src, first.Dst} {
		leadsElsewhere := func(s *symptom) bool { return s.Dst != adapter && (!b.lossy || s.Src != adapter) }
		if slices.ContainsFunc(f.symptoms, leadsElsewhere) {
			continue
		}
		for _, other := range b.faults {
			if slices.Contains(b.switchesOf(other.links), b.leafOf(adapter)) {
				links = append(links, other.links...)
			}
		}
	}
	return links
}

// switchesOf returns the switches at the ends of the cables among some links.
func (n network) switchesOf(links []link) []int {
	var switches []int
	for _, l := range links {
		if n.isCable(l) {
			switches = append(switches, n.Cables[l].Ends[0].Switch, n.Cables[l].Ends[1].Switch)
		}
	}
	slices.Sort(switches)
	return slices.Compact(switches)
}

// badHops returns the directions of a fault's cables that are suspect.
func (b *blame) badHops(f *fault) []fabric.Hop {
	var hops []fabric.Hop
	for _, s := range slices.Concat(b.explained, f.symptoms) {
		for _, p := range s.suspects {
			if b.isHop(p) && slices.Contains(f.links, p.link()) {
				hops = append(hops, fabric.Hop(p))
			}
		}
	}
	slices.Sort(hops)
	return slices.Compact(hops)
}
