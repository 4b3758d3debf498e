// Package whole reads the figures that describe a cluster as a whole, which are those that a contract usually names.
package whole

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// busyShare is the share of its time that a rank waits for a processor, beyond which its latency is not the network's.
const busyShare = 0.3

// Figures are those of one run. Where a figure was measured again, the best counts. One that is lacking is zero.
type Figures struct {
	// QuietLatenciesUs are those of single pairs, with nothing else running on the network.
	// BusyHosts says that all of those pairs had to share their processors.
	QuietLatenciesUs []float64
	BusyHosts        bool
	Bisection        Figure
	Allreduce        Figure
	// MessageRates has the messages a second that each host sent.
	MessageRates map[string]Figure
	// Uncongested and Congested are of the same pairs.
	Uncongested, Congested Tail
}

// A Figure is a value, with what it rests on.
type Figure struct {
	Value float64
	// Hosts counts those that took part, and Tries how often it was measured.
	Hosts, Tries int
}

// A Tail sums up latencies. Its Value is their 99th percentile, or their maximum if they are too few for that.
type Tail struct {
	Figure
	MeanUs float64
}

// Read gathers a run's figures.
func Read(run *results.Run) Figures {
	f := Figures{MessageRates: map[string]Figure{}}
	for _, launch := range run.Launches {
		f.addRounds(launch)
		f.Allreduce = wider(f.Allreduce, bestTail(launch, results.PurposeAllreduce, median).Figure)
		if congested := bestTail(launch, results.PurposeCongested, percentile99); congested.Hosts > f.Congested.Hosts {
			f.Congested = congested.oneWay()
			f.Uncongested = bestTail(launch, results.PurposeUncongested, percentile99).oneWay()
		}
	}
	return f
}

// wider returns the figure that more hosts took part in, or else the later one.
func wider(earlier, later Figure) Figure {
	if earlier.Hosts > later.Hosts {
		return earlier
	}
	return later
}

func (f *Figures) addRounds(launch *results.Launch) {
	// cuts has the best total of each way in which the hosts were paired.
	cuts := map[string]Figure{}
	var starved []float64
	for _, round := range launch.Rounds {
		switch round.Purpose {
		case results.PurposeQuietLatency:
			f.QuietLatenciesUs = append(f.QuietLatenciesUs, catalog.PairUs(round, 0))
			starved = append(starved, float64(round.Starved[0]))
			f.BusyHosts = slices.Min(starved) > busyShare
		case results.PurposeMessageRate:
			f.addMessageRates(round, launch.Start)
		case results.PurposeBisection:
			pairing := fmt.Sprint(round.Src, round.Dst)
			cuts[pairing] = cuts[pairing].withTry(totalMBPerS(round), 2*len(round.Src))
		default:
		}
	}
	if len(cuts) > 0 {
		f.Bisection = wider(f.Bisection, slices.MinFunc(slices.Collect(maps.Values(cuts)), compareFigures))
	}
}

func compareFigures(a, b Figure) int { return cmp.Compare(a.Value, b.Value) }

// withTry takes in another measurement of a figure that is better where it is higher.
func (f Figure) withTry(value float64, hosts int) Figure {
	return Figure{Value: max(f.Value, value), Hosts: hosts, Tries: f.Tries + 1}
}

func totalMBPerS(round *results.Measurement) (total float64) {
	for team := range round.Src {
		total += round.MBPerS(team, round.MedianUs[team])
	}
	return total
}

func (f *Figures) addMessageRates(round *results.Measurement, start *results.Start) {
	for team, rank := range round.Src {
		name := start.Hosts[start.HostOf[rank]].Name
		messages := float64(round.Window * round.StreamsOf(team))
		f.MessageRates[name] = f.MessageRates[name].withTry(1e6*messages/float64(round.MedianUs[team]), 1)
	}
}

// LowestMessageRate returns that of the slowest host. Its Hosts counts all that were measured.
func (f *Figures) LowestMessageRate() Figure {
	if len(f.MessageRates) == 0 {
		return Figure{}
	}
	lowest := slices.MinFunc(slices.Collect(maps.Values(f.MessageRates)), compareFigures)
	lowest.Hosts = len(f.MessageRates)
	return lowest
}

// BelowMessageRate names the hosts that sent fewer messages a second than that.
func (f *Figures) BelowMessageRate(limit float64) []string {
	names := slices.Sorted(maps.Keys(f.MessageRates))
	return slices.DeleteFunc(names, func(name string) bool { return f.MessageRates[name].Value >= limit })
}

// RetestOf is the purpose of a point that is measured again, which the run would otherwise merge with the first.
func RetestOf(purpose results.Purpose) results.Purpose { return purpose + "-retest" }

// bestTail returns the tail of a launch's first try, or of its retest if that has the lower figure.
func bestTail(launch *results.Launch, purpose results.Purpose, figureOf func(stats.Summary) float64) Tail {
	best := tailOf(launch, purpose, figureOf)
	retest := tailOf(launch, RetestOf(purpose), figureOf)
	if retest.Tries > 0 && retest.Value < best.Value {
		best = retest
	}
	best.Tries = min(1, best.Tries) + retest.Tries
	return best
}

// tailOf pools the times of all the teams, in microseconds.
func tailOf(launch *results.Launch, purpose results.Purpose, figureOf func(stats.Summary) float64) Tail {
	var times results.Distribution
	hosts := 0
	for _, point := range launch.Points {
		if point.Purpose == purpose {
			times.Merge(point.Times())
			hosts += len(point.Team)
		}
	}
	if hosts == 0 {
		return Tail{}
	}
	summary := stats.Summarise(&times)
	return Tail{Value: figureOf(summary) / 1e3, Hosts: hosts, Tries: 1, MeanUs: summary.Mean / 1e3}
}

func median(s stats.Summary) float64 { return s.Median }

func percentile99(s stats.Summary) float64 {
	if math.IsNaN(s.P99) {
		return s.Max
	}
	return s.P99
}

// oneWay turns the times of round trips into latencies.
func (t Tail) oneWay() Tail {
	t.Value /= 2
	t.MeanUs /= 2
	return t
}
