package acceptplan

import (
	"cmp"
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	quickPartners = 3
	// A stream's repetition lasts about this long, so that a shaper's burst or a late wake-up is small beside it.
	streamTime = 80 * time.Millisecond
	// loadLimit is the time after which one repetition of a pattern under load will do.
	loadLimit = 2 * time.Second
)

// An acceptance is the steps of one launch. Each of its stages reports whether to go on.
type acceptance struct {
	Planner
	run    *results.Run
	survey *blame.Survey
	yield  func(plan.Step) bool
	// hosts are this launch's, as the survey numbers them. ranks has each one's streams.
	hosts []int
	ranks map[int][]int
	// mbPerS is the rough rate of a link, which bytes and window suit.
	mbPerS float64
	bytes  int64
	window int
	// patient launches give their steps no deadline.
	patient bool
	// aside has the hosts that are so bad that the survey goes on without them, found in that many interruptions.
	aside         map[int]bool
	interruptions int
	// dismissed has the hosts for which the launch ends early.
	dismissed []string
}

// steps takes a launch through its stages, and returns the hosts without which it should be made again.
func (a Planner) steps(run *results.Run, try attempt, yield func(plan.Step) bool) (dismissed []string) {
	c := &acceptance{
		Planner: a, run: run, survey: blame.Read(run), yield: yield, ranks: map[int][]int{}, aside: map[int]bool{},
		patient: try.patient || a.Hosts == nil,
	}
	start := run.Last().Start
	byHost := start.RanksByHost()
	streams := min(8, len(slices.MinFunc(byHost, func(a, b []int) int { return len(a) - len(b) })))
	for h, ranks := range byHost {
		host := c.survey.Index(start.Hosts[h].Name)
		c.hosts, c.ranks[host] = append(c.hosts, host), ranks[:streams]
	}
	slices.Sort(c.hosts)
	c.hosts = slices.Compact(c.hosts)
	if len(c.hosts) < 2 {
		return nil
	}
	stages := []func() bool{c.calibrate, c.surveyPairs, c.retest, c.checkData, c.loadUplinks, c.loadAll}
	if try.retesting {
		stages = []func() bool{c.calibrate, c.retest}
	}
	for _, stage := range stages {
		if !stage() {
			break
		}
	}
	return c.dismissed
}

func (c *acceptance) do(steps ...plan.Step) bool {
	for _, step := range steps {
		if step.Round && !c.patient && step.Purpose != results.PurposeUplink {
			step.Deadline = patienceAmong(len(c.run.Last().Start.HostOf)) + 2*step.Sampling.Budget
		}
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
	for _, pair := range plan.Pairs(len(c.hosts), round) {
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

func (c *acceptance) stream(teams [][]int, purpose results.Purpose) plan.Step {
	sampling := plan.Sampling{Floor: 2, Cap: 3, Budget: 4 * streamTime, Limit: 8 * streamTime}
	if c.Quick {
		sampling.Cap = 2
	}
	step := plan.StreamRound(teams, purpose, c.bytes, c.window, sampling)
	step.Fit = streamTime
	return step
}

func (c *acceptance) pingPong(edges []blame.Edge, purpose results.Purpose, trips int64, budget time.Duration) plan.Step {
	var teams [][]int
	for _, e := range edges {
		teams = append(teams, []int{c.ranks[e.Src][0], c.ranks[e.Dst][0]})
	}
	return plan.PingPongRound(teams, purpose, plan.Sampling{Floor: plan.Floor, Cap: trips, Budget: budget, Limit: budget + time.Second})
}

// calibrate sizes the streams, and has every host show its port with two partners.
func (c *acceptance) calibrate() bool {
	for _, round := range plan.Screen(len(c.hosts), 2) {
		step := plan.Calibration(c.streams(c.edges(round)))
		step.Fit = streamTime
		if !c.do(step) {
			return false
		}
		if rounds := c.run.Last().Rounds; rounds != nil {
			c.mbPerS = max(c.mbPerS, plan.MedianRate(rounds[len(rounds)-1]))
		}
	}
	total := int64(c.mbPerS*float64(streamTime.Microseconds())) / int64(len(c.ranks[c.hosts[0]]))
	c.bytes = plan.PowerOfTwo(total, 128<<10, 1<<20)
	c.window = int(max(1, min(plan.DefaultWindow, total/c.bytes)))
	return true
}

// surveyPairs measures the pairs that no earlier launch has. Under a time limit, every host comes first, and then as many pairs as fit.
func (c *acceptance) surveyPairs() bool {
	screen := len(plan.Screen(len(c.hosts), quickPartners))
	rounds, trips, budget := plan.Screen(len(c.hosts), 0), int64(1.2*plan.LossTrips), 4*time.Second
	if c.Quick {
		rounds, trips, budget = plan.Screen(len(c.hosts), quickPartners), plan.LossTrips/2, time.Second
	}
	// Between them, a host's pairs make enough round trips to show a loss of 0.1%.
	share, everyHost := min(len(rounds), 60), len(plan.Screen(len(c.hosts), 1))
	for n, round := range rounds {
		if n >= everyHost && !c.within(0.55) {
			break
		}
		edges := slices.DeleteFunc(c.edges(round), func(e blame.Edge) bool { return c.survey.Covered(e) || c.isAside(e) })
		latency := c.pingPong(edges, results.PurposeSurvey, trips/int64(share), budget/time.Duration(share))
		latency.Planned = 3*len(rounds) + 8
		if !c.do(latency) || len(edges) > 0 && c.lostGrossly() && !c.interrupt(c.lossRetests) {
			return false
		}
		teams := c.streams(slices.DeleteFunc(edges, c.isAside))
		if !c.do(c.stream(teams, results.PurposeSurvey), c.stream(plan.Reversed(teams), results.PurposeSurvey)) {
			return false
		}
		// A slow host is told from a slow link or uplink once every host has had a few partners.
		if n+1 == screen && slices.ContainsFunc(c.run.Last().Rounds, shrunk) && !c.interrupt(c.hostRetests) {
			return false
		}
	}
	// One pair alone shows what the cluster can do, for any limit that it is judged by now or later.
	best := slices.MaxFunc(c.edges(rounds[0]), func(a, b blame.Edge) int { return cmp.Compare(c.survey.Rate(a), c.survey.Rate(b)) })
	return c.do(c.retestRate([]blame.Edge{best}), c.retestPace([]blame.Edge{best}))
}

func shrunk(round *results.Measurement) bool { return len(round.Shrunk) > 0 }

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
	for _, round := range plan.Screen(len(d.Groups), quickPartners) {
		var teams [][]int
		for _, pair := range plan.Pairs(len(d.Groups), round) {
			teams = append(teams, between(pair[0], pair[1])...)
		}
		if c.within(0.85) && !c.do(c.stream(teams, results.PurposeUplink), c.stream(plan.Reversed(teams), results.PurposeUplink)) {
			return false
		}
	}
	for _, uplink := range c.diagnose().Uplinks {
		teams := between(uplink.Group, uplink.Against)
		if !uplink.Sends {
			teams = plan.Reversed(teams)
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
	spoilers := c.survey.JudgeCorruption(c.run, plan.CheckedMessages).Hosts
	hosts := without(c.healthy(&d, c.hosts), spoilers)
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
	teams := make([][]int, plan.CeilDiv(len(hosts), most))
	for i, host := range hosts {
		teams[i%len(teams)] = append(teams[i%len(teams)], c.ranks[host][0])
	}
	bytes := plan.PowerOfTwo(int64(c.mbPerS*30000)/int64(len(teams[0])-1), 1<<10, 32<<10)
	load := func(variant results.Variant, window int, budget time.Duration) plan.Step {
		sampling := plan.Sampling{Floor: 3, Cap: 100, Budget: budget, Limit: loadLimit}
		return plan.Step{
			Task:     plan.Task{Variant: variant, Bytes: bytes, Window: window, Teams: teams},
			Purpose:  results.PurposeLoad,
			Sampling: sampling,
		}
	}
	return !c.within(0.9) || c.do(
		load(results.Variant{Kernel: catalog.Reduce.Name, Algorithm: results.AlgorithmLibrary, Type: "int32", Op: "sum"}, 0, budget/10),
		load(catalog.ManyToOne.Variant(), 2, budget/2),
		load(results.Variant{Kernel: catalog.Alltoall.Name, Algorithm: results.AlgorithmLibrary}, 0, budget))
}
