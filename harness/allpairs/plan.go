package allpairs

import (
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/results"
)

// LatencyUpTo is the largest size that all-pairs measures as a ping-pong. Larger ones stream, each way in turn.
const LatencyUpTo = 1024

// Plan measures every pair of hosts, and every pair of ranks within a host.
type Plan struct {
	Sizes []int64
	Reps  int64
	// Partners, unless zero, limits how many each host meets.
	Partners int
	// Serial runs one pair at a time. EveryRank pairs all ranks of two hosts, in place of a sample.
	Serial, EveryRank bool
	// Launches is how many there will be at least, which share the messages that are each checked. Zero means one.
	Launches int
	plan.Soak
}

// Contact tries every pair first, if every pair is to be measured.
func (a Plan) Contact(layout plan.Layout) plan.Contact {
	return plan.Contact{All: a.Partners == 0 && layout.Hosts != nil && len(layout.Hosts) == layout.Ranks()}
}

// Steps measures the latest launch. A soak begins with an ordinary pass.
func (a Plan) Steps(run *results.Run) iter.Seq[plan.Step] {
	return func(yield func(plan.Step) bool) {
		launch, sizes, steps := run.Last(), slices.Clone(a.Sizes), 0
		do := func(step plan.Step) bool { return yield(step) && launch.Faults == nil }
		left := a.Begin()
		more := a.pass(launch, &sizes, func(step plan.Step) bool {
			if step.Purpose == results.PurposeSurvey {
				steps++
			}
			return do(step)
		})
		for more && steps > 0 && left() > 0 && len(sizes) > 0 {
			budget := a.StepBudget(left(), steps)
			more = a.pass(launch, &sizes, func(step plan.Step) bool {
				if step.Purpose == results.PurposeSurvey {
					step.Sampling.Cap, step.Sampling.Budget = math.MaxInt32, min(left(), budget)
				}
				return left() > 0 && do(step)
			})
		}
	}
}

// pass measures each pair once, and reports whether to go on. It takes the sizes that do not fit off the list.
func (a Plan) pass(launch *results.Launch, sizes *[]int64, do func(plan.Step) bool) bool {
	for _, rounds := range []iter.Seq[[][]int]{a.betweenHosts(launch.Start), a.withinHosts(launch.Start)} {
		partners := min(mostCheckedPartners, fewestPartners(rounds))
		rate, share, checked := 0.0, 1/float64(partners*max(1, a.Launches)), map[int]int{}
		for teams := range rounds {
			if rate == 0 {
				if !do(plan.Calibration(teams)) {
					return false
				}
				rate = plan.MedianRate(launch.Rounds[len(launch.Rounds)-1])
			}
			for i := 0; i < len(*sizes); i++ {
				for _, step := range a.measure(teams, (*sizes)[i], rate) {
					if step = plan.Budgeted(launch.Start, step); !do(step) {
						return false
					} else if step.Skip != nil {
						*sizes, i = slices.Delete(*sizes, i, i+1), i-1
						break
					}
				}
			}
			due := dueForChecks(teams, checked, partners)
			if due != nil && !checkPairs(due, *sizes, rate, share).Run(launch, do) {
				return false
			}
		}
	}
	return true
}

// mostCheckedPartners share a rank's checked messages, so that their records do not grow with the pairs.
const mostCheckedPartners = 8

// fewestPartners is the least that any rank has in these rounds, of those that have any.
func fewestPartners(rounds iter.Seq[[][]int]) int {
	partners := map[int]int{}
	for teams := range rounds {
		for _, team := range teams {
			partners[team[0]]++
			partners[team[1]]++
		}
	}
	return slices.Min(append(slices.Collect(maps.Values(partners)), math.MaxInt))
}

// dueForChecks picks the pairs in which a rank has been checked with fewer than that many partners, and counts them.
func dueForChecks(teams [][]int, checked map[int]int, partners int) (due [][]int) {
	for _, team := range teams {
		if min(checked[team[0]], checked[team[1]]) < partners {
			checked[team[0]]++
			checked[team[1]]++
			due = append(due, team)
		}
	}
	return due
}

// checkPairs has a round's pairs exchange messages that are each checked.
func checkPairs(teams [][]int, sizes []int64, mbPerS, share float64) plan.IntegrityPass {
	pass := plan.IntegrityPass{Share: share}
	for _, bytes := range slices.Sorted(slices.Values(sizes)) {
		step := plan.PingPongRound(teams, "", plan.Sampling{})
		step.Bytes, step.Expected = bytes, time.Duration(2*float64(bytes)/mbPerS)*time.Microsecond
		pass.Steps = append(pass.Steps, step)
	}
	return pass
}

func (a Plan) measure(teams [][]int, bytes int64, mbPerS float64) (steps []plan.Step) {
	atOnce := len(teams)
	if a.Serial {
		atOnce = 1
	}
	for some := range slices.Chunk(teams, atOnce) {
		step := plan.PingPongRound(some, results.PurposeSurvey, plan.Sampling{Floor: 20, Budget: 5 * time.Millisecond})
		if bytes > LatencyUpTo {
			// Enough messages for 2 ms, so that the answer's own time does not count.
			window := int(max(1, min(plan.DefaultWindow, 2000*mbPerS/float64(bytes))))
			step = plan.StreamRound(some, results.PurposeSurvey, bytes, window, plan.Sampling{Floor: 3, Budget: 10 * time.Millisecond})
		}
		if step.Bytes = bytes; a.Reps > 0 {
			step.Sampling = plan.Exactly(a.Reps)
		}
		if steps = append(steps, step); bytes > LatencyUpTo {
			step.Teams = plan.Reversed(some)
			steps = append(steps, step)
		}
	}
	return steps
}

// betweenHosts yields rounds in which each host has one pair, so that no two share its link.
func (a Plan) betweenHosts(start *results.Start) iter.Seq[[][]int] {
	return func(yield func([][]int) bool) {
		byHost := start.RanksByHost()
		widest := len(slices.MaxFunc(byHost, func(a, b []int) int { return len(a) - len(b) }))
		turns := 1
		if a.EveryRank {
			turns = widest * widest
		}
		for n, round := range plan.Screen(len(byHost), a.Partners) {
			for turn := range turns {
				var teams [][]int
				for _, pair := range plan.Pairs(len(byHost), round) {
					src, dst := byHost[pair[0]], byHost[pair[1]]
					i, j := n%len(src), n%len(dst)
					if a.EveryRank {
						i, j = turn/widest, turn%widest
					}
					if i < len(src) && j < len(dst) {
						teams = append(teams, []int{src[i], dst[j]})
					}
				}
				if teams != nil && !yield(teams) {
					return
				}
			}
		}
	}
}

// withinHosts yields rounds of pairs inside hosts, never more at once than a machine has cores for.
func (a Plan) withinHosts(start *results.Start) iter.Seq[[][]int] {
	return func(yield func([][]int) bool) {
		var rounds [][][]int
		busy := map[string]int{}
		for h, local := range start.RanksByHost() {
			host := start.Hosts[h]
			for _, round := range plan.Screen(len(local), a.Partners) {
				var teams [][]int
				for _, pair := range plan.Pairs(len(local), round) {
					teams = append(teams, []int{local[pair[0]], local[pair[1]]})
				}
				for some := range slices.Chunk(teams, max(1, host.Cores/2)) {
					if busy[host.Machine] == len(rounds) {
						rounds = append(rounds, nil)
					}
					rounds[busy[host.Machine]] = append(rounds[busy[host.Machine]], some...)
					busy[host.Machine]++
				}
			}
		}
		slices.Values(rounds)(yield)
	}
}
