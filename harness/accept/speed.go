package accept

import (
	"fmt"
	"strings"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/verdict"
	"commbench/harness/notation"
	"commbench/results/words"
)

func (w wording) describeSpeed(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.LowTypicalBandwidth:
		return w.lowTypicalBandwidth(cause)
	case verdict.HighTypicalLatency:
		return w.highTypicalLatency(cause)
	case verdict.LateWhileBusy:
		return text{
			message: fmt.Sprintf("the best latency is %s, over the %s that the baseline allows. "+
				"The ranks had to share their processors, which would explain that.",
				words.Duration(w.LatencyNowUs()), words.Duration(cause.LimitUs)),
			next: "Run again when the hosts are otherwise idle.",
		}
	case verdict.LowBandwidth:
		return w.lowBandwidth(f.Hosts[0], cause.Directions)
	case verdict.HighLatency:
		return text{
			message: fmt.Sprintf("%s has a latency of %s, against its peers' %s.",
				f.Hosts[0], latencyOf(cause.Score), w.typicalLatency()),
			evidence: slowWithAll(cause.Partners),
			next:     "Check its power saving, interrupt coalescing and firmware, and what else runs on it.",
		}
	case verdict.SlowLink:
		directions := examples(cause.Edges, w.linkDescriber(f.Check))
		return slowLinks(strings.Join(directions, "; ") + "." + w.twoHostsCaveat())
	case verdict.MoreSlowLinks:
		pairs := words.List(cause.Pairs, w.namePair)
		return slowLinks(fmt.Sprintf("%d more links are slow: %s.", len(cause.Pairs), pairs))
	case verdict.StarvedLinks:
		return text{
			message: fmt.Sprintf("%s looked slow, but only while ranks were waiting for a processor: %s.",
				words.Count(len(cause.Edges), "link"), words.List(cause.Edges, w.nameEdge)),
			evidence: examples(cause.Edges[:1], w.linkDescriber(f.Check)),
			next:     "Run again when these hosts are otherwise idle.",
		}
	}
	return text{}
}

func slowCluster(shortfall string) text {
	return text{
		message:  "the whole cluster is slow: " + shortfall + ".",
		evidence: []string{"a healthy pair measured alone does no better"},
		next:     "Check what all hosts share: the transport that MPI chose, negotiated speeds, and the switch.",
	}
}

func (w wording) lowTypicalBandwidth(cause verdict.LowTypicalBandwidth) text {
	source := "demanded"
	if cause.Baseline {
		source = "that the baseline demands"
	}
	return slowCluster(fmt.Sprintf("a typical link carries %s MB/s, under the %s MB/s %s",
		w.typicalBandwidth(), words.Number(cause.LimitMBPerS), source))
}

func (w wording) highTypicalLatency(cause verdict.HighTypicalLatency) text {
	if !cause.Baseline {
		return slowCluster(fmt.Sprintf("a typical latency is %s, over the %s demanded",
			w.typicalLatency(), words.Duration(cause.LimitUs)))
	}
	return text{
		message: fmt.Sprintf("the whole cluster is slow: its best latency is %s, over the %s that the baseline allows.",
			words.Duration(w.LatencyNowUs()), words.Duration(cause.LimitUs)),
		evidence: []string{"no pair did better when it was measured alone"},
		next: "Several causes fit. Check what has changed on all hosts: the MPI library and its settings, " +
			"power saving, interrupt coalescing and firmware. Then check the switches.",
	}
}

var (
	directionVerbs = map[blame.Direction]string{blame.Sending: "sends", blame.Receiving: "receives"}
	otherDirection = map[blame.Direction]string{
		blame.Sending:   " It receives normally.",
		blame.Receiving: " It sends normally.",
	}
)

func (w wording) lowBandwidth(host string, directions []blame.SlowHost) text {
	var rates []string
	for _, slow := range directions {
		rates = append(rates, fmt.Sprintf("%s at %s MB/s", directionVerbs[slow.Direction], words.Number(slow.Score)))
	}
	first := directions[0]
	share := words.Percent(first.Score / w.Diagnosis.Bandwidth.Typical)
	message := fmt.Sprintf("%s %s, %s of its peers' %s.",
		host, strings.Join(rates, " and "), share, w.typicalBandwidth())
	if first.Score < w.Limits.MinMBPerS {
		message += fmt.Sprintf(" The limit is %s MB/s.", words.Number(w.Limits.MinMBPerS))
	}
	if len(directions) == 1 {
		message += otherDirection[first.Direction]
	}
	return text{message: message, evidence: slowWithAll(first.Partners), next: checkCable}
}

func slowWithAll(partners int) []string {
	slowWith := fmt.Sprintf("slow with %d of %d partners", partners, partners)
	return []string{slowWith + ", and confirmed alone with two healthy ones"}
}

func slowLinks(message string) text {
	return text{
		message:  message,
		evidence: []string{"confirmed twice, with nothing else running"},
		next:     "Check the path between the two: routes, switch ports and the links of a trunk.",
	}
}

func (w wording) unconfirmed(f claim.Finding, cause verdict.Unconfirmed) text {
	trouble := "looked slow"
	if f.Check == claim.CheckLoss {
		trouble = "lost small messages"
	}
	return text{
		message: fmt.Sprintf("%s of %s %s, and no retest has confirmed or cleared that.",
			words.Count(len(cause.Edges), "link"), notation.Compress(f.Suspects), trouble),
		evidence: examples(cause.Edges, w.linkDescriber(f.Check)),
		next:     "Run 'commbench accept' to its end on these and a few other hosts, with the same limits.",
	}
}

// linkDescriber returns the function that gives a link's figures for a check.
func (w wording) linkDescriber(check claim.Check) func(graph.Edge) string {
	switch check {
	case claim.CheckLatency:
		return w.linkLatency
	case claim.CheckLoss:
		return w.linkLoss
	}
	return w.linkBandwidth
}

func (w wording) linkBandwidth(e graph.Edge) string {
	mbPerS := w.Survey.MBPerS(e)
	phrase := fmt.Sprintf("%s carries %s MB/s, against a typical %s",
		w.nameEdge(e), words.Number(mbPerS), w.typicalBandwidth())
	if mbPerS < w.Limits.MinMBPerS {
		phrase += " and a limit of " + words.Number(w.Limits.MinMBPerS)
	}
	return phrase
}

func (w wording) linkLatency(e graph.Edge) string {
	phrase := fmt.Sprintf("the latency between %s is %s, against a typical %s",
		w.namePair(e), words.Duration(w.Survey.LatencyUs(e)), w.typicalLatency())
	if w.Limits.MaxLatencyUs > 0 {
		phrase += " and a limit of " + words.Duration(w.Limits.MaxLatencyUs)
	}
	return phrase
}
