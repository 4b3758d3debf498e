package acceptplan

import (
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/plan"
	"commbench/results"
)

const (
	// retestPasses bounds the passes of retests, and aloneAtMost the links that each measures alone.
	retestPasses, aloneAtMost = 8, 48
	// A fault is gross if a pair resends one packet in grossTrips round trips, and at least fewestGross of them,
	// or if a host streams at under grossRate of the typical link.
	grossTrips, fewestGross, grossRate = 300, 2, 0.25
	// mostInterruptions bounds how often the survey stops to look at a gross fault.
	mostInterruptions = 4
)

func (c *acceptance) retestRate(edges []blame.Edge) plan.Step {
	return c.stream(c.streams(edges), results.PurposeRetest)
}

func (c *acceptance) retestPace(edges []blame.Edge) plan.Step {
	return c.pingPong(edges, results.PurposeRetest, 200, 30*time.Millisecond)
}

func (c *acceptance) retestLoss(edges []blame.Edge) plan.Step {
	return c.pingPong(edges, results.PurposeLossRetest, plan.LossTrips, 1200*time.Millisecond)
}

// retest measures every kind of suspect again.
func (c *acceptance) retest() bool {
	return c.untilSettled(func(d blame.Diagnosis, pass int) []plan.Step {
		steps := slices.Concat(c.speedRetests(d.Rate, c.retestRate, pass), c.paceRetests(d, pass), c.lossRetests(d, pass))
		// Stalls are told from the hosts' everyday noise only with nothing else running.
		stalling := c.present(d.Stalls.Retest)
		for _, e := range stalling[:min(len(stalling), aloneAtMost/retestPasses)] {
			steps = append(steps, c.retestLoss([]blame.Edge{e}))
		}
		return steps
	})
}

// untilSettled takes the steps that a diagnosis asks for, until it asks for no more.
func (c *acceptance) untilSettled(wanted func(d blame.Diagnosis, pass int) []plan.Step) bool {
	for pass := range retestPasses {
		steps := wanted(c.diagnose(), pass)
		for _, step := range steps {
			if c.within(0.8) && !c.do(step) {
				return false
			}
		}
		if len(steps) == 0 || !c.within(0.8) {
			break
		}
	}
	return true
}

func (c *acceptance) speedRetests(speed blame.Speed, step func([]blame.Edge) plan.Step, pass int) (steps []plan.Step) {
	edges, atOnce := c.present(speed.Retest), 1
	switch {
	case len(c.present(speed.Retest[:speed.ForHosts])) > 0:
		edges = c.present(speed.Retest[:speed.ForHosts])
	case len(c.hosts) >= 16 && (pass == 0 && len(edges) > 2 || pass < 3 && len(edges) > aloneAtMost && !c.Quick):
		// Several slow links in a large cluster are more likely crowded than broken, and fewer at a time may clear them.
		atOnce = max(2, len(c.hosts)>>(3+pass))
	case speed.Crowded():
		edges = nil
	default:
		edges = edges[:min(len(edges), aloneAtMost/2)]
	}
	for _, some := range disjoint(edges, atOnce) {
		steps = append(steps, step(some))
	}
	return steps
}

// paceRetests stand between two measurements of the quickest pair,
// which show whether all latencies had risen just then.
func (c *acceptance) paceRetests(d blame.Diagnosis, pass int) []plan.Step {
	steps := c.speedRetests(d.Pace, c.retestPace, pass)
	if steps == nil {
		return nil
	}
	quickest := blame.Edge{Src: c.hosts[0], Dst: c.hosts[1]}
	for i, src := range c.hosts {
		for _, dst := range c.hosts[i+1:] {
			if e := (blame.Edge{Src: src, Dst: dst}); !c.isAside(e) && c.survey.Latency(e) < c.survey.Latency(quickest) {
				quickest = e
			}
		}
	}
	control := []plan.Step{c.retestPace([]blame.Edge{quickest})}
	return slices.Concat(control, steps, control)
}

func (c *acceptance) lossRetests(d blame.Diagnosis, _ int) (steps []plan.Step) {
	for _, some := range disjoint(c.present(d.Loss.Retest), len(c.hosts)) {
		steps = append(steps, c.retestLoss(some))
	}
	return steps
}

// lostGrossly reports whether a pair in the latest round, of small messages, lost a good share of them.
func (c *acceptance) lostGrossly() bool {
	launch := c.run.Last()
	if len(launch.Rounds) == 0 {
		return false
	}
	round := launch.Rounds[len(launch.Rounds)-1]
	for i := range round.Stalled {
		src, dst := launch.Start.HostOf[round.Src[i]], launch.Start.HostOf[round.Dst[i]]
		resent := round.Hosts[src].Resent() + round.Hosts[dst].Resent()
		if round.Window == 0 && resent >= fewestGross && resent*grossTrips >= int64(round.Samples[i]) {
			return true
		}
	}
	return false
}

// interrupt settles a gross fault now, since every further step with its host would be slow.
// The host is then set aside.
func (c *acceptance) interrupt(retests func(d blame.Diagnosis, pass int) []plan.Step) bool {
	if c.interruptions == mostInterruptions {
		return true
	}
	c.interruptions++
	if !c.untilSettled(retests) {
		return false
	}
	d := c.diagnose()
	for _, h := range d.Loss.Hosts {
		c.aside[h.Host] = h.Spoilt >= h.Trips/grossTrips
		// The ranks' own bookkeeping passes through every host, so they start again without this one.
		if c.aside[h.Host] && c.Hosts != nil {
			c.dismissed = append(c.dismissed, c.survey.Hosts[h.Host])
		}
	}
	for _, h := range d.Rate.Hosts {
		c.aside[h.Host] = c.aside[h.Host] || h.Score < grossRate*d.Rate.Typical
	}
	return c.dismissed == nil
}

// hostRetests are those that decide whether a host is slow.
func (c *acceptance) hostRetests(d blame.Diagnosis, pass int) []plan.Step {
	if d.Rate.ForHosts == 0 {
		return nil
	}
	return c.speedRetests(d.Rate, c.retestRate, pass)
}

func (c *acceptance) isAside(e blame.Edge) bool { return c.aside[e.Src] || c.aside[e.Dst] }

func (c *acceptance) present(edges []blame.Edge) (present []blame.Edge) {
	seen := map[blame.Edge]bool{}
	for _, e := range edges {
		if c.survey.Testable(e) && !seen[e] && !c.isAside(e) {
			seen[e], present = true, append(present, e)
		}
	}
	return present
}

// disjoint packs edges into rounds of at most that many, in which no host is twice.
func disjoint(edges []blame.Edge, most int) (rounds [][]blame.Edge) {
	free, open := map[int]int{}, 0
	for _, e := range edges {
		round := max(free[e.Src], free[e.Dst], open)
		for round < len(rounds) && len(rounds[round]) >= most {
			round++
		}
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round], free[e.Src], free[e.Dst] = append(rounds[round], e), round+1, round+1
		for open < len(rounds) && len(rounds[open]) >= most {
			open++
		}
	}
	return rounds
}
