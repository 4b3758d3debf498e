package blame

import (
	"maps"
	"slices"

	"commbench/results"
)

// integrity is what the checks of data showed, by pair of hosts.
type integrity struct {
	// wrong has the pairs between which data arrived wrong, and checked how many messages each pair had right.
	wrong   map[Edge]bool
	checked map[Edge]int64
}

// readIntegrity takes in every launch afresh, since there are few such records.
func (s *Survey) readIntegrity(run *results.Run) integrity {
	in := integrity{wrong: map[Edge]bool{}, checked: map[Edge]int64{}}
	for _, launch := range run.Launches {
		pair := func(a, b int) Edge { return Edge{s.Index(launch.Start.Host(a)), s.Index(launch.Start.Host(b))}.Pair() }
		for _, record := range launch.Integrity {
			for i, team := range record.Teams {
				in.checked[pair(team[0], team[len(team)/2])] += record.Messages[i]
			}
		}
		for _, fault := range launch.Faults {
			if fault.Kind != results.FaultCorruption || len(fault.Ranks) != 2 {
				continue
			}
			if e := pair(fault.Ranks[0], fault.Ranks[1]); e.Src != e.Dst {
				in.wrong[e] = true
			}
		}
	}
	return in
}

// Corruption is the reading of data that arrived wrong.
type Corruption struct {
	// Hosts have wrong data with several partners, which have less of it with others.
	Hosts []int
	// Retest lists the pairs whose messages should be checked at length.
	Retest []Edge
	// Checked counts, for each host, the messages that it received and found right, one by one.
	Checked []int64
}

// JudgeCorruption names the hosts that spoil data. A pair counts as retested once it has had that many messages right.
func (s *Survey) JudgeCorruption(run *results.Run, enough int64) Corruption {
	in := s.readIntegrity(run)
	c := Corruption{Checked: make([]int64, len(s.Hosts))}
	for e, messages := range in.checked {
		c.Checked[e.Src] += messages
		c.Checked[e.Dst] += messages
	}
	partners := partnersIn(slices.SortedFunc(maps.Keys(in.wrong), compareEdges))
	involved := slices.Sorted(maps.Keys(partners))
	for _, host := range involved {
		witnesses := slices.DeleteFunc(slices.Clone(partners[host]), func(p int) bool {
			return len(partners[p]) >= len(partners[host])
		})
		if len(witnesses) >= confirmations {
			c.Hosts = append(c.Hosts, host)
		}
	}
	isCulprit := func(host int) bool { return slices.Contains(c.Hosts, host) }
	noGroups := make([]int, len(s.Hosts))
	for _, host := range involved {
		if isCulprit(host) || !slices.ContainsFunc(partners[host], func(p int) bool { return !isCulprit(p) }) {
			continue
		}
		// Its partners are hosts that have had nothing wrong, or wrong data with it alone.
		tried := s.nearest(host, noGroups, attempts-1, func(p int) bool {
			return s.Testable(Edge{host, p}) && (partners[p] == nil || slices.Equal(partners[p], []int{host}))
		})
		for _, p := range tried {
			if e := (Edge{host, p}).Pair(); !in.wrong[e] && in.checked[e] < enough {
				c.Retest = append(c.Retest, e)
			}
		}
	}
	return c
}

// partnersIn lists, for each host, the other ends of its pairs.
func partnersIn(pairs []Edge) map[int][]int {
	partners := map[int][]int{}
	for _, e := range pairs {
		partners[e.Src] = append(partners[e.Src], e.Dst)
		partners[e.Dst] = append(partners[e.Dst], e.Src)
	}
	return partners
}
