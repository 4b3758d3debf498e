package stages

import (
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/schedule"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// loadUplinks streams between whole groups of hosts, with a few partners for each group.
func (s *stepper) loadUplinks() bool {
	d := s.diagnose()
	if d.Groups == nil {
		return true
	}
	groups := make([]int, len(d.Groups))
	for g := range groups {
		groups[g] = g
	}
	for _, round := range schedule.RoundsFor(len(groups), quickPartners) {
		var teams [][]int
		for _, pair := range schedule.Pairs(groups, round) {
			teams = append(teams, s.teamsBetween(&d, pair.Src, pair.Dst)...)
		}
		if !s.doUntil(uplinksUntil, s.streamBothWays(teams, results.PurposeUplink)...) {
			return false
		}
	}
	for attempt := range blame.UplinkRetests {
		if !s.retestUplinks(&d, attempt) {
			return false
		}
	}
	return true
}

// judgeUplinks judges the loads so far, which change nothing else in a diagnosis.
func (s *stepper) judgeUplinks(d *blame.Diagnosis) []blame.Uplink {
	return blame.JudgeUplinks(s.survey, d, s.limits().MinUplinkMBPerS)
}

// retestUplinks measures each slow direction of an uplink again, alone. Each attempt has another partner.
func (s *stepper) retestUplinks(before *blame.Diagnosis, attempt int) bool {
	for group, uplink := range s.judgeUplinks(before) {
		for _, direction := range blame.Directions {
			load := uplink.Loads[direction]
			if !load.Slow || attempt >= len(load.RetestWith) {
				continue
			}
			teams := s.teamsBetween(before, group, load.RetestWith[attempt])
			if direction == blame.Receiving {
				teams = plan.Reversed(teams)
			}
			if !s.doUntil(uplinksUntil, s.streamStep(teams, results.PurposeUplink)) {
				return false
			}
		}
	}
	return true
}

// teamsBetween returns one team, in which the healthy hosts of one group stream to as many of another.
// It returns no team if either group has no healthy host.
func (s *stepper) teamsBetween(d *blame.Diagnosis, from, to int) [][]int {
	return s.teamOf(s.healthy(d, d.Groups[from].Hosts), s.healthy(d, d.Groups[to].Hosts))
}

// teamOf returns one team, in which some hosts stream to as many others, or else no team.
func (s *stepper) teamOf(senders, receivers []int) [][]int {
	var sending, receiving []int
	for i := range min(len(senders), len(receivers)) {
		if !s.survey.IsLeftOut(graph.Edge{Src: senders[i], Dst: receivers[i]}) {
			sending = append(sending, s.ranks[senders[i]]...)
			receiving = append(receiving, s.ranks[receivers[i]]...)
		}
	}
	if sending == nil {
		return nil
	}
	return [][]int{append(sending, receiving...)}
}

// loadAll runs a reduction, and the patterns that fill queues, on the hosts that have not been blamed.
func (s *stepper) loadAll() bool {
	d := s.diagnose()
	hosts := graph.Without(s.healthy(&d, s.hosts), s.judgeCorruption().Hosts)
	if len(hosts) < 2 {
		return true
	}
	teams := s.loadTeams(hosts)
	budget := s.loadBudget()
	reduce := s.loadStep(catalog.Reduce, teams, budget/reduceDivisor)
	reduce.Type = "int32"
	manyToOne := s.loadStep(catalog.ManyToOne, teams, budget/manyToOneDivisor)
	manyToOne.Window = manyToOneWindow
	alltoall := s.loadStep(catalog.Alltoall, teams, budget)
	return s.doUntil(loadUntil, reduce, manyToOne, alltoall)
}

func (s *stepper) loadStep(kernel *catalog.Kernel, teams [][]int, budget time.Duration) plan.Step {
	senders := int64(len(teams[0]) - 1)
	bytes := plan.PowerOfTwo(s.bytesIn(loadBurst)/senders, smallestLoad, largestLoad)
	return plan.Step{
		Task:     plan.Task{Variant: kernel.Variant(), Bytes: bytes, Teams: teams},
		Purpose:  results.PurposeLoad,
		Sampling: plan.Sampling{Floor: fewestLoadReps, Cap: mostLoadReps, Budget: budget, Limit: loadLimit},
	}
}

// loadTeams deals the hosts out in turn, so that every team spans the fabric. Each host takes part with one rank.
func (s *stepper) loadTeams(hosts []int) [][]int {
	largest := loadTeam
	if s.Quick {
		largest = quickLoadTeam
	}
	teams := make([][]int, plan.CeilDiv(len(hosts), largest))
	for i, host := range hosts {
		team := i % len(teams)
		teams[team] = append(teams[team], s.ranks[host][0])
	}
	return teams
}

func (s *stepper) loadBudget() time.Duration {
	budget := loadBudget
	if s.Quick {
		budget = quickLoadBudget
	}
	if s.Limit > 0 {
		budget = min(budget, s.Limit/loadLimitDivisor)
	}
	return budget
}
