package seating

import (
	"slices"

	"commbench/results"
)

// A Move says where a rank runs during a step.
type Move struct {
	To destination `json:",omitempty"`
	// Index picks one of the destination's cores.
	Index int `json:",omitempty"`
}

type destination int

const (
	// wholeNode is any core of the rank's NUMA node. It is for ranks that are idle, or that outnumber the cores.
	wholeNode destination = iota
	// ownCore is the core that the rank chose before MPI started.
	ownCore
	// coreOfNode and coreOfMachine are for ranks that chose the same core, since their hosts share a machine.
	coreOfNode
	coreOfMachine
	// asStarted is all that the launcher gave the rank.
	asStarted
)

// An Usher knows where every rank of a launch is, and keeps two from being bound to one core.
type Usher struct {
	claims  []Claim
	mayBind bool
	// machineOf has each rank's machine. leftAlone marks the ranks that may not, or need not, choose their cores.
	machineOf []string
	leftAlone []bool
	// byLauncher says that the launcher gave some host's ranks different processors.
	byLauncher bool
}

// NewUsher takes each rank's claim. mayBind says that the user has left the binding to the ranks.
func NewUsher(start *results.Start, claims []Claim, mayBind bool) *Usher {
	u := &Usher{claims: claims, mayBind: mayBind}
	boundByLauncher := make([]bool, len(start.Hosts))
	for host, ranks := range start.RanksByHost() {
		differs := func(rank int) bool { return claims[rank].Checksum != claims[ranks[0]].Checksum }
		boundByLauncher[host] = slices.ContainsFunc(ranks, differs)
	}
	u.byLauncher = slices.Contains(boundByLauncher, true)
	for rank, host := range start.HostOf {
		u.machineOf = append(u.machineOf, start.Hosts[host].Machine)
		u.leftAlone = append(u.leftAlone, boundByLauncher[host] || claims[rank].Wanted.Core == nil)
	}
	return u
}

// Binding says who placed the ranks on cores.
func (u *Usher) Binding() string {
	switch {
	case u.byLauncher:
		return "by the launcher"
	case u.mayBind:
		return "a core for each measuring rank, where cores suffice"
	}
	return "none"
}

// Seats says where each rank is. Of ranks that must take turns on their machine's cores, it gives only the NUMA node
// that they started on.
func (u *Usher) Seats() []results.Seat {
	seats := make([]results.Seat, len(u.claims))
	all := make([]int, len(u.claims))
	for rank, claim := range u.claims {
		seats[rank] = claim.Given
		all[rank] = rank
	}
	for _, ranks := range u.byMachine(all) {
		keepTheirCores := u.wantDifferentCores(ranks)
		for _, rank := range ranks {
			seats[rank] = u.claims[rank].Wanted
			if !keepTheirCores {
				seats[rank] = results.Seat{NUMA: seats[rank].NUMA}
			}
		}
	}
	return seats
}

// Moves returns a move for every rank, for a step in which those ranks are active.
func (u *Usher) Moves(active []int) []Move {
	moves := make([]Move, len(u.claims))
	for rank, isLeftAlone := range u.leftAlone {
		if isLeftAlone {
			moves[rank].To = asStarted
		}
	}
	for _, ranks := range u.byMachine(active) {
		u.seat(ranks, moves)
	}
	return moves
}

// seat gives the active ranks of one machine a core each, if it has enough.
// A rank leaves its node only if it would otherwise share a core while the machine has free ones.
func (u *Usher) seat(ranks []int, moves []Move) {
	keepTheirCores := u.wantDifferentCores(ranks)
	fitTheirNodes := u.fitTheirNodes(ranks)
	onNode := map[int]int{}
	for i, rank := range ranks {
		claim := u.claims[rank]
		switch {
		case keepTheirCores:
			moves[rank] = Move{To: ownCore}
		case fitTheirNodes:
			moves[rank] = Move{To: coreOfNode, Index: onNode[*claim.Wanted.NUMA]}
		case len(ranks) <= claim.Cores:
			moves[rank] = Move{To: coreOfMachine, Index: i}
		default:
			moves[rank] = Move{To: wholeNode}
		}
		onNode[*claim.Wanted.NUMA]++
	}
}

// byMachine groups those of some ranks that choose their own cores.
func (u *Usher) byMachine(ranks []int) map[string][]int {
	groups := map[string][]int{}
	for _, rank := range ranks {
		if !u.leftAlone[rank] {
			groups[u.machineOf[rank]] = append(groups[u.machineOf[rank]], rank)
		}
	}
	return groups
}

func (u *Usher) wantDifferentCores(ranks []int) bool {
	wanted := map[int]bool{}
	for _, rank := range ranks {
		wanted[*u.claims[rank].Wanted.Core] = true
	}
	return len(wanted) == len(ranks)
}

func (u *Usher) fitTheirNodes(ranks []int) bool {
	onNode := map[int]int{}
	for _, rank := range ranks {
		claim := u.claims[rank]
		onNode[*claim.Wanted.NUMA]++
		if onNode[*claim.Wanted.NUMA] > claim.NodeCores {
			return false
		}
	}
	return true
}
