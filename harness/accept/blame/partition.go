package blame

import (
	"cmp"
	"math"
	"slices"

	"commbench/harness/accept/graph"
)

// A sample is one stream that ran beside others. Its level is the logarithm of its share of a healthy link.
type sample struct {
	graph.Edge
	level float64
}

// A levelSum adds up some samples.
type levelSum struct{ count, levels float64 }

func (s *levelSum) mean() float64 { return s.levels / s.count }

func (s *levelSum) add(other sample, times float64) {
	s.count += times
	s.levels += times * other.level
}

// A partition divides the hosts in two. It keeps the sum of the samples that cross from one side to the other.
type partition struct {
	inside        []bool
	all, crossing levelSum
}

// others is the sum of the samples that stay on one side.
func (p *partition) others() *levelSum {
	return &levelSum{count: p.all.count - p.crossing.count, levels: p.all.levels - p.crossing.levels}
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
		p.crossing.add(s, sign)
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

// findPartitions looks for the two sides between which the streams were slowest. It starts from several guesses, in
// each of which one side is a single host, and returns the best outcome. Among very many hosts, noise can give more
// contrast than one slow switch does. So it also returns what has grown from the slowest host.
func findPartitions(samples []sample, hosts int) (best, fromSlowest *partition) {
	samplesOf := make([][]sample, hosts)
	sums := make([]levelSum, hosts)
	var all levelSum
	for _, s := range samples {
		all.add(s, 1)
		for _, host := range []int{s.Src, s.Dst} {
			samplesOf[host] = append(samplesOf[host], s)
			sums[host].add(s, 1)
		}
	}
	growFrom := func(first int) *partition {
		guess := &partition{inside: make([]bool, hosts), all: all}
		guess.move(first, samplesOf[first])
		guess.improve(samplesOf)
		return guess
	}
	slowest := slices.MinFunc(sums, func(a, b levelSum) int { return cmp.Compare(a.levels, b.levels) })
	fromSlowest = growFrom(slices.Index(sums, slowest))
	best = fromSlowest
	for first := 0; first < hosts; first += 1 + hosts/partitionGuesses {
		if guess := growFrom(first); guess.contrast() > best.contrast() {
			best = guess
		}
	}
	return best, fromSlowest
}

// standsOut reports whether the streams between the two sides were slow, and hardly any others were.
func (p *partition) standsOut(samples []sample) bool {
	slowCrossing, slowOthers := p.slowShares(samples)
	return p.crossing.mean() < p.others().mean()+math.Log(bottleneckShare) &&
		slowCrossing*p.crossing.count >= fewestCongested &&
		slowOthers <= mostSlowOthers*slowCrossing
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
