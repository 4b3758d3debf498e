package rank

import (
	"cmp"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/harness/stats"
	"commbench/kernels"
	"commbench/results"
)

// An outcome is one rank's share of a step's result.
type outcome struct {
	Member   results.Member
	Counters results.Counters `json:",omitempty"`
	Fault    *results.Fault   `json:",omitempty"`
	// Unsupported is set on every rank of a team that could not set its task up.
	Unsupported *kernels.Unsupported `json:",omitempty"`
	// A team's first rank has one of these, as the step asks.
	Point   *results.Measurement `json:",omitempty"`
	Figures *figures             `json:",omitempty"`
	Checked int64                `json:",omitempty"`
	TurnsNs [][]float64          `json:",omitempty"`
}

// figures are one team's entries in a round.
type figures struct {
	Samples                int32
	MinUs, MedianUs, MaxUs float32
	Delayed                float32         `json:",omitempty"`
	Stalled                results.Stalled `json:",omitzero"`
	// Shrunk is the bytes of a window that was made smaller to fit.
	Shrunk int64 `json:",omitempty"`
}

// figuresOf keeps little of a point, since a survey has one for every pair.
func figuresOf(point *results.Measurement) *figures {
	summary := stats.Summarise(point.Times())
	f := &figures{
		Samples:  int32(summary.Count),
		MinUs:    float32(summary.Min / 1e3),
		MedianUs: float32(summary.Median / 1e3),
		MaxUs:    float32(summary.Max / 1e3),
		Delayed:  float32(stats.DelayedShare(point.Times(), summary.Median)),
	}
	stalls := stats.Stalls(point.Times(), summary.Median)
	if stalls > 0 && point.Slowest != nil {
		kept := min(int(stalls), results.KeptStalls, len(point.Slowest))
		f.Stalled = results.Stalled{Count: stalls, Worst: point.Slowest[:kept]}
	}
	return f
}

// A recorder puts the ranks' outcomes of one step together.
type recorder struct {
	step *plan.Step
	// outcomes and hostOf have an entry for each rank of the launch.
	outcomes []outcome
	hostOf   []int

	records   []results.Record
	integrity results.Integrity
	round     results.Measurement
}

// stepRecords returns the records of a step. A team whose data arrived wrong has a Fault and no figures.
func stepRecords(step *plan.Step, outcomes []outcome, hostOf []int) []results.Record {
	r := &recorder{step: step, outcomes: outcomes, hostOf: hostOf}
	r.integrity = results.Integrity{Variant: step.Variant, Bytes: step.Bytes}
	r.round = results.Measurement{
		Variant: step.Variant,
		Purpose: step.Purpose,
		Bytes:   step.Bytes,
		Window:  step.Window,
		Ended:   time.Now().UTC(),
		Pairs:   &results.Pairs{Stalled: map[int]results.Stalled{}, Shrunk: map[int]int64{}},
	}
	for i, team := range step.AllTeams() {
		if fault := r.faultOf(team); fault != nil {
			r.records = append(r.records, results.Record{Fault: fault})
		} else if i < len(step.Teams) {
			r.addTeam(team)
		}
	}
	if r.integrity.Teams != nil {
		r.records = append(r.records, results.Record{Integrity: &r.integrity})
	}
	if r.round.Src != nil {
		if slices.Max(r.round.Streams) == 1 {
			r.round.Streams = nil
		}
		r.records = append(r.records, results.Record{Measurement: &r.round})
	}
	return r.records
}

func (r *recorder) faultOf(team []int) *results.Fault {
	for _, rank := range team {
		if fault := r.outcomes[rank].Fault; fault != nil {
			return fault
		}
	}
	return nil
}

func (r *recorder) addTeam(team []int) {
	first := r.outcomes[team[0]]
	switch {
	case first.Unsupported != nil:
		r.addSkip(team)
	case r.step.CheckEach:
		r.integrity.Teams = append(r.integrity.Teams, team)
		r.integrity.Messages = append(r.integrity.Messages, first.Checked)
	case r.step.Turns != nil:
		alternation := &results.Alternation{
			Variant: r.step.Variant,
			Team:    team,
			Sizes:   r.step.Turns.Sizes,
			TurnsNs: first.TurnsNs,
		}
		r.records = append(r.records, results.Record{Alternation: alternation})
	case first.Figures != nil:
		r.addToRound(team, first.Figures)
	case first.Point != nil:
		r.addPoint(team, first.Point)
	default:
		// The first rank was told of wrong data that no rank had seen, so that message itself was wrong.
		panic(relay.ErrDamaged)
	}
}

// addSkip records that a team can run no size of the step's variant.
func (r *recorder) addSkip(team []int) {
	skip := &results.Skip{Kernel: r.step.Kernel, Options: r.step.Options, Ranks: len(team), Bytes: results.EverySize}
	where := "within a host, "
	for _, rank := range team {
		if unsupported := r.outcomes[rank].Unsupported; unsupported != nil {
			skip.Reason = cmp.Or(skip.Reason, unsupported.Reason)
		}
		if r.hostOf[rank] != r.hostOf[team[0]] {
			where = "between hosts, "
		}
	}
	skip.Reason = where + skip.Reason
	r.records = append(r.records, results.Record{Skip: skip})
}

func (r *recorder) addPoint(team []int, point *results.Measurement) {
	for i, rank := range team {
		member := r.outcomes[rank].Member
		member.LastIn = point.Members[i].LastIn
		point.Members[i] = member
	}
	point.Traffic = r.traffic(team)
	r.records = append(r.records, results.Record{Measurement: point})
}

func (r *recorder) addToRound(team []int, f *figures) {
	pairs := r.round.Pairs
	index := len(pairs.Src)
	if f.Stalled.Count > 0 {
		pairs.Stalled[index] = f.Stalled
	}
	if f.Shrunk > 0 {
		pairs.Shrunk[index] = f.Shrunk
	}
	var starved float32
	for _, rank := range team {
		starved = max(starved, r.outcomes[rank].Member.Starved)
	}
	half := len(team) / 2
	pairs.Src = append(pairs.Src, int32(team[0]))
	pairs.Dst = append(pairs.Dst, int32(team[half]))
	pairs.Streams = append(pairs.Streams, int32(half))
	pairs.Samples = append(pairs.Samples, f.Samples)
	pairs.Starved = append(pairs.Starved, starved)
	pairs.MinUs = append(pairs.MinUs, f.MinUs)
	pairs.MedianUs = append(pairs.MedianUs, f.MedianUs)
	pairs.MaxUs = append(pairs.MaxUs, f.MaxUs)
	if r.step.KeepsDelays {
		pairs.Delayed = append(pairs.Delayed, f.Delayed)
	}
	r.round.Add(r.traffic(team))
}

func (r *recorder) traffic(team []int) (traffic results.Traffic) {
	for _, rank := range team {
		if counters := r.outcomes[rank].Counters; len(counters) > 0 {
			traffic.Add(results.Traffic{Hosts: map[int]results.Counters{r.hostOf[rank]: counters}})
		}
	}
	return traffic
}
