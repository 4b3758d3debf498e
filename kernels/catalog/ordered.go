package catalog

import "slices"

// Nobody marks a part of a Move that does not happen.
const Nobody = -1

// A Move is one rank's step in the ordered exchange: wait for the host's turn from
// TurnFrom, invite and receive From's block, send to To once invited, pass the turn to TurnTo.
type Move struct{ TurnFrom, From, To, TurnTo int32 }

// OrderedMoves schedules an alltoall in which one block at a time enters each host's
// link, so that no switch queue fills. hostOf gives the host of each rank of the team.
//
// In shift s each host receives from the one s before it. Its ranks take turns,
// and each invites the senders one by one. All ranks follow one global order of
// (shift, receiver, sender), which is why the exchange cannot deadlock.
func OrderedMoves(hostOf []int, rank int) []Move {
	var hosts [][]int32
	index, widest := map[int]int{}, 0
	for r, host := range hostOf {
		if _, known := index[host]; !known {
			index[host], hosts = len(hosts), append(hosts, nil)
		}
		hosts[index[host]] = append(hosts[index[host]], int32(r))
		widest = max(widest, len(hosts[index[host]]))
	}
	home := index[hostOf[rank]]
	local := hosts[home]
	me, n := slices.Index(local, int32(rank)), len(local)

	var moves []Move
	for shift := 1; shift < n; shift++ {
		moves = append(moves, Move{Nobody, local[(me+n-shift)%n], local[(me+shift)%n], Nobody})
	}
	for shift := 1; shift < len(hosts); shift++ {
		senders, receivers := hosts[(home+len(hosts)-shift)%len(hosts)], hosts[(home+shift)%len(hosts)]
		for receiver := range widest {
			for sender := range widest {
				move := Move{Nobody, Nobody, Nobody, Nobody}
				if sender == me && receiver < len(receivers) {
					move.To = receivers[receiver]
				}
				if receiver == me && sender < len(senders) {
					move.From = senders[sender]
					if n > 1 && sender == 0 && (shift > 1 || me > 0) {
						move.TurnFrom = local[(me+n-1)%n]
					}
					if n > 1 && sender == len(senders)-1 && (shift < len(hosts)-1 || me < n-1) {
						move.TurnTo = local[(me+1)%n]
					}
				}
				if move.From != Nobody || move.To != Nobody {
					moves = append(moves, move)
				}
			}
		}
	}
	return moves
}
