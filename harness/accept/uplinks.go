package accept

import (
	"fmt"
	"strings"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/verdict"
	"commbench/results/words"
)

func (w wording) describeUplinks(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.Tiers:
		tiers := fmt.Sprintf("the fabric has tiers: %s MB/s within the groups %s, and %s between them.",
			w.typicalBandwidth(), words.List(cause.Groups, w.nameGroup), words.Number(cause.BetweenMBPerS))
		return text{message: tiers + " Each link was compared only with links of the same tier."}
	case verdict.SlowIsland:
		return text{
			message: fmt.Sprintf(
				"%s are behind a slow uplink: they reach the other hosts at %s MB/s, against %s among themselves.",
				w.nameGroup(cause.Group), words.Number(cause.MBPerS), w.typicalBandwidth()),
			evidence: []string{"confirmed with nothing else running"},
			next:     "Check the uplink of the switch that they share.",
		}
	case verdict.SharedUplink:
		return w.sharedUplink(cause)
	case verdict.SlowBottleneck:
		return w.slowBottleneck(cause)
	case verdict.SlowUplink:
		return w.slowUplink(cause)
	}
	return text{}
}

func (w wording) sharedUplink(cause verdict.SharedUplink) text {
	streams := "streams between " + w.nameHosts(cause.Hosts) + " and the other hosts"
	return text{
		message: fmt.Sprintf("%s slow each other down: together they get about %s MB/s, and each alone %s.",
			streams, words.Number(cause.MBPerS), w.typicalBandwidth()),
		next: "They seem to share an uplink, which may be by design. " +
			"Give --topology, so that each uplink is compared with the others.",
	}
}

func (w wording) slowBottleneck(cause verdict.SlowBottleneck) text {
	rates := fmt.Sprintf("%s MB/s out and %s MB/s in",
		words.Number(cause.Loads[blame.Sending]), words.Number(cause.Loads[blame.Receiving]))
	return text{
		message: fmt.Sprintf(
			"%s are behind a slow uplink: under load they carry %s, against %s for as many other hosts.",
			w.nameHosts(cause.Hosts), rates, words.Number(cause.PeersMBPerS)),
		evidence: []string{"their streams to other hosts slowed each other down; confirmed with nothing else running"},
		next: "Check the uplink of the switch that they share. " +
			"If they have less by design, give --topology, so that each switch is compared with the others.",
	}
}

var uplinkDirections = map[blame.Direction]string{blame.Sending: "out", blame.Receiving: "in"}

func (w wording) slowUplink(cause verdict.SlowUplink) text {
	var rates []string
	for _, direction := range cause.Directions {
		rates = append(rates, words.Number(cause.Loads[direction].MBPerS)+" MB/s "+uplinkDirections[direction])
	}
	standard := "the other groups' " + words.Number(cause.TypicalMBPerS)
	if cause.BelowLimit {
		standard = "the " + words.Number(w.Limits.MinUplinkMBPerS) + " demanded"
	}
	return text{
		message: fmt.Sprintf("the uplink of %s is slow: under load it carries %s, against %s.",
			w.nameGroup(cause.Group), strings.Join(rates, " and "), standard),
		evidence: []string{"confirmed against the healthiest other group, with nothing else running"},
		next:     "Check that switch's uplink cables, their speed, and that every link of the trunk is up.",
	}
}
