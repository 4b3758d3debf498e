package sweep

import (
	"cmp"
	"slices"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// teams picks the ranks for each curve from those that really started.
func (p Plan) teams(start *results.Start) (teams [][]int, skips []*results.Skip) {
	byHost := start.RanksByHost()
	if len(p.Hosts) > 1 && len(byHost) == 1 {
		skips = append(skips, p.skipBetweenHosts(start.Hosts[0].Name))
	}
	if p.kernel().Teams == catalog.OnePair || start.ByDistance {
		return p.onePairTeams(start), skips
	}
	for _, ppn := range givenOrZero(p.PPN) {
		for _, ranks := range givenOrZero(p.Ranks) {
			team, skip := p.team(start, ranks, ppn)
			if skip != nil {
				skips = append(skips, skip)
			}
			isKnown := slices.ContainsFunc(teams, func(known []int) bool { return slices.Equal(known, team) })
			if team != nil && !isKnown {
				teams = append(teams, team)
			}
		}
	}
	return teams, skips
}

// givenOrZero returns the values to sweep. Zero stands for a value that the user left open.
func givenOrZero(values []int) []int {
	if values == nil {
		return []int{0}
	}
	return values
}

// onePairTeams returns the pairs within a host and a pair between hosts, as far as the ranks allow.
func (p Plan) onePairTeams(start *results.Start) [][]int {
	teams := start.PairsWithinHost()
	if p.Compared {
		teams = teams[:min(len(teams), 1)]
	}
	if byHost := start.RanksByHost(); len(byHost) > 1 {
		teams = append(teams, []int{byHost[0][0], byHost[1][0]})
	}
	return teams
}

// team picks that many ranks, with ppn on each host. The Skip, if any, says why the team is nil or smaller.
func (p Plan) team(start *results.Start, ranks, ppn int) ([]int, *results.Skip) {
	team := pickRanks(start.RanksByHost(), cmp.Or(ranks, plan.MaxRanks), ppn)
	needed := max(fewestRanks, ranks)
	switch {
	case len(team) < needed:
		return nil, p.skipTooFewRanks(needed, ppn)
	case p.Variants[0].Root >= len(team):
		return nil, p.skipWithoutRoot(len(team))
	case p.kernel().Teams != catalog.Pairs:
		return team, nil
	}
	team, unpaired := pairUp(start, team)
	if unpaired != nil {
		return team, p.skipUnpaired(start, team, unpaired)
	}
	return team, nil
}

// pickRanks takes up to that many ranks: ppn from each host in turn, or with no ppn as evenly as the hosts allow.
func pickRanks(byHost [][]int, most, ppn int) (team []int) {
	if ppn == 0 {
		for host, count := range evenCounts(byHost, most) {
			team = append(team, byHost[host][:count]...)
		}
		return team
	}
	for _, local := range byHost {
		if len(local) >= ppn {
			count := min(ppn, most-len(team))
			team = append(team, local[:count]...)
		}
	}
	return team
}

// evenCounts deals up to that many ranks to the hosts, one to each in turn, and returns how many each host got.
func evenCounts(byHost [][]int, most int) []int {
	counts := make([]int, len(byHost))
	widest := len(slices.MaxFunc(byHost, func(a, b []int) int { return len(a) - len(b) }))
	dealt := 0
	for turn := range widest {
		for host, local := range byHost {
			if dealt < most && turn < len(local) {
				counts[host]++
				dealt++
			}
		}
	}
	return counts
}

// pairUp makes senders and then receivers of ranks that are in the order of their hosts. Where they span hosts,
// it leaves out the pairs within one host, whose bytes would be credited to the network.
func pairUp(start *results.Start, ranks []int) (team, unpaired []int) {
	pairs := len(ranks) / 2
	if len(ranks)%2 == 1 {
		unpaired = append(unpaired, ranks[pairs])
	}
	locality := start.Locality(ranks...)
	var senders, receivers []int
	for i, receiver := range ranks[len(ranks)-pairs:] {
		sender := ranks[i]
		if start.Locality(sender, receiver) != locality {
			unpaired = append(unpaired, sender, receiver)
			continue
		}
		senders = append(senders, sender)
		receivers = append(receivers, receiver)
	}
	return append(senders, receivers...), unpaired
}
