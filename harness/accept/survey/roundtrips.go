package survey

import (
	"commbench/harness/accept/graph"
	"commbench/results"
)

// RoundTrips counts the small round trips, and those of them that lost a packet or stalled. Its maps are keyed by pair.
type RoundTrips struct {
	// Losses has the pairs that lost packets.
	Losses map[graph.Edge]*LossCount
	// Stalls has the pairs that stalled while no counter showed a packet resent.
	Stalls map[graph.Edge]StallLog
	// RetestTrips counts the round trips of the long retests for loss.
	RetestTrips map[graph.Edge]int64
	// SurveyTrips counts all the other round trips for each host, and AllSurveyTrips for the whole cluster.
	SurveyTrips    []int64
	AllSurveyTrips int64

	// trips has both kinds together, for each pair.
	trips graph.Table[int32]
}

// A LossCount is what a pair lost of its small messages.
type LossCount struct {
	// TowardsSrc and TowardsDst count the packets that were resent to the pair's lower and higher host.
	TowardsSrc, TowardsDst int64
	// InRetests counts those of them that were resent in a long retest.
	InRetests int64
	// Stalled counts the round trips that waited for a resent packet. The longest of them took WorstUs.
	Stalled int64
	WorstUs float64
}

// Total counts the resent packets of both directions.
func (c LossCount) Total() int64 { return c.TowardsSrc + c.TowardsDst }

// A StallLog has the stalls of a pair's small round trips.
type StallLog struct {
	// SurveyUs and RetestUs have the longest few stalls of each measurement. Count includes the shorter ones too.
	SurveyUs, RetestUs []float64
	Count              int64
	// Starved says that the ranks waited for a processor in the latest retest that stalled.
	Starved bool
}

func newRoundTrips(hosts int) RoundTrips {
	return RoundTrips{
		Losses:      map[graph.Edge]*LossCount{},
		Stalls:      map[graph.Edge]StallLog{},
		RetestTrips: map[graph.Edge]int64{},
		SurveyTrips: make([]int64, hosts),
		trips:       graph.NewTable[int32](hosts),
	}
}

// Trips returns how many small round trips a pair made.
func (r *RoundTrips) Trips(e graph.Edge) int64 { return int64(r.trips.At(e.Pair())) }

// PairTrips yields each pair that made small round trips, and how many it made.
func (r *RoundTrips) PairTrips(yield func(graph.Edge, int64) bool) {
	for src := range r.SurveyTrips {
		for dst, trips := range r.trips.Row(src) {
			if !yield(graph.Edge{Src: src, Dst: dst}, int64(trips)) {
				return
			}
		}
	}
}

// RetestedForLoss reports whether a pair has had a long retest.
func (r *RoundTrips) RetestedForLoss(e graph.Edge) bool {
	_, retested := r.RetestTrips[e.Pair()]
	return retested
}

func (e *entry) isLossRetest() bool { return e.round.Purpose == results.PurposeLossRetest }

func (r *RoundTrips) addRoundTrips(e *entry) {
	trips := e.round.Samples[e.team]
	*r.trips.Place(e.edge.Pair()) += trips
	if e.isLossRetest() {
		r.RetestTrips[e.edge.Pair()] += int64(trips)
	} else {
		r.SurveyTrips[e.edge.Src] += int64(trips)
		r.SurveyTrips[e.edge.Dst] += int64(trips)
		r.AllSurveyTrips += int64(trips)
	}

	if lost := LostTrips(e.start, e.round, e.team); lost > 0 {
		r.addLoss(e, lost)
	} else {
		r.addStalls(e)
	}
}

func (r *RoundTrips) addLoss(e *entry, lost int64) {
	resent := ResentBy(e.start, e.round, e.team)
	towardsSrc, towardsDst := resent.ByReceiver, resent.BySender
	pair := e.edge.Pair()
	if pair != e.edge {
		towardsSrc, towardsDst = towardsDst, towardsSrc
	}
	count := r.Losses[pair]
	if count == nil {
		count = &LossCount{}
		r.Losses[pair] = count
	}
	count.TowardsSrc += towardsSrc
	count.TowardsDst += towardsDst
	count.Stalled += lost
	count.WorstUs = max(count.WorstUs, float64(e.round.MaxUs[e.team]))
	if e.isLossRetest() {
		count.InRetests += resent.Total()
	}
}

func (r *RoundTrips) addStalls(e *entry) {
	worstUs := float64(e.round.MaxUs[e.team])
	if worstUs < ShortestStallUs || !stalledBeyond(e.round, e.team, e.round.MedianUs[e.team]) {
		return
	}
	stalled := e.round.Stalled[e.team]
	longestUs := []float64{worstUs}
	// The first of the recorded stalls is the worst one, which is already in the list.
	for i := 1; i < len(stalled.Worst); i++ {
		longestUs = append(longestUs, float64(stalled.Worst[i].Ns)/1e3)
	}
	log := r.Stalls[e.edge.Pair()]
	log.Count += max(1, stalled.Count)
	if e.isLossRetest() {
		log.RetestUs = append(log.RetestUs, longestUs...)
		log.Starved = e.isStarved()
	} else {
		log.SurveyUs = append(log.SurveyUs, longestUs...)
	}
	r.Stalls[e.edge.Pair()] = log
}
