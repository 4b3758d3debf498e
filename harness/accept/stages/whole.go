package stages

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/accept/whole"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// The latency of quietPairs is measured with nothing else running. Against a baseline, up to mostQuietTries more
	// of quietRetestBudget each outlast a spell of noise.
	quietPairs        = 5
	mostQuietTries    = 20
	quietRetestBudget = 150 * time.Millisecond

	// The hosts are cut in two in bisections ways, which take turns in their direction.
	bisections = 4
	// All the pairs of a bisection stream for about the same time, so that none has the fabric to itself at the end.
	bisectionBudget = 3 * streamTime / 2
	// smallBudget gives a steady median of small messages.
	smallBudget = 50 * time.Millisecond

	// One host in hostsPerCanary measures the latency while the others congest the fabric, as in GPCNeT.
	// mostCanaries bounds the records.
	hostsPerCanary = 5
	mostCanaries   = 128
	// A congesting message is no smaller than GPCNeT's, and an incast keeps congestionWindow of them in flight.
	smallestCongestion = 4 << 10
	congestionWindow   = 8
	congestionBudget   = 300 * time.Millisecond
)

// measureQuietLatency is the same in a quick run and a full one, so that both can be held to a baseline.
func (s *stepper) measureQuietLatency() bool {
	hosts := s.healthyByName()
	if len(hosts) < 2 {
		return true
	}
	for try := 0; try < quietPairs || (try < mostQuietTries && s.missesBaselineLatency()); try++ {
		first := try % (len(hosts) - 1)
		edges := s.retestable([]graph.Edge{graph.Pair(hosts[first], hosts[first+1])})
		step := s.tripStep(edges, results.PurposeQuietLatency, 0, latencyRetestBudget)
		if try >= quietPairs {
			step = s.tripStep(edges, results.PurposeQuietLatency, 0, quietRetestBudget)
		}
		if !s.doUntil(loadUntil, step) {
			return false
		}
	}
	return true
}

func (s *stepper) missesBaselineLatency() bool {
	allowedUs := s.limits().TypicalLatencyUs
	isAllowed := func(us float64) bool { return us <= allowedUs }
	return allowedUs > 0 && !slices.ContainsFunc(whole.Read(s.run).QuietLatenciesUs, isAllowed)
}

// healthyByName gives the same order however the user listed the hosts.
func (s *stepper) healthyByName() []int {
	hosts := s.healthy(new(s.diagnose()), s.hosts)
	slices.SortFunc(hosts, func(a, b int) int { return strings.Compare(s.survey.Hosts[a], s.survey.Hosts[b]) })
	return hosts
}

// A wholeMeasure is one of the figures of a whole cluster.
type wholeMeasure struct {
	// limit is the user's, or 0.
	limit float64
	// steps measures it for the first time, or as a retest.
	steps  func(hosts []int, isRetest bool) []plan.Step
	misses func(whole.Figures) bool
}

// measureWhole measures the figures that a contract names, and retests those that miss their limit.
// A quick run measures only those that have one.
func (s *stepper) measureWhole() bool {
	hosts := s.healthyByName()
	if len(hosts) < 2 {
		return true
	}
	for _, measure := range s.wholeMeasures() {
		if measure.limit == 0 && (s.Quick || s.isFocused()) {
			continue
		}
		if !s.doUntil(loadUntil, measure.steps(hosts, false)...) {
			return false
		}
		wantsRetest := measure.limit > 0 && measure.misses(whole.Read(s.run))
		if wantsRetest && !s.doUntil(loadUntil, measure.steps(hosts, true)...) {
			return false
		}
	}
	return true
}

func (s *stepper) wholeMeasures() []wholeMeasure {
	limits := s.limits()
	measures := []wholeMeasure{
		{limits.MinMessagesPerS, s.messageRateSteps, func(f whole.Figures) bool {
			return f.LowestMessageRate().Value < limits.MinMessagesPerS
		}},
		{limits.MinBisectionMBPerS, s.bisectionSteps, func(f whole.Figures) bool {
			return f.Bisection.Value < limits.MinBisectionMBPerS
		}},
		{limits.MaxAllreduceUs, s.allreduceSteps, func(f whole.Figures) bool {
			return f.Allreduce.Value > limits.MaxAllreduceUs
		}},
		{limits.MaxCongestedLatencyUs, s.congestionSteps, func(f whole.Figures) bool {
			return f.Congested.Value > limits.MaxCongestedLatencyUs
		}},
	}
	if s.isFocused() {
		// A few of the hosts say nothing of the others.
		return measures[:1]
	}
	return measures
}

// messageRateSteps has each host send to a neighbour. In a retest, the hosts that missed the limit send to the best
// hosts, since a slow receiver holds a sender back too.
func (s *stepper) messageRateSteps(hosts []int, isRetest bool) []plan.Step {
	var edges []graph.Edge
	for i, host := range hosts {
		edges = append(edges, graph.Edge{Src: host, Dst: hosts[(i+1)%len(hosts)]})
	}
	atOnce := len(hosts)
	if isRetest {
		edges = s.messageRateRetests()
		atOnce = max(1, len(hosts)/hostsPerBatchedLink)
	}
	sampling := plan.Sampling{Floor: plan.Floor, Budget: smallBudget, Limit: smallBudget + tripOverrun}
	return inRounds(s.retestable(edges), atOnce, func(round []graph.Edge) plan.Step {
		teams := s.streamTeams(round)
		return plan.StreamRound(teams, results.PurposeMessageRate, smallBytes, plan.DefaultWindow, sampling)
	})
}

func (s *stepper) messageRateRetests() []graph.Edge {
	figures := whole.Read(s.run)
	bestFirst := slices.SortedFunc(maps.Keys(figures.MessageRates), func(a, b string) int {
		return cmp.Or(cmp.Compare(figures.MessageRates[b].Value, figures.MessageRates[a].Value), strings.Compare(a, b))
	})
	partners := graph.FirstFew(bestFirst, max(2, len(bestFirst)/2))
	var edges []graph.Edge
	for i, name := range figures.BelowMessageRate(s.limits().MinMessagesPerS) {
		partner := partners[i%len(partners)]
		if partner == name {
			partner = partners[(i+1)%len(partners)]
		}
		edges = append(edges, graph.Edge{Src: s.survey.Index(name), Dst: s.survey.Index(partner)})
	}
	return edges
}

func (s *stepper) bisectionSteps(hosts []int, _ bool) []plan.Step {
	var steps []plan.Step
	leaves := blame.TopologyGroups(s.survey)
	for _, edges := range schedule.Bisections(hosts, leaves, bisections) {
		step := s.streamStep(s.streamTeams(slices.DeleteFunc(edges, s.isSkipped)), results.PurposeBisection)
		step.Sampling.Cap = 0
		step.Sampling.Budget = bisectionBudget
		steps = append(steps, step)
	}
	return steps
}

func pointStep(task plan.Task, purpose results.Purpose, isRetest bool, budget time.Duration) plan.Step {
	if isRetest {
		purpose = whole.RetestOf(purpose)
		budget *= 2
	}
	sampling := plan.Sampling{Floor: plan.Floor, Budget: budget, Limit: loadLimit}
	return plan.Step{Task: task, Purpose: purpose, Sampling: sampling}
}

func (s *stepper) allreduceSteps(hosts []int, isRetest bool) []plan.Step {
	task := smallAllreduce([][]int{s.ranksInSlot(hosts, 0)})
	return []plan.Step{pointStep(task, results.PurposeAllreduce, isRetest, 2*smallBudget)}
}

// ranksInSlot returns the same one of the ranks of each host.
func (s *stepper) ranksInSlot(hosts []int, slot int) []int {
	ranks := make([]int, len(hosts))
	for i, host := range hosts {
		ranks[i] = s.ranks[host][slot]
	}
	return ranks
}

// congestionSteps has pairs that are drawn at random make small round trips, first alone and then under congestion.
func (s *stepper) congestionSteps(hosts []int, isRetest bool) []plan.Step {
	canaries := max(2, min(mostCanaries, len(hosts)/hostsPerCanary)/2*2)
	if len(hosts) < canaries+2 {
		return nil
	}
	hosts = shuffled(hosts, newRandom())
	var edges []graph.Edge
	for pair := range slices.Chunk(hosts[:canaries], 2) {
		edges = append(edges, graph.Pair(pair[0], pair[1]))
	}
	trips := plan.Task{Variant: catalog.PingPong.Variant(), Bytes: smallBytes}
	trips.Teams = s.firstRankTeams(s.retestable(edges))
	congested := pointStep(trips, results.PurposeCongested, isRetest, congestionBudget)
	congested.Sampling.Enough = stats.MinForP99
	congested.Background = s.congestors(hosts[canaries:])
	return []plan.Step{pointStep(trips, results.PurposeUncongested, isRetest, smallBudget), congested}
}

func shuffled(hosts []int, random *rand.Rand) []int {
	hosts = slices.Clone(hosts)
	random.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
	return hosts
}

// congestors divides hosts among an alltoall, an incast and a broadcast. Each of a host's ranks is in a team of its
// own, so that they fill the link together and send nothing to each other.
func (s *stepper) congestors(hosts []int) []plan.Task {
	tasks := []plan.Task{
		{Variant: catalog.Alltoall.Variant()},
		{Variant: catalog.ManyToOne.Variant(), Window: congestionWindow},
		{Variant: catalog.Bcast.Variant()},
	}
	const smallestTeam = 3
	tasks = graph.FirstFew(tasks, max(1, len(hosts)/smallestTeam))
	teams := max(len(tasks), plan.CeilDiv(len(hosts), loadTeam))
	for team := range teams {
		members := hosts[team*len(hosts)/teams : (team+1)*len(hosts)/teams]
		task := &tasks[team%len(tasks)]
		task.Bytes = plan.PowerOfTwo(s.bytesIn(loadBurst)/int64(len(members)), smallestCongestion, largestLoad)
		for slot := range s.ranks[members[0]] {
			task.Teams = append(task.Teams, s.ranksInSlot(members, slot))
		}
	}
	return tasks
}
