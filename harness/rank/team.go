package rank

import (
	"slices"

	"golang.org/x/sys/unix"

	"commbench/harness/clock"
	"commbench/harness/plan"
	"commbench/mpibind"
)

// A team is the ranks that run a kernel together.
type team struct {
	comm mpibind.Comm
	// ranks has each member's rank in the world, and hostOf has its host.
	ranks, hostOf []int
	// number is this team's alone, and epoch counts its fillings of a buffer, so that no two carry the same data.
	number, epoch uint64
	// clock converts this rank's times to the team's clock, which is the first rank's.
	clock clock.Model
	// origin is the team's time just before the clocks were last synchronised.
	origin int64
}

func (t *team) isFirst() bool { return t.comm.Rank == 0 }

// maxOnFirst returns, on the first rank, the largest of the ranks' values.
func (t *team) maxOnFirst(value int64) int64 { return t.comm.Max([]int64{value})[0] }

// teamOf returns the team that a rank is in, or nil.
func teamOf(rank int, teams [][]int) []int {
	for _, team := range teams {
		if slices.Contains(team, rank) {
			return team
		}
	}
	return nil
}

// join puts this rank in its team, if it has one. It stays there for as long as the steps have the same teams.
func (r *rank) join(teams [][]int) {
	if slices.EqualFunc(teams, r.teams, slices.Equal) {
		return
	}
	if r.team != nil && r.team.comm != r.world {
		r.team.comm.Free()
	}
	r.team = nil
	r.teams = teams
	r.teamChanges++

	ranks := teamOf(r.world.Rank, teams)
	if ranks == nil {
		return
	}
	r.team = &team{ranks: ranks, comm: r.world, number: r.teamChanges*plan.MaxRanks + uint64(ranks[0])}
	isWorld := len(ranks) == r.world.Size && slices.IsSorted(ranks)
	if !isWorld {
		r.team.comm = r.world.Subset(ranks)
	}
	for _, rank := range ranks {
		r.team.hostOf = append(r.team.hostOf, r.places.HostOf[rank])
	}
}

// bind gives this rank a core of its own if its machine has one for each active rank, and otherwise frees it.
func (r *rank) bind(active []int) {
	me := r.world.Rank
	if !r.config.Bind || !r.places.Unbound[r.places.HostOf[me]] {
		return
	}
	cores := r.allowed
	if index, found := r.places.coreOf(me, active, len(r.cores)); found {
		cores.Zero()
		cores.Set(r.cores[index])
	}
	_ = unix.SchedSetaffinity(0, &cores) // if it is refused, the shared core is found and reported
}
