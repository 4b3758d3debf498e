package allpairs

import (
	"iter"
	"slices"

	"commbench/harness/plan"
	"commbench/results"
)

// A round is pairs of ranks that are measured at the same time.
type round = [][]int

// betweenHosts yields rounds in which each host has one pair, so that no two pairs share its link.
// It makes each round when it is asked for, since all of a large cluster's would not fit in memory.
func (p Plan) betweenHosts(start *results.Start) iter.Seq[round] {
	return func(yield func(round) bool) {
		byHost := start.RanksByHost()
		widest := len(slices.MaxFunc(byHost, func(a, b []int) int { return len(a) - len(b) }))
		for number, scheduled := range plan.Screen(len(byHost), p.Partners) {
			hostPairs := plan.Pairs(len(byHost), scheduled)
			for _, choose := range p.rankChoices(number, widest) {
				pairs := choose.forEach(hostPairs, byHost)
				if pairs != nil && !yield(pairs) {
					return
				}
			}
		}
	}
}

// A rankChoice picks a rank from each of two hosts. It returns nil if one of them has too few.
type rankChoice func(src, dst []int) []int

// forEach makes a round of ranks from a round of hosts.
func (choose rankChoice) forEach(hostPairs [][2]int, byHost [][]int) (pairs round) {
	for _, hosts := range hostPairs {
		if pair := choose(byHost[hosts[0]], byHost[hosts[1]]); pair != nil {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// rankChoices has a choice for each time that two hosts are measured in the round of that number.
// widest is the most ranks that any host has.
func (p Plan) rankChoices(number, widest int) (choices []rankChoice) {
	if !p.EveryRank {
		// A host's ranks take turns from round to round.
		inTurn := func(src, dst []int) []int { return []int{src[number%len(src)], dst[number%len(dst)]} }
		return []rankChoice{inTurn}
	}
	for i := range widest {
		for j := range widest {
			choices = append(choices, func(src, dst []int) []int {
				if i >= len(src) || j >= len(dst) {
					return nil
				}
				return []int{src[i], dst[j]}
			})
		}
	}
	return choices
}

// withinHosts returns rounds of pairs inside hosts, never more at once than a machine has cores for.
func (p Plan) withinHosts(start *results.Start) (rounds []round) {
	// Hosts that share a machine share its cores, so they take their rounds one after another.
	roundsUsed := map[string]int{}
	for i, local := range start.RanksByHost() {
		host := start.Hosts[i]
		for _, pairs := range p.withinHost(local, host.Cores) {
			next := roundsUsed[host.Machine]
			if next == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[next] = append(rounds[next], pairs...)
			roundsUsed[host.Machine]++
		}
	}
	return rounds
}

// withinHost returns the rounds of one host's ranks.
func (p Plan) withinHost(ranks []int, cores int) (rounds []round) {
	for _, scheduled := range plan.Screen(len(ranks), p.Partners) {
		var pairs round
		for _, pair := range plan.Pairs(len(ranks), scheduled) {
			pairs = append(pairs, []int{ranks[pair[0]], ranks[pair[1]]})
		}
		rounds = slices.AppendSeq(rounds, slices.Chunk(pairs, max(1, cores/2)))
	}
	return rounds
}

// A checkSchedule spreads each rank's checked messages over a few of its partners.
type checkSchedule struct {
	// partners is how many partners each rank is checked with, and share is each one's part of the messages.
	partners int
	share    float64
	// checked counts the partners that each rank has been checked with.
	checked map[int]int
}

func newCheckSchedule(rounds iter.Seq[round], launches int) *checkSchedule {
	partnersOf := map[int]int{}
	for pairs := range rounds {
		for _, pair := range pairs {
			partnersOf[pair[0]]++
			partnersOf[pair[1]]++
		}
	}
	partners := mostCheckedPartners
	for _, count := range partnersOf {
		partners = min(partners, count)
	}
	return &checkSchedule{
		partners: partners,
		share:    1 / float64(partners*max(1, launches)),
		checked:  map[int]int{},
	}
}

// takeDue picks the pairs in which a rank still needs a partner, and counts them as checked.
func (c *checkSchedule) takeDue(pairs round) (due round) {
	for _, pair := range pairs {
		if min(c.checked[pair[0]], c.checked[pair[1]]) < c.partners {
			c.checked[pair[0]]++
			c.checked[pair[1]]++
			due = append(due, pair)
		}
	}
	return due
}
