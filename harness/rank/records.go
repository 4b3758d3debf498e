package rank

import (
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/results"
)

// records puts the ranks' outcomes together. A team whose data arrived wrong has a Fault and no figures.
func (r *rank) records(step *plan.Step, outcomes []outcome) (records []results.Record) {
	round := &results.Round{
		Kernel: step.Kernel, Purpose: step.Purpose, Bytes: step.Bytes, Window: step.Window, Ended: time.Now().UTC(),
		Stalled: map[int]results.Stalled{}, Shrunk: map[int]int64{},
	}
	integrity := &results.Integrity{Variant: step.Variant, Bytes: step.Bytes}
	for _, team := range step.Teams {
		first := outcomes[team[0]]
		faulty := slices.IndexFunc(team, func(rank int) bool { return outcomes[rank].Fault != nil })
		switch {
		case faulty >= 0:
			records = append(records, results.Record{Fault: outcomes[team[faulty]].Fault})
		case step.CheckEach:
			integrity.Teams = append(integrity.Teams, team)
			integrity.Messages = append(integrity.Messages, first.Checked)
		case step.Turns != nil:
			records = append(records, results.Record{Alternation: &results.Alternation{
				Variant: step.Variant, Team: team, Sizes: step.Turns.Sizes, TurnsNs: first.TurnsNs,
			}})
		case first.Figures != nil:
			addTeam(round, team, outcomes)
			round.Add(r.traffic(team, outcomes))
		case first.Point != nil:
			for i, rank := range team {
				member := outcomes[rank].Member
				member.LastIn = first.Point.Members[i].LastIn
				first.Point.Members[i] = member
			}
			first.Point.Traffic = r.traffic(team, outcomes)
			records = append(records, results.Record{Point: first.Point})
		default:
			// The first rank was told of wrong data that no rank had seen, so that word itself was wrong.
			panic(ErrDamaged)
		}
	}
	if integrity.Teams != nil {
		records = append(records, results.Record{Integrity: integrity})
	}
	if round.Src != nil {
		if slices.Max(round.Streams) == 1 {
			round.Streams = nil
		}
		records = append(records, results.Record{Round: round})
	}
	return records
}

func (r *rank) traffic(team []int, outcomes []outcome) (traffic results.Traffic) {
	for _, rank := range team {
		if counters := outcomes[rank].Counters; len(counters) > 0 {
			traffic.Add(results.Traffic{Hosts: map[int]results.Counters{r.places.HostOf[rank]: counters}})
		}
	}
	return traffic
}

func addTeam(round *results.Round, team []int, outcomes []outcome) {
	f := outcomes[team[0]].Figures
	if f.Stalled.Count > 0 {
		round.Stalled[len(round.Src)] = f.Stalled
	}
	if f.Shrunk > 0 {
		round.Shrunk[len(round.Src)] = f.Shrunk
	}
	var starved float32
	for _, rank := range team {
		starved = max(starved, outcomes[rank].Member.Starved)
	}
	round.Src = append(round.Src, int32(team[0]))
	round.Dst = append(round.Dst, int32(team[len(team)/2]))
	round.Streams = append(round.Streams, int32(len(team)/2))
	round.Samples = append(round.Samples, f.Samples)
	round.Starved = append(round.Starved, starved)
	round.MinUs = append(round.MinUs, f.MinUs)
	round.MedianUs = append(round.MedianUs, f.MedianUs)
	round.MaxUs = append(round.MaxUs, f.MaxUs)
}
