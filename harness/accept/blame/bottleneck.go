package blame

import (
	"slices"

	"commbench/harness/accept/survey"
	"commbench/harness/stats"
)

// A Bottleneck is a shared uplink that no topology names.
// Streams between its hosts and the rest slowed each other down, and no other streams did.
type Bottleneck struct {
	Hosts []int
	// MBPerS is what those streams carried together.
	MBPerS float64
}

// A partition is a guess at a bottleneck: the hosts on one side, and how many streams it carries at full rate.
type partition struct {
	inside   []bool
	capacity int
}

// A bottleneckSearch looks for the partition that best explains which streams were congested.
type bottleneckSearch struct {
	survey  *survey.Survey
	typical float64
}

// FindBottleneck returns the bottleneck that explains the congested streams, or nil.
// typical is the bandwidth of a healthy link.
func FindBottleneck(s *survey.Survey, typical float64) *Bottleneck {
	search := bottleneckSearch{survey: s, typical: typical}
	congested := slices.DeleteFunc(slices.Concat(s.Concurrent...), func(flow survey.Flow) bool {
		return !search.isCongested(flow)
	})
	if len(congested) < fewestCongested {
		return nil
	}
	var best *Bottleneck
	toBeat := len(congested)/congestedPerContradiction + 1
	for seed := 0; seed < len(s.Hosts); seed += 1 + len(s.Hosts)/bottleneckSeeds {
		for capacity := 1; capacity <= widestBottleneck; capacity++ {
			guess := partition{inside: sideOf(seed, len(s.Hosts), congested), capacity: capacity}
			search.improve(guess)
			contradictions, totals := search.test(guess)
			if contradictions < toBeat {
				toBeat = contradictions
				best = &Bottleneck{Hosts: guess.smallerSide(), MBPerS: stats.Median(totals)}
			}
		}
	}
	if best == nil || best.Hosts == nil {
		return nil
	}
	return best
}

// isCongested reports whether a stream was slow on a link that has been healthy at another time.
func (b bottleneckSearch) isCongested(flow survey.Flow) bool {
	return flow.MBPerS < congestedShare*b.typical && b.survey.MBPerS(flow.Edge) >= slowBandwidth*b.typical
}

// sideOf is a first guess at the hosts on the same side as one host: all that had no congested stream with it.
func sideOf(host, hosts int, congested []survey.Flow) []bool {
	inside := slices.Repeat([]bool{true}, hosts)
	for _, flow := range congested {
		switch host {
		case flow.Src:
			inside[flow.Dst] = false
		case flow.Dst:
			inside[flow.Src] = false
		}
	}
	return inside
}

// improve moves one host at a time to the other side, for as long as that leaves fewer contradictions.
func (b bottleneckSearch) improve(guess partition) {
	fewest, _ := b.test(guess)
	for improved := true; improved; {
		improved = false
		for host := range guess.inside {
			guess.move(host)
			if contradictions, _ := b.test(guess); contradictions < fewest {
				fewest = contradictions
				improved = true
			} else {
				guess.move(host)
			}
		}
	}
}

// test counts the streams that contradict a guess.
// For each congested stream that the guess explains, it also returns what the bottleneck then carried in all.
func (b bottleneckSearch) test(guess partition) (contradictions int, totals []float64) {
	for _, flows := range b.survey.Concurrent {
		var crossing [len(Directions)]int
		for _, flow := range flows {
			if guess.isCrossedBy(flow) {
				crossing[guess.directionOf(flow)]++
			}
		}
		for _, flow := range flows {
			sharers := crossing[guess.directionOf(flow)]
			expectCongested := guess.isCrossedBy(flow) && sharers > guess.capacity
			switch {
			case expectCongested != b.isCongested(flow):
				contradictions++
			case expectCongested:
				totals = append(totals, flow.MBPerS*float64(sharers))
			}
		}
	}
	return contradictions, totals
}

func (p partition) move(host int) { p.inside[host] = !p.inside[host] }

func (p partition) isCrossedBy(flow survey.Flow) bool {
	return p.inside[flow.Src] != p.inside[flow.Dst]
}

func (p partition) directionOf(flow survey.Flow) Direction {
	if p.inside[flow.Src] {
		return Sending
	}
	return Receiving
}

func (p partition) smallerSide() []int {
	var inside, outside []int
	for host, isInside := range p.inside {
		if isInside {
			inside = append(inside, host)
		} else {
			outside = append(outside, host)
		}
	}
	if len(outside) < len(inside) {
		return outside
	}
	return inside
}
