package survey

import (
	"commbench/harness/accept/graph"
	"commbench/results"
)

// Integrity counts the wrong messages among those that were checked.
type Integrity struct {
	// Pairs counts the messages that were checked one by one.
	Pairs map[graph.Edge]Tally
	// Hosts and All count those too. Once any message was wrong, they add the few that the timed streams checked.
	Hosts []Tally
	All   Tally
	// Right counts, for each host, the messages that it checked one by one and found right.
	Right []int64
}

// ReadIntegrity counts the checked messages of a run. There are few such records, so it reads them all each time.
func (s *Survey) ReadIntegrity(run *results.Run) *Integrity {
	integrity := &Integrity{
		Pairs: map[graph.Edge]Tally{},
		Hosts: make([]Tally, len(s.Hosts)),
		Right: make([]int64, len(s.Hosts)),
	}
	for _, launch := range run.Launches {
		integrity.addLaunch(launch, &s.Roster)
	}
	if integrity.All.Events > 0 {
		for e := range s.Bandwidths.Measured() {
			integrity.addToHosts(e, Tally{Trials: checkedPerStream})
		}
	}
	return integrity
}

func (in *Integrity) addLaunch(launch *results.Launch, roster *graph.Roster) {
	pairOf := func(rank, partner int) graph.Edge {
		return graph.Pair(roster.Index(launch.Start.Host(rank)), roster.Index(launch.Start.Host(partner)))
	}
	for _, record := range launch.Integrity {
		for i, team := range record.Teams {
			pair := pairOf(team[0], team[len(team)/2])
			in.addToPair(pair, Tally{Trials: float64(record.Messages[i])})
			in.Right[pair.Src] += record.Messages[i]
			in.Right[pair.Dst] += record.Messages[i]
		}
	}
	for _, fault := range launch.Faults {
		if fault.Kind == results.FaultCorruption && len(fault.Ranks) == 2 {
			pair := pairOf(fault.Ranks[0], fault.Ranks[1])
			in.addToPair(pair, Tally{Events: 1, Trials: float64(max(1, fault.Checked))})
		}
	}
}

func (in *Integrity) addToPair(pair graph.Edge, t Tally) {
	if pair.Src != pair.Dst {
		in.Pairs[pair] = in.Pairs[pair].Plus(t)
		in.addToHosts(pair, t)
	}
}

func (in *Integrity) addToHosts(e graph.Edge, t Tally) {
	in.Hosts[e.Src] = in.Hosts[e.Src].Plus(t)
	in.Hosts[e.Dst] = in.Hosts[e.Dst].Plus(t)
	in.All = in.All.Plus(t)
}
