package usage

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A Network gives the one-way time of a message, within a host and between hosts.
type Network struct {
	Name string
	// A nil within costs nothing. A nil between is the same as within.
	within, between timeCurve
	// tcp says that the curve between hosts was measured over an interface, and no RDMA port.
	tcp bool
}

// A timeCurve holds microseconds by bytes, in rising order of size.
type timeCurve [][2]float64

// Ideal is a network of that latency and bandwidth.
func Ideal(name string, latencyUs, mbPerS float64) Network {
	const far = 1 << 40
	return Network{Name: name, between: timeCurve{{0, latencyUs}, {far, latencyUs + far/mbPerS}}}
}

// Measured is the network that a ping-pong saw.
func Measured(run *results.Run) (Network, error) {
	network := Network{Name: results.RunNames([]*results.Run{run})[0]}
	if kind := run.Header.Kind; kind != results.KindCurves {
		return network, fmt.Errorf("%s is the result of %s, and --curve takes one network's ping-pong: make one with 'commbench pingpong -o FILE'", run.Name, kind)
	}
	for _, c := range curves.Of(run, "") {
		var times timeCurve
		for _, s := range c.Sizes {
			if s.Time() > 0 {
				times = append(times, [2]float64{float64(s.Bytes), s.Time()})
			}
		}
		switch {
		case !catalog.IsRoundTrip(c.Kernel) || len(times) < 2 || times[0][0] > 4<<10 || times[len(times)-1][0] < 32<<10:
		case c.Locality == results.IntraNode:
			network.within = times
		default:
			network.between, network.tcp = times, !c.Imported() && c.Carrier().OverTCP()
		}
	}
	if network.within == nil && network.between == nil {
		return network, fmt.Errorf("%s holds no ping-pong from 4K or less to 32K or more, which it takes to tell latency from bandwidth: make one with 'commbench pingpong -o FILE'", run.Name)
	}
	if network.between == nil {
		network.Name += " (measured within one host)"
	}
	return network, nil
}

// perByte is the time of a byte at the largest size, where bandwidth is sustained.
func (t timeCurve) perByte() float64 { return t[len(t)-1][1] / t[len(t)-1][0] }

func (t timeCurve) at(bytes float64) float64 {
	i := slices.IndexFunc(t, func(point [2]float64) bool { return point[0] >= bytes })
	switch {
	case i == 0:
		return t[0][1]
	case i < 0:
		return bytes * t.perByte()
	}
	return t[i-1][1] + (t[i][1]-t[i-1][1])*(bytes-t[i-1][0])/(t[i][0]-t[i-1][0])
}

// advice says what binds the application on each network, and the most that it could gain there.
func (u *usage) advice(networks []Network, sections *[]report.Section, prefix string) (sentences []string) {
	if networks == nil {
		return nil
	}
	// The rank that spent least time in MPI is the one that the others wait for, so its time bounds any gain.
	least, mean := math.Inf(1), u.inMPI/float64(len(u.Seen))
	for _, rank := range u.Seen {
		least = min(least, rank.MPISeconds)
	}
	waiting := mean - least
	var rows []report.Row
	var assumptions []string
	for _, network := range networks {
		_, assumption := u.overlap(network)
		e := u.estimate(network)
		assumptions = append(assumptions, "on "+network.Name+" "+assumption)
		bound := words.Pick(e.latency > e.seconds/2, "latency", "bandwidth")
		if u.Timed && waiting > e.seconds {
			bound = "waiting"
		}
		text := fmt.Sprintf("On %s it would communicate for about %s, and is bound by %s", network.Name, words.Duration(e.seconds*1e6), bound)
		gain := least - e.seconds
		switch {
		case !u.Timed:
		case gain > 0:
			text += fmt.Sprintf("; it could gain at most %s, %s of this run", words.Duration(gain*1e6), words.Percent(gain/u.seconds))
		default:
			text += fmt.Sprintf("; it would gain nothing, and could lose %s", words.Duration(-gain*1e6))
		}
		sentences = append(sentences, text+".")
		rows = append(rows, report.Row{network.Name, e.seconds, e.latency, e.seconds - e.latency, bound, report.CellIf(u.Timed, max(0, gain)), report.CellIf(u.Timed, u.seconds-gain)})
	}
	section := report.Section{
		Title: prefix + "Estimates", Table: report.WithoutEmpty([]string{"network", "communication s", "latency s", "bandwidth s", "bound by", "most gain s", "run time s"}, rows),
		Notes: []string{strings.Join([]string{
			"Assumptions: the busiest rank's messages follow one another, each taking the ping-pong's time for its size, and none overlaps with computation;",
			strings.Join(assumptions, "; ") + ";",
			"a collective spans all ranks, takes log2(ranks) latencies and moves as little as it can; a host's ranks share one link each way, and the switch is not congested.",
			"Without a curve for them, messages within a host are free. A run on one host is costed with every rank on a host of its own.",
		}, " ")},
	}
	if u.Timed {
		section.Lead = []string{fmt.Sprintf("As run: the average rank was in MPI for %s, of which at least %s was waiting for slower ranks, which no network removes.",
			words.Duration(mean*1e6), words.Duration(waiting*1e6))}
	}
	*sections = append(*sections, section)
	return sentences
}
