package blame

import (
	"cmp"
	"maps"
	"slices"

	"commbench/results"
)

const (
	// A host is blamed if a fault of all hosts alike would single out one of them so in under this share of runs.
	spoilerChance = 0.005
	// A suspect's pair is checked until it has had this many wrong messages.
	mostWrong = 4
	// The partners of a suspect are checked with each other this many times as long as with it.
	controlLength = 3
)

// integrity counts wrong messages among those that were checked.
type integrity struct {
	pairs map[Edge]tally
	hosts []tally
	all   tally
	// right counts, for each host, the messages that it checked one by one and found right.
	right []int64
}

func (in *integrity) add(e Edge, t tally) {
	in.hosts[e.Src], in.hosts[e.Dst] = in.hosts[e.Src].plus(t), in.hosts[e.Dst].plus(t)
	in.all = in.all.plus(t)
}

// readIntegrity takes in every launch afresh, since there are few such records.
func (s *Survey) readIntegrity(run *results.Run) *integrity {
	n := len(s.Hosts)
	in := &integrity{pairs: map[Edge]tally{}, hosts: make([]tally, n), right: make([]int64, n)}
	for _, launch := range run.Launches {
		note := func(a, b int, t tally) Edge {
			e := Edge{s.Index(launch.Start.Host(a)), s.Index(launch.Start.Host(b))}.Pair()
			if e.Src != e.Dst {
				in.pairs[e] = in.pairs[e].plus(t)
				in.add(e, t)
			}
			return e
		}
		for _, record := range launch.Integrity {
			for i, team := range record.Teams {
				e := note(team[0], team[len(team)/2], tally{0, float64(record.Messages[i])})
				in.right[e.Src] += record.Messages[i]
				in.right[e.Dst] += record.Messages[i]
			}
		}
		for _, fault := range launch.Faults {
			if fault.Kind == results.FaultCorruption && len(fault.Ranks) == 2 {
				note(fault.Ranks[0], fault.Ranks[1], tally{1, float64(max(1, fault.Checked))})
			}
		}
	}
	// A direction that has a bandwidth had the last message of each of its batches right.
	const batches = 3
	for src := 0; src < n && in.all.events > 0; src++ {
		for dst := range n {
			if e := (Edge{src, dst}); s.Rate(e) > 0 {
				in.add(e, tally{0, batches})
			}
		}
	}
	return in
}

// Corruption is the reading of data that arrived wrong.
type Corruption struct {
	// Hosts have wrong data with several partners, and far more of it than the other hosts.
	Hosts []int
	// Retest lists the pairs whose messages should be checked at length.
	Retest []Edge
	// Checked counts, for each host, the messages that it received and found right, one by one.
	Checked []int64
}

// JudgeCorruption names the hosts that spoil data. A pair has been retested once it has had enough messages right.
func (s *Survey) JudgeCorruption(run *results.Run, enough int64) Corruption {
	in := s.readIntegrity(run)
	c := Corruption{Checked: in.right}
	wrong := slices.SortedFunc(maps.Keys(in.pairs), compareEdges)
	partners := partnersIn(slices.DeleteFunc(wrong, func(e Edge) bool { return in.pairs[e].events == 0 }))
	chance := func(host int) float64 { return in.hosts[host].chance(in.all.minus(in.hosts[host])) }
	likelier := func(a, b int) int { return cmp.Or(cmp.Compare(chance(a), chance(b)), a-b) }
	involved := slices.SortedFunc(maps.Keys(partners), likelier)
	// The likeliest culprit comes first, and accounts for its pairs.
	unexplained := func(host int) []int {
		return slices.DeleteFunc(slices.Clone(partners[host]), func(p int) bool { return slices.Contains(c.Hosts, p) })
	}
	for _, host := range involved {
		if len(unexplained(host)) >= confirmations && chance(host)*float64(len(s.Hosts)) < spoilerChance {
			c.Hosts = append(c.Hosts, host)
		}
	}
	for _, host := range involved {
		if rest := unexplained(host); len(rest) > 0 && !slices.Contains(c.Hosts, host) {
			c.Retest = append(c.Retest, s.rechecks(in, host, rest, c.Hosts, float64(enough))...)
		}
	}
	return c
}

// rechecks lists the pairs that would show whether a host is behind its wrong data with these partners.
func (s *Survey) rechecks(in *integrity, host int, wrongWith, culprits []int, enough float64) (pairs []Edge) {
	want := func(e Edge, right float64) {
		t := in.pairs[e.Pair()]
		if t.events > 0 && t.events < mostWrong && t.trials < mostWrong*enough || t.events == 0 && t.trials < right {
			pairs = append(pairs, e.Pair())
		}
	}
	usable := func(p int) bool { return s.Testable(Edge{host, p}) && !slices.Contains(culprits, p) }
	for _, p := range s.nearest(host, make([]int, len(s.Hosts)), attempts-1, usable) {
		if !slices.Contains(wrongWith, p) {
			want(Edge{host, p}, enough)
		}
	}
	if len(wrongWith) < confirmations {
		return pairs
	}
	want(Edge{wrongWith[0], wrongWith[1]}, controlLength*enough)
	for _, p := range wrongWith[:confirmations] {
		want(Edge{host, p}, enough)
	}
	return pairs
}
