package plan

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"commbench/harness/analysis/blame"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	quickPartners = 3
	// A stream's repetition lasts about this long, so that a shaper's burst or a late wake-up is small beside it.
	streamTime = 80 * time.Millisecond
	// retestPasses bounds the passes of retests, and aloneAtMost the links that each measures alone.
	retestPasses, aloneAtMost = 8, 48
)

// An acceptance is the steps of one launch. Each of its stages reports whether to go on.
type acceptance struct {
	Accept
	run    *results.Run
	survey *blame.Survey
	yield  func(Step) bool
	// hosts are this launch's, as the survey numbers them. ranks has each one's streams.
	hosts []int
	ranks map[int][]int
	// mbPerS is the rough rate of a link, which bytes and window suit.
	mbPerS float64
	bytes  int64
	window int
}

func (a Accept) steps(run *results.Run, retesting bool, yield func(Step) bool) {
	c := &acceptance{Accept: a, run: run, survey: blame.Read(run), yield: yield, ranks: map[int][]int{}}
	start := run.Last().Start
	byHost := start.RanksByHost()
	streams := min(8, len(slices.MinFunc(byHost, func(a, b []int) int { return len(a) - len(b) })))
	for h, ranks := range byHost {
		host := c.survey.Index(start.Hosts[h].Name)
		c.hosts, c.ranks[host] = append(c.hosts, host), ranks[:streams]
	}
	slices.Sort(c.hosts)
	c.hosts = slices.Compact(c.hosts)
	switch {
	case len(c.hosts) < 2 || !c.calibrate():
	case retesting:
		c.retest()
	default:
		_ = c.surveyPairs() && c.retest() && c.loadUplinks() && c.loadAll()
	}
}

func (c *acceptance) do(steps ...Step) bool {
	for _, step := range steps {
		if len(step.Teams) > 0 && !c.yield(step) {
			return false
		}
	}
	c.survey.Update(c.run)
	return true
}

func (c *acceptance) diagnose() blame.Diagnosis {
	return c.survey.Diagnose(c.run.Header.Acceptance.Limits)
}

func (c *acceptance) edges(round int) (edges []blame.Edge) {
	for _, pair := range Pairs(len(c.hosts), round) {
		edges = append(edges, blame.Edge{Src: c.hosts[pair[0]], Dst: c.hosts[pair[1]]})
	}
	return edges
}

// streams makes a team of each edge, with all the streams of both hosts.
func (c *acceptance) streams(edges []blame.Edge) (teams [][]int) {
	for _, e := range edges {
		teams = append(teams, slices.Concat(c.ranks[e.Src], c.ranks[e.Dst]))
	}
	return teams
}

func (c *acceptance) stream(teams [][]int, purpose results.Purpose) Step {
	sampling := Sampling{Floor: 2, Cap: 3, Budget: 4 * streamTime}
	if c.Quick {
		sampling.Cap = 2
	}
	return streamRound(teams, purpose, c.bytes, c.window, sampling)
}

func (c *acceptance) pingPong(edges []blame.Edge, purpose results.Purpose, trips int64, budget time.Duration) Step {
	var teams [][]int
	for _, e := range edges {
		teams = append(teams, []int{c.ranks[e.Src][0], c.ranks[e.Dst][0]})
	}
	return pingPongRound(teams, purpose, Sampling{Floor: Floor, Cap: trips, Budget: budget})
}

// calibrate sizes the streams, and has every host show its port with two partners.
func (c *acceptance) calibrate() bool {
	for _, round := range Screen(len(c.hosts), 2) {
		if !c.do(calibration(c.streams(c.edges(round)))) {
			return false
		}
		if rounds := c.run.Last().Rounds; rounds != nil {
			c.mbPerS = max(c.mbPerS, medianRate(rounds[len(rounds)-1]))
		}
	}
	total := int64(c.mbPerS*float64(streamTime.Microseconds())) / int64(len(c.ranks[c.hosts[0]]))
	c.bytes = powerOfTwo(total, 128<<10, 1<<20)
	c.window = int(max(1, min(defaultWindow, total/c.bytes)))
	return true
}

// powerOfTwo returns the power of two nearest to n, within bounds.
func powerOfTwo(n, least, most int64) int64 {
	return max(least, min(most, 1<<bits.Len64(uint64(n*7/10))))
}

// surveyPairs measures the pairs that no earlier launch has. Under a time limit, every host comes first, and then as many pairs as fit.
func (c *acceptance) surveyPairs() bool {
	rounds, trips, budget := Screen(len(c.hosts), 0), int64(1.2*lossTrips), 4*time.Second
	if c.Quick {
		rounds, trips, budget = Screen(len(c.hosts), quickPartners), lossTrips/2, time.Second
	}
	// Between them, a host's pairs make enough round trips to show a loss of 0.1%.
	share, everyHost := min(len(rounds), 60), len(Screen(len(c.hosts), 1))
	for n, round := range rounds {
		if n >= everyHost && !c.within(0.55) {
			break
		}
		edges := slices.DeleteFunc(c.edges(round), c.survey.Covered)
		latency := c.pingPong(edges, results.PurposeSurvey, trips/int64(share), budget/time.Duration(share))
		latency.Planned = 3*len(rounds) + 8
		teams := c.streams(edges)
		if !c.do(latency, c.stream(teams, results.PurposeSurvey), c.stream(reversed(teams), results.PurposeSurvey)) {
			return false
		}
	}
	// One pair alone shows what the cluster can do, for any limit that it is judged by now or later.
	best := slices.MaxFunc(c.edges(rounds[0]), func(a, b blame.Edge) int { return cmp.Compare(c.survey.Rate(a), c.survey.Rate(b)) })
	return c.do(c.retestRate([]blame.Edge{best}), c.retestPace([]blame.Edge{best}))
}

func (c *acceptance) retestRate(edges []blame.Edge) Step {
	return c.stream(c.streams(edges), results.PurposeRetest)
}

func (c *acceptance) retestPace(edges []blame.Edge) Step {
	return c.pingPong(edges, results.PurposeRetest, 200, 30*time.Millisecond)
}

func (c *acceptance) retestLoss(edges []blame.Edge) Step {
	return c.pingPong(edges, results.PurposeLossRetest, lossTrips, 1200*time.Millisecond)
}

// retest measures suspects again until the diagnosis asks for no more.
func (c *acceptance) retest() bool {
	for pass := range retestPasses {
		d := c.diagnose()
		var steps []Step
		for _, speed := range []struct {
			blame.Speed
			step func([]blame.Edge) Step
		}{{d.Rate, c.retestRate}, {d.Pace, c.retestPace}} {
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
				steps = append(steps, speed.step(some))
			}
		}
		for _, some := range disjoint(c.present(d.Loss.Retest), len(c.hosts)) {
			steps = append(steps, c.retestLoss(some))
		}
		for _, step := range steps {
			if c.within(0.8) && !c.do(step) {
				return false
			}
		}
		if steps == nil || !c.within(0.8) {
			break
		}
	}
	return true
}

func (c *acceptance) present(edges []blame.Edge) (present []blame.Edge) {
	seen := map[blame.Edge]bool{}
	for _, e := range edges {
		if c.survey.Testable(e) && !seen[e] {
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

func (c *acceptance) healthy(d *blame.Diagnosis, hosts []int) []int {
	return slices.DeleteFunc(slices.Clone(hosts), func(host int) bool { return !c.survey.Present[host] || d.Culprit(host) })
}

// loadUplinks streams between whole groups, three partners each, and then again alone where one looks slow.
func (c *acceptance) loadUplinks() bool {
	d := c.diagnose()
	between := func(from, to int) (teams [][]int) {
		senders, receivers := c.healthy(&d, d.Groups[from].Hosts), c.healthy(&d, d.Groups[to].Hosts)
		var src, dst []int
		for i := range min(len(senders), len(receivers)) {
			src, dst = append(src, c.ranks[senders[i]]...), append(dst, c.ranks[receivers[i]]...)
		}
		if src == nil {
			return nil
		}
		return [][]int{append(src, dst...)}
	}
	if d.Groups == nil {
		return true
	}
	for _, round := range Screen(len(d.Groups), quickPartners) {
		var teams [][]int
		for _, pair := range Pairs(len(d.Groups), round) {
			teams = append(teams, between(pair[0], pair[1])...)
		}
		if c.within(0.85) && !c.do(c.stream(teams, results.PurposeUplink), c.stream(reversed(teams), results.PurposeUplink)) {
			return false
		}
	}
	for _, uplink := range c.diagnose().Uplinks {
		teams := between(uplink.Group, uplink.Against)
		if !uplink.Sends {
			teams = reversed(teams)
		}
		if uplink.Slow && c.within(0.85) && !c.do(c.stream(teams, results.PurposeUplink)) {
			return false
		}
	}
	return true
}

// loadAll runs the patterns that fill queues, and a reduction, on the hosts that are not already to blame.
func (c *acceptance) loadAll() bool {
	d := c.diagnose()
	hosts := c.healthy(&d, c.hosts)
	if len(hosts) < 2 {
		return true
	}
	most, budget := 64, 2*time.Second
	if c.Quick {
		most, budget = 16, 300*time.Millisecond
	}
	if c.Limit > 0 {
		budget = min(budget, c.Limit/25)
	}
	// Dealing hosts out in turn makes every team span the fabric.
	teams := make([][]int, ceilDiv(len(hosts), most))
	for i, host := range hosts {
		teams[i%len(teams)] = append(teams[i%len(teams)], c.ranks[host][0])
	}
	bytes := powerOfTwo(int64(c.mbPerS*30000)/int64(len(teams[0])-1), 1<<10, 32<<10)
	load := func(variant results.Variant, window int, budget time.Duration) Step {
		return Step{Variant: variant, Purpose: results.PurposeLoad, Bytes: bytes, Window: window, Teams: teams, Sampling: Sampling{Floor: 3, Cap: 100, Budget: budget}}
	}
	return !c.within(0.9) || c.do(
		load(results.Variant{Kernel: catalog.Reduce, Algorithm: results.AlgorithmLibrary, Type: "int32", Op: "sum"}, 0, budget/10),
		load(results.Variant{Kernel: catalog.ManyToOne}, 2, budget/2),
		load(results.Variant{Kernel: catalog.Alltoall, Algorithm: results.AlgorithmLibrary}, 0, budget))
}
