// Package surveytest writes the records of an acceptance by hand, for tests that need exact figures.
package surveytest

import (
	"commbench/harness/accept/graph"
	"commbench/kernels/catalog"
	"commbench/results"
)

// Trips is how many round trips a pair makes in each measurement of its latency.
const Trips = 10000

// streamBytes is what a stream sends in one repetition.
const streamBytes = 1e6

// Figures gives each edge its bandwidth in MB/s, or its latency in microseconds.
type Figures func(graph.Edge) float64

// A Run is an acceptance with one rank on each host, so that ranks and hosts have the same numbers.
type Run struct{ *results.Run }

// New starts a complete run of one launch, on hosts named a, b, c and so on.
func New(hosts int) Run {
	start := &results.Start{}
	acceptance := &results.Acceptance{}
	for host := range hosts {
		name := string(rune('a' + host))
		acceptance.Hosts = append(acceptance.Hosts, name)
		start.Hosts = append(start.Hosts, results.Host{Name: name})
		start.HostOf = append(start.HostOf, host)
	}
	return Run{&results.Run{
		Header:   results.Header{Format: results.FormatVersion, Kind: results.KindAccept, Acceptance: acceptance},
		Launches: []*results.Launch{{Start: start}},
		End:      &results.End{Complete: true},
	}}
}

// Survey measures every pair in both directions, each at the same time as the others.
func (r Run) Survey(mbPerS, latencyUs Figures) {
	var edges, pairs []graph.Edge
	hosts := len(r.Last().Start.Hosts)
	for src := range hosts {
		for dst := src + 1; dst < hosts; dst++ {
			pair := graph.Pair(src, dst)
			pairs = append(pairs, pair)
			edges = append(edges, pair, pair.Reverse())
		}
	}
	r.Stream(results.PurposeSurvey, mbPerS, edges...)
	r.PingPong(results.PurposeSurvey, latencyUs, pairs...)
}

// Everywhere gives every edge the same figure.
func Everywhere(figure float64) Figures {
	return func(graph.Edge) float64 { return figure }
}

// Stream adds a round of streams, and returns it for the test to change.
func (r Run) Stream(purpose results.Purpose, mbPerS Figures, edges ...graph.Edge) *results.Measurement {
	round := r.add(catalog.Bandwidth, edges, 3, func(e graph.Edge) float64 { return streamBytes / mbPerS(e) })
	round.Purpose = purpose
	round.Bytes = streamBytes
	round.Window = 1
	return round
}

// PingPong adds a round of small round trips with a latency in microseconds, and returns it for the test to change.
func (r Run) PingPong(purpose results.Purpose, us Figures, pairs ...graph.Edge) *results.Measurement {
	round := r.add(catalog.PingPong, pairs, Trips, func(e graph.Edge) float64 { return 2 * us(e) })
	round.Purpose = purpose
	return round
}

// Stalls adds the round trips of one pair, of which that many stall for 200 ms.
func (r Run) Stalls(purpose results.Purpose, pair graph.Edge, stalls int) *results.Measurement {
	const stallUs = 200e3
	round := r.PingPong(purpose, Everywhere(1), pair)
	if stalls == 0 {
		return round
	}
	stalled := results.Stalled{Count: int64(stalls)}
	for range min(stalls, results.KeptStalls) {
		stalled.Worst = append(stalled.Worst, results.Slow{Ns: stallUs * 1e3})
	}
	round.MaxUs[0] = stallUs
	round.Stalled = map[int]results.Stalled{0: stalled}
	return round
}

// Loses is like Stalls, and has the edge's source resend a packet for each stall.
func (r Run) Loses(purpose results.Purpose, e graph.Edge, packets int) {
	round := r.Stalls(purpose, e, packets)
	round.Hosts = map[int]results.Counters{e.Src: {results.Retransmitted: int64(packets)}}
}

// Checks adds messages that were checked one by one, and found right.
func (r Run) Checks(pair graph.Edge, messages int64) {
	record := &results.Integrity{Teams: [][]int{{pair.Src, pair.Dst}}, Messages: []int64{messages}}
	r.Last().Integrity = append(r.Last().Integrity, record)
}

// WrongData adds a wrong message, which was found after that many had been checked.
func (r Run) WrongData(pair graph.Edge, checked int64) {
	fault := &results.Fault{Kind: results.FaultCorruption, Ranks: []int{pair.Src, pair.Dst}, Checked: checked}
	r.Last().Faults = append(r.Last().Faults, fault)
}

func (r Run) add(k *catalog.Kernel, edges []graph.Edge, reps int32, us Figures) *results.Measurement {
	round := &results.Measurement{Variant: k.Variant(), Pairs: &results.Pairs{}}
	for _, e := range edges {
		each := float32(us(e))
		round.Src = append(round.Src, int32(e.Src))
		round.Dst = append(round.Dst, int32(e.Dst))
		round.Samples = append(round.Samples, reps)
		round.MinUs = append(round.MinUs, each)
		round.MedianUs = append(round.MedianUs, each)
		round.MaxUs = append(round.MaxUs, each)
		round.Starved = append(round.Starved, 0)
	}
	r.Last().Rounds = append(r.Last().Rounds, round)
	return round
}
