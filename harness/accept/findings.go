package accept

import (
	"fmt"
	"strings"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/contract"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/verdict"
	"commbench/harness/accept/watch"
	"commbench/harness/notation"
	"commbench/results/report"
)

// mostExamples is how many cases a finding lists as its evidence.
const mostExamples = 3

// A text is what a finding says: what was seen, the evidence, and what to do next.
type text struct {
	message  string
	evidence []string
	next     string
}

func (w wording) finding(f claim.Finding) report.Finding {
	t := w.describe(f)
	if f.Because != nil {
		cause := w.describe(*f.Because)
		t.evidence = append(t.evidence, "the likely cause is that "+strings.TrimSuffix(cause.message, "."))
		t.next = cause.next
	}
	if _, isSpell := f.Cause.(watch.Spells); !isSpell && !f.From.IsZero() {
		t.evidence = append(t.evidence, "that happened "+window(f.From, f.To))
	}
	return report.Finding{
		From:     f.From,
		To:       f.To,
		Kind:     f.Kind,
		Severity: f.Severity,
		Hosts:    f.Hosts,
		Suspects: f.Suspects,
		Port:     f.Port,
		Cables:   f.Cables,
		Message:  t.message,
		Evidence: t.evidence,
		Next:     t.next,
	}
}

// describe asks each topic in turn. A topic returns no message for a cause that belongs to another.
func (w wording) describe(f claim.Finding) text {
	topics := []func(claim.Finding) text{
		w.describeContact, w.describePorts, w.describeSpeed, w.describeUplinks, w.describeLoss,
		w.describeCables, w.describeMild, w.describeChange, w.describeBurnIn, w.describeOneHost, w.describeOthers,
	}
	for _, topic := range topics {
		if t := topic(f); t.message != "" {
			return t
		}
	}
	return text{}
}

func (w wording) describeOthers(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.MostHosts:
		return w.mostHosts(f, cause)
	case verdict.Unconfirmed:
		return w.unconfirmed(f, cause)
	case verdict.TroubleUnderLoad:
		return w.troubleUnderLoad(f, cause)
	case verdict.WrongData:
		return wrongData(f, cause)
	case contract.Missed:
		return w.missedLimit(f, cause)
	}
	return text{}
}

var whatMostHostsDo = map[claim.Check]string{
	claim.CheckBandwidth: "are slower than the best",
	claim.CheckLatency:   "have a higher latency than the best",
	claim.CheckLoss:      "lose packets when idle",
}

func (w wording) mostHosts(f claim.Finding, cause verdict.MostHosts) text {
	return text{
		message:  fmt.Sprintf("most hosts %s: %s.", whatMostHostsDo[f.Check], notation.Compress(f.Suspects)),
		evidence: examples(cause.Findings, func(one claim.Finding) string { return w.describe(one).message }),
		next:     "Look first for what they share: a switch, a setting, a driver.",
	}
}

func wrongData(f claim.Finding, cause verdict.WrongData) text {
	where := notation.Compress(f.Suspects)
	if f.Hosts != nil {
		where = f.Hosts[0] + ", with several partners"
	}
	return text{
		message: "data arrived wrong, to or from " + where + ".",
		evidence: examples(cause.Cases, func(c verdict.WrongMessage) string {
			return c.Fault.Message + " (" + notation.Compress(c.Hosts) + ")"
		}),
		next: "Run no job there. Try another transport or MPI build, to tell software from a bad adapter or memory.",
	}
}

// examples describes the first few of some cases.
func examples[T any](cases []T, describe func(T) string) []string {
	var lines []string
	for _, c := range cases[:min(len(cases), mostExamples)] {
		lines = append(lines, describe(c))
	}
	return lines
}

// twoHostsCaveat is a sentence to add to a finding on a link, where there is no third host to compare with.
func (w wording) twoHostsCaveat() string {
	if len(w.Survey.Hosts) != 2 {
		return ""
	}
	return " With two hosts, commbench cannot tell which of them, or the path between them, is at fault. " +
		"Add a third host."
}

func (w wording) nameEdge(e graph.Edge) string {
	return w.Survey.Hosts[e.Src] + " to " + w.Survey.Hosts[e.Dst]
}

func (w wording) namePair(e graph.Edge) string {
	return w.Survey.Hosts[e.Src] + " and " + w.Survey.Hosts[e.Dst]
}

func (w wording) nameHosts(hosts []int) string { return notation.Compress(w.Survey.Names(hosts...)) }

func (w wording) nameGroup(group graph.Group) string {
	return nameSwitch(group.Name, w.Survey.Names(group.Hosts...))
}

// nameSwitch names a group of hosts, and their switch if it has a name.
func nameSwitch(name string, hosts []string) string {
	if name == "" {
		return notation.Compress(hosts)
	}
	return "switch " + name + " with " + notation.Compress(hosts)
}
