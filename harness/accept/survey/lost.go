package survey

import (
	"commbench/harness/accept/graph"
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
// A long measurement is likely to meet both by chance. There, a few resends count only if a timer ran out.
func LostTrips(start *results.Start, round *results.Measurement, team int) int64 {
	resent := ResentBy(start, round, team).Total()
	trips := int64(round.Samples[team])
	isRare := trips > longRetestTrips && resent*tripsPerStray < trips
	isStray := isRare && round.MaxUs[team] < timeoutUs
	if isStray || !stalledBeyond(round, team, round.MinUs[team]) {
		return 0
	}
	return min(resent, max(1, round.Stalled[team].Count))
}

// LostAgain reports whether a retest of that many round trips confirms a loss. One packet does so only in a short one.
func LostAgain(lost, trips int64) bool {
	return lost >= longRetestLosses || (lost > 0 && trips <= longRetestTrips)
}

// LostAgainAlone is like LostAgain, for a link whose loss no second partner can confirm.
func LostAgainAlone(lost, trips int64) bool {
	return lost >= longRetestLinkLosses || (lost > 0 && trips <= longRetestTrips)
}
