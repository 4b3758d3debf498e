// Package share cuts a step into what each branch of the tree needs of it, so that a rank hears only of its own team.
package share

import (
	"slices"

	"commbench/harness/plan"
	"commbench/harness/rank/seating"
)

// A Share is what some consecutive ranks need to know of a step.
type Share struct {
	// Step has its tasks without their teams.
	Step plan.Step
	// Teams are those that any of the ranks is in.
	Teams []Team `json:",omitempty"`
	// Roles has an entry for each rank from First on.
	First int
	Roles []Role
}

// A Team is the ranks that run one of a step's tasks together.
type Team struct {
	// Task is an index into the step's tasks.
	Task int `json:",omitempty"`
	// HostOf has the host of each of the Ranks.
	Ranks, HostOf []int
}

// A Role is what one rank does in a step.
type Role struct {
	// Team counts the share's teams from 1. A rank that has no part in the step has 0.
	Team int `json:",omitempty"`
	// ReadsCounters marks the first rank that the step's own task has on each host.
	ReadsCounters bool         `json:",omitempty"`
	Move          seating.Move `json:",omitzero"`
}

// Of returns the share of all the ranks together. hostOf has each rank's host.
func Of(step *plan.Step, hostOf []int, usher *seating.Usher) *Share {
	whole := &Share{Step: *step, Roles: make([]Role, len(hostOf))}
	whole.Step.Teams = nil
	whole.Step.Background = slices.Clone(step.Background)
	for i := range whole.Step.Background {
		whole.Step.Background[i].Teams = nil
	}
	for i, task := range step.Tasks() {
		for _, ranks := range task.Teams {
			whole.addTeam(Team{Task: i, Ranks: ranks}, hostOf)
		}
	}

	hasReader := map[int]bool{}
	for _, rank := range slices.Concat(step.Teams...) {
		whole.Roles[rank].ReadsCounters = !step.Uncounted && !hasReader[hostOf[rank]]
		hasReader[hostOf[rank]] = true
	}
	for rank, move := range usher.Moves(slices.Concat(step.AllTeams()...)) {
		whole.Roles[rank].Move = move
	}
	return whole
}

func (s *Share) addTeam(team Team, hostOf []int) {
	for _, rank := range team.Ranks {
		team.HostOf = append(team.HostOf, hostOf[rank])
		s.Roles[rank].Team = len(s.Teams) + 1
	}
	s.Teams = append(s.Teams, team)
}

// For returns the share of a branch among the ranks. No share, which ends the launch, stays none.
func (s *Share) For(branch plan.Branch) *Share {
	if s == nil {
		return nil
	}
	roles := slices.Clone(s.Roles[branch.First-s.First : branch.End-s.First])
	part := &Share{Step: s.Step, First: branch.First, Roles: roles}
	renumbered := map[int]int{0: 0}
	for i, role := range roles {
		if _, known := renumbered[role.Team]; !known {
			part.Teams = append(part.Teams, s.Teams[role.Team-1])
			renumbered[role.Team] = len(part.Teams)
		}
		roles[i].Team = renumbered[role.Team]
	}
	return part
}

// OwnTeam returns the team in one rank's share, or nil if the rank has no part in the step.
func (s *Share) OwnTeam() *Team {
	if s.Teams == nil {
		return nil
	}
	return &s.Teams[0]
}

// OwnStep returns the step in one rank's share, with that rank's team and no other.
func (s *Share) OwnStep() *plan.Step {
	step := s.Step
	team := s.OwnTeam()
	switch {
	case team == nil:
	case team.Task == 0:
		step.Teams = [][]int{team.Ranks}
	default:
		step.Background = slices.Clone(step.Background)
		step.Background[team.Task-1].Teams = [][]int{team.Ranks}
	}
	return &step
}
