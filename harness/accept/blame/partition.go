package blame

import (
	"math"

	"commbench/harness/accept/graph"
)

// A sample is one stream that ran beside others. Its level is the logarithm of its share of a healthy link.
type sample struct {
	graph.Edge
	level float64
}

// A levelSum adds up some samples.
type levelSum struct{ count, levels float64 }

func (s levelSum) mean() float64 { return s.levels / s.count }

// A partition divides the hosts in two. It keeps the sum of the samples that cross from one side to the other.
type partition struct {
	inside        []bool
	all, crossing levelSum
}

// others is the sum of the samples that stay on one side.
func (p *partition) others() levelSum {
	return levelSum{count: p.all.count - p.crossing.count, levels: p.all.levels - p.crossing.levels}
}

// contrast says how much of the samples' spread is explained if those that cross are slower than the others.
func (p *partition) contrast() float64 {
	others := p.others()
	if p.crossing.count == 0 || others.count == 0 {
		return math.Inf(-1)
	}
	return (others.mean() - p.crossing.mean()) * math.Sqrt(others.count*p.crossing.count)
}

func (p *partition) isCrossedBy(e graph.Edge) bool { return p.inside[e.Src] != p.inside[e.Dst] }

// move takes a host to the other side, given its samples.
func (p *partition) move(host int, own []sample) {
	p.inside[host] = !p.inside[host]
	for _, s := range own {
		sign := -1.0
		if p.isCrossedBy(s.Edge) {
			sign = 1
		}
		p.crossing.count += sign
		p.crossing.levels += sign * s.level
	}
}

// improve moves one host at a time, for as long as that raises the contrast.
func (p *partition) improve(samplesOf [][]sample) {
	const rounding = 1e-9
	for range mostPartitionSweeps {
		improved := false
		for host, own := range samplesOf {
			before := p.contrast()
			p.move(host, own)
			if p.contrast() > before+rounding {
				improved = true
			} else {
				p.move(host, own)
			}
		}
		if !improved {
			return
		}
	}
}

// findPartition looks for the two sides between which the streams were slowest. It starts from several guesses, in
// each of which one side is a single host. It returns nil if no streams were slower than others.
func findPartition(samples []sample, hosts int) *partition {
	samplesOf := make([][]sample, hosts)
	var all levelSum
	for _, s := range samples {
		samplesOf[s.Src] = append(samplesOf[s.Src], s)
		samplesOf[s.Dst] = append(samplesOf[s.Dst], s)
		all.count++
		all.levels += s.level
	}
	var best *partition
	toBeat := 0.0
	for first := 0; first < hosts; first += 1 + hosts/partitionGuesses {
		guess := &partition{inside: make([]bool, hosts), all: all}
		guess.move(first, samplesOf[first])
		guess.improve(samplesOf)
		if guess.contrast() > toBeat {
			best, toBeat = guess, guess.contrast()
		}
	}
	return best
}

// sides divides some hosts, and returns the smaller side first.
func (p *partition) sides(hosts []int) (smaller, larger []int) {
	for _, host := range hosts {
		if p.inside[host] {
			smaller = append(smaller, host)
		} else {
			larger = append(larger, host)
		}
	}
	if len(larger) < len(smaller) {
		return larger, smaller
	}
	return smaller, larger
}

// slowShares returns the shares of the crossing samples and of the others that are slow.
// A sample is slow if it lies nearer to the mean of the crossing ones than to that of the others.
func (p *partition) slowShares(samples []sample) (crossing, others float64) {
	middle := (p.crossing.mean() + p.others().mean()) / 2
	for _, s := range samples {
		switch {
		case s.level >= middle:
		case p.isCrossedBy(s.Edge):
			crossing++
		default:
			others++
		}
	}
	return crossing / p.crossing.count, others / p.others().count
}
