// Package schedule works out who sends to whom, for the kernels whose partners follow from a rule.
package schedule

import "slices"

// Nobody marks a part of a Move that does not happen.
const Nobody = -1

// A Move is one rank's step in the ordered exchange. The rank waits for its host's turn from TurnFrom, invites and
// receives From's block, sends to To once it is invited, and passes the turn to TurnTo.
type Move struct{ TurnFrom, From, To, TurnTo int32 }

var noMove = Move{TurnFrom: Nobody, From: Nobody, To: Nobody, TurnTo: Nobody}

// An orderedRank is one rank's view of the hosts.
type orderedRank struct {
	// hosts has the ranks of each host, and widest is the most that any host has.
	hosts  [][]int32
	widest int
	// The rank is hosts[home][position].
	home, position int
}

// OrderedMoves schedules an alltoall in which one block at a time enters each host's link,
// so that no switch queue fills. hostOf gives the host of each rank of the team.
//
// In shift s, each host receives from the host s places before it. Its ranks take turns, and each invites the senders
// one by one. All ranks follow one order of (shift, receiver, sender), which is why the exchange cannot deadlock.
func OrderedMoves(hostOf []int, rank int) []Move {
	var r orderedRank
	indexOf := map[int]int{}
	for other, host := range hostOf {
		if _, known := indexOf[host]; !known {
			indexOf[host] = len(r.hosts)
			r.hosts = append(r.hosts, nil)
		}
		index := indexOf[host]
		r.hosts[index] = append(r.hosts[index], int32(other))
		r.widest = max(r.widest, len(r.hosts[index]))
	}
	r.home = indexOf[hostOf[rank]]
	r.position = slices.Index(r.hosts[r.home], int32(rank))

	moves := r.movesWithinHost()
	for shift := 1; shift < len(r.hosts); shift++ {
		moves = append(moves, r.movesOfShift(shift)...)
	}
	return moves
}

// neighbour returns the rank that many places on from this one, around its own host.
func (r orderedRank) neighbour(places int) int32 {
	local := r.hosts[r.home]
	return local[(r.position+places+len(local))%len(local)]
}

func (r orderedRank) movesWithinHost() (moves []Move) {
	for distance := 1; distance < len(r.hosts[r.home]); distance++ {
		move := noMove
		move.From = r.neighbour(-distance)
		move.To = r.neighbour(distance)
		moves = append(moves, move)
	}
	return moves
}

func (r orderedRank) movesOfShift(shift int) (moves []Move) {
	senders := r.hosts[(r.home-shift+len(r.hosts))%len(r.hosts)]
	receivers := r.hosts[(r.home+shift)%len(r.hosts)]
	for receiver := range r.widest {
		for sender := range r.widest {
			move := noMove
			if receiver == r.position && sender < len(senders) {
				move = r.receiveMove(shift, senders, sender)
			}
			if sender == r.position && receiver < len(receivers) {
				move.To = receivers[receiver]
			}
			if move != noMove {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

// receiveMove receives from one sender. The turn comes before the first sender, and is passed on after the last.
func (r orderedRank) receiveMove(shift int, senders []int32, sender int) Move {
	move := noMove
	move.From = senders[sender]
	localRanks := len(r.hosts[r.home])
	if localRanks == 1 {
		return move
	}
	beginsExchange := shift == 1 && r.position == 0
	if sender == 0 && !beginsExchange {
		move.TurnFrom = r.neighbour(-1)
	}
	endsExchange := shift == len(r.hosts)-1 && r.position == localRanks-1
	if sender == len(senders)-1 && !endsExchange {
		move.TurnTo = r.neighbour(1)
	}
	return move
}
