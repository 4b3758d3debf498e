package rank

import (
	"slices"

	"commbench/harness/clock"
	"commbench/harness/plan"
	"commbench/harness/rank/share"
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

// join puts this rank in its team, or in none. It stays there for as long as the steps give it the same team.
func (r *rank) join(next *share.Team) {
	if r.team != nil && next != nil && slices.Equal(r.team.ranks, next.Ranks) {
		return
	}
	if r.team != nil && r.team.comm != r.world {
		r.team.comm.Free()
	}
	r.team = nil
	if next == nil {
		return
	}
	number := r.steps*plan.MaxRanks + uint64(next.Ranks[0])
	r.team = &team{comm: r.world, ranks: next.Ranks, hostOf: next.HostOf, number: number}
	isWorld := len(next.Ranks) == r.world.Size && slices.IsSorted(next.Ranks)
	if !isWorld {
		r.team.comm = r.world.Subset(next.Ranks)
	}
}
