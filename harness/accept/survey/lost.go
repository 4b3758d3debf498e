package survey

import (
	"commbench/harness/accept/graph"
	"commbench/harness/stats"
	"commbench/results"
)

// Ends returns a team's sending and receiving host, as its launch numbers them. That is how counters are keyed.
func Ends(start *results.Start, round *results.Measurement, team int) (sender, receiver int) {
	return start.HostOf[round.Src[team]], start.HostOf[round.Dst[team]]
}

// EdgeOf returns a team's hosts, as a roster numbers them.
func EdgeOf(roster *graph.Roster, start *results.Start, round *results.Measurement, team int) graph.Edge {
	sender, receiver := Ends(start, round, team)
	return graph.Edge{Src: roster.Index(start.Hosts[sender].Name), Dst: roster.Index(start.Hosts[receiver].Name)}
}

// Resent counts the packets that a team's two hosts sent again during a round, to anybody.
type Resent struct{ BySender, ByReceiver int64 }

// Total counts those of both hosts.
func (r Resent) Total() int64 { return r.BySender + r.ByReceiver }

// ResentBy reads the counters of a team's hosts.
func ResentBy(start *results.Start, round *results.Measurement, team int) Resent {
	sender, receiver := Ends(start, round, team)
	return Resent{BySender: round.Hosts[sender].Resent(), ByReceiver: round.Hosts[receiver].Resent()}
}

// LostTrips counts the small round trips of a team that lost a packet. Every judge of loss uses this rule.
//
// The counters cover a host's other traffic too, so a resent packet counts only if a round trip stalled.
// A measurement may meet both by chance. Where that is likely, the resends count only if a timer ran out.
func LostTrips(start *results.Start, round *results.Measurement, team int) int64 {
	sender, receiver := Ends(start, round, team)
	resends := stats.Resends{Trips: int64(round.Samples[team]), LongestUs: float64(round.MaxUs[team])}
	resends.Add(round.Hosts[sender])
	resends.Add(round.Hosts[receiver])
	areStrays := resends.AreStraysOfTCP() || resends.Trips > longRetestTrips && resends.AreRareAndQuick()
	if areStrays || !stalledBeyond(round, team, round.MinUs[team]) {
		return 0
	}
	return min(resends.All, max(1, round.Stalled[team].Count))
}

// LostAgain reports whether a retest of that many round trips confirms a loss. One packet does so only in a short one.
func LostAgain(lost, trips int64) bool {
	return lost >= longRetestLosses || (lost > 0 && trips <= longRetestTrips)
}

// LostAgainAlone is like LostAgain, for a link whose loss no second partner can confirm.
func LostAgainAlone(lost, trips int64) bool {
	return lost >= longRetestLinkLosses || (lost > 0 && trips <= longRetestTrips)
}
