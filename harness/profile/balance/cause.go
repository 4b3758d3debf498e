package balance

import "commbench/results"

// A reason is why a rank computes longer than the others.
type reason int

const (
	// unknown is the reason in a profile that says nothing of the processors.
	unknown reason = iota
	// moreWork is known where other ranks on the same host keep pace.
	moreWork
	// workOrMemory is left where the processor is sound, and the rank is alone on its host.
	workOrMemory
	// wholeHost says that the processor is sound, but all of a host's ranks are late.
	wholeHost
	sharedCore
	slowProcessor
)

// A cause is the reason why the worst rank is late, with its evidence.
type cause struct {
	reason reason
	// preemptedShare is the share of its computing time in which the rank did not have its core.
	preemptedShare float64
	// probeFactor is how many times as long as the typical one its processor takes for the same arithmetic.
	probeFactor float64
	// asleepShare is the share of its time outside MPI in which it had no use for a processor.
	asleepShare float64
	// ranksOnHost counts the ranks on its host.
	ranksOnHost int
}

func (c cause) isOfHost() bool {
	return c.reason == wholeHost || c.reason == sharedCore || c.reason == slowProcessor
}

func causeOf(p *results.Profile, l *load, worst int, isLate []bool) cause {
	c := cause{preemptedShare: l.preempted.seconds[worst] / l.busy.seconds[worst], probeFactor: probeFactor(p, worst)}
	c.asleepShare = asleepShare(p, worst)
	keepingPace := 0
	for i, rank := range p.Seen {
		if rank.Host != p.Seen[worst].Host {
			continue
		}
		c.ranksOnHost++
		if !isLate[i] && !l.exceeds(l.busy, i, explainsShare) {
			keepingPace++
		}
	}

	// This is the time that the rank would not have needed on the typical processor.
	slowSeconds := l.work.seconds[worst] * (1 - c.asleepShare) * (1 - 1/c.probeFactor)
	switch {
	case l.isPreempted(worst):
		c.reason = sharedCore
	case c.probeFactor >= 1+slowProbeShare && slowSeconds >= probeExplainsShare*l.work.excess(worst):
		c.reason = slowProcessor
	case c.probeFactor == 0:
		c.reason = unknown
	case keepingPace > 0:
		c.reason = moreWork
	case c.ranksOnHost > 1:
		c.reason = wholeHost
	default:
		c.reason = workOrMemory
	}
	return c
}

// probeFactor is 0 if some processor's speed is not known.
func probeFactor(p *results.Profile, i int) float64 {
	var probes []float64
	for _, rank := range p.Seen {
		if rank.Slices == nil || rank.Slices.ProbeSeconds == 0 {
			return 0
		}
		probes = append(probes, rank.Slices.ProbeSeconds)
	}
	return probes[i] / typical(probes)
}

// asleepShare is the share of a rank's time outside MPI in which it slept.
func asleepShare(p *results.Profile, i int) float64 {
	if !hasSlices(p) {
		return 0
	}
	slices := p.Seen[i].Slices
	if slices.AsleepSeconds == 0 {
		return 0
	}
	return min(1, slices.AsleepSeconds/secondsIn(p, slices.Busy, 0, results.ProfileSlices))
}
