package accept

import (
	"fmt"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/verdict"
	"commbench/harness/curves"
	"commbench/harness/notation"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/words"
)

const lossOrPauses = "Lost packets do that, and so do pauses of a host or its adapter."

func (w wording) describeLoss(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.LossyHost:
		return w.lossyHost(cause)
	case verdict.LossyLink:
		return w.lossyLink(cause.Pair)
	case verdict.LostOnce:
		pairs := words.List(cause.Pairs, w.namePair)
		return text{
			message: "a packet was resent between " + pairs + ", and none in a long retest.",
			next:    "To look for rare loss, soak the pair: commbench pingpong --sizes 8 --duration 10m.",
		}
	case verdict.StallingHost:
		return w.stallingHost(cause)
	case verdict.StallSuspects:
		hosts := notation.Compress(f.Suspects)
		return text{
			message: hosts + " stalled with several partners, and no retest has confirmed or cleared that.",
			next:    "Run 'commbench accept' to its end on these and a few other hosts.",
		}
	}
	return text{}
}

func (w wording) lossyHost(cause verdict.LossyHost) text {
	share := words.Percent(float64(cause.Stalled) / float64(cause.Trips))
	resent := fmt.Sprintf("in %d small round trips with %s, %d were resent to it and %d by it",
		cause.Trips, words.Count(cause.Partners, "partner"), cause.ResentTo, cause.ResentBy)
	return text{
		message: fmt.Sprintf("%s loses packets even when the network is idle: about %s of round trips.",
			w.Survey.Hosts[cause.Host], share),
		evidence: []string{resent + "; it lost packets again when retested", w.idleDrops()},
		next:     "Check its cable, transceiver and switch port, and that port's error counters.",
	}
}

func (w wording) lossyLink(pair graph.Edge) text {
	lost := w.Survey.Losses[pair]
	resent := fmt.Sprintf("%d were resent in %d small round trips, %d of them in a retest",
		lost.Total(), w.Survey.Trips(pair), lost.InRetests)
	message := "packets are lost between " + w.namePair(pair) + " even when the network is idle."
	return text{
		message:  message + w.twoHostsCaveat(),
		evidence: []string{resent, w.idleDrops()},
		next:     "Check the path between the two, and the error counters of its switch ports.",
	}
}

func (w wording) linkLoss(pair graph.Edge) string {
	return fmt.Sprintf("between %s, %d were resent in %d round trips",
		w.namePair(pair), w.Survey.Losses[pair].Total(), w.Survey.Trips(pair))
}

// idleDrops says where the counters saw drops during the small round trips.
func (w wording) idleDrops() string {
	var places []string
	for _, launch := range w.run.Launches {
		var traffic results.Traffic
		for _, round := range launch.Rounds {
			if catalog.IsRoundTrip(round.Kernel) {
				traffic.Add(round.Traffic)
			}
		}
		places = append(places, curves.DropPlaces(launch.Start, traffic)...)
	}
	return curves.DropLocation(places)
}

func (w wording) stallingHost(cause verdict.StallingHost) text {
	partners := words.Count(cause.Partners, "partner")
	t := text{
		message: fmt.Sprintf("%s stalls again and again, for up to %s, even when the network is idle. ",
			w.Survey.Hosts[cause.Host], words.Duration(cause.WorstUs)),
		evidence: []string{
			fmt.Sprintf("%d of %d small round trips with %s stalled", cause.Stalls, cause.Trips, partners),
			"it stalled again in retests with two of them, and those two did not stall with each other",
		},
	}
	switch {
	case cause.Starved:
		t.message += "Ranks were waiting for a processor meanwhile, which may be the whole cause."
		t.next = "Run again when it is otherwise idle."
	case cause.SeesResends:
		t.message += "Its counters show no packet resent."
		t.next = "Check flow control on its port, its power saving and firmware, and what else runs on it."
	default:
		t.message += lossOrPauses
		t.evidence = append(t.evidence, "no known counter shows this transport's resent packets")
		t.next = "Check its cable, transceiver and switch port, and then what else runs on it."
	}
	return t
}

func (w wording) troubleUnderLoad(f claim.Finding, cause verdict.TroubleUnderLoad) text {
	t := text{
		message:  "repetitions stall under load, and no counter shows a queue overflowing.",
		evidence: curves.WorstStalls(w.Loads),
		next:     "Look at flow control, and at what else runs on the hosts.",
	}
	if len(cause.Congested) > 0 {
		patterns := words.List(cause.Congested, func(load curves.CurveSize) string { return load.Kernel })
		t = text{
			message: fmt.Sprintf(
				"congestion: packets are dropped under load (%s), and not between the same hosts when idle.", patterns),
			evidence: curves.LossEvidence(cause.Congested),
			next:     curves.CongestionRemedy(cause.Congested),
		}
	}
	if f.Fails() {
		t.message += fmt.Sprintf(" %d of %d repetitions stalled, and the spec allows %s.",
			cause.Stalls, cause.Samples, words.Percent(*w.Limits.MaxLoadStallsShare))
	}
	return t
}
