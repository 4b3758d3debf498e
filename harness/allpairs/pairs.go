package allpairs

import (
	"iter"
	"maps"
	"slices"

	"commbench/harness/accept/ports"
	"commbench/harness/curves/carrier"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A pair is one direction between two ranks at one size.
type pair struct {
	start *results.Start
	// round has the pair's figures at this index.
	round    *results.Measurement
	index    int
	src, dst int
	// us is the median time of one message.
	us float64
}

func (p pair) locality() results.Locality { return p.start.Locality(p.src, p.dst) }

func (p pair) samples() int { return int(p.round.Samples[p.index]) }

func (p pair) mbPerS() float64 {
	return float64(p.round.Bytes) * float64(p.round.StreamsOf(p.index)) / p.us
}

func (p pair) reversed() pair {
	p.src, p.dst = p.dst, p.src
	return p
}

func pairAt(start *results.Start, round *results.Measurement, index int) pair {
	return pair{
		start: start,
		round: round,
		index: index,
		src:   int(round.Src[index]),
		dst:   int(round.Dst[index]),
		us:    catalog.PairUs(round, index),
	}
}

// surveyRounds yields the rounds that timed pairs, each with the start of its launch.
func surveyRounds(run *results.Run) iter.Seq2[*results.Start, *results.Measurement] {
	return func(yield func(*results.Start, *results.Measurement) bool) {
		for _, launch := range run.Launches {
			for _, round := range launch.Rounds {
				if round.Purpose == results.PurposeSurvey && !yield(launch.Start, round) {
					return
				}
			}
		}
	}
}

// pairsOf yields the pairs of a run. A round trip stands for both directions, and so is yielded twice.
func pairsOf(run *results.Run) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for start, round := range surveyRounds(run) {
			if !yieldPairs(start, round, yield) {
				return
			}
		}
	}
}

func yieldPairs(start *results.Start, round *results.Measurement, yield func(pair) bool) bool {
	bothWays := catalog.IsRoundTrip(round.Kernel)
	for i := range round.Src {
		p := pairAt(start, round, i)
		if !yield(p) {
			return false
		}
		if bothWays && !yield(p.reversed()) {
			return false
		}
	}
	return true
}

// A transport is what carried the bytes of the pairs of one locality.
type transport struct {
	locality results.Locality
	carrier  carrier.Carrier
	// seesResends says that a packet which had to be sent again would show in a counter.
	seesResends bool
}

// transportsOf finds them from the short stream with which a launch begins each locality.
func transportsOf(launch *results.Launch) (transports []transport) {
	known := map[results.Locality]bool{}
	for _, round := range launch.Rounds {
		first := pairAt(launch.Start, round, 0)
		locality := first.locality()
		if round.Purpose != results.PurposeCalibrate || known[locality] {
			continue
		}
		known[locality] = true
		load := carrier.Load{
			Bytes:   round.Bytes,
			Window:  round.Window,
			Calls:   int64(first.samples()),
			Traffic: round.Traffic,
		}
		senderIndex := first.start.HostOf[first.src]
		sender := &first.start.Hosts[senderIndex]
		carried := carrier.Identify(locality, load).On(sender)
		seesResends := slices.ContainsFunc(carried.Ports, func(name string) bool {
			node := ports.Node{Carrier: sender.Port(name), Counters: round.Hosts[senderIndex]}
			return node.SeesResends()
		})
		transports = append(transports, transport{locality: locality, carrier: carried, seesResends: seesResends})
	}
	return transports
}

// fewestChecked is the fewest messages that any rank checked one by one. It is 0 if no rank checked any.
func fewestChecked(run *results.Run) int64 {
	checked := map[int]int64{}
	for _, launch := range run.Launches {
		for _, record := range launch.Integrity {
			for i, team := range record.Teams {
				for _, rank := range team {
					checked[rank] += record.Messages[i]
				}
			}
		}
	}
	if len(checked) == 0 {
		return 0
	}
	return slices.Min(slices.Collect(maps.Values(checked)))
}
