package accept

import (
	"fmt"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/reach"
	"commbench/harness/accept/verdict"
	"commbench/harness/contact"
	"commbench/harness/notation"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/words"
)

func (w wording) describeContact(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.DeadHost:
		return text{
			message:  f.Hosts[0] + " is dead or unreachable.",
			evidence: []string{"nothing can be started on it, while other hosts answer"},
			next:     "Check its power, its management link and its name, and that ssh or slurmd runs there.",
		}
	case verdict.NoContact:
		return w.noContact(cause.Cut)
	case verdict.BlackHole:
		return w.blackHole(cause.Cut)
	case verdict.Crawling:
		return w.crawling(cause.Cut)
	case verdict.Stalling:
		return w.stalling(cause.Cut)
	case verdict.DuplicateAddress:
		return duplicateAddress(cause.DuplicateAddress)
	case verdict.Recovered:
		pairs := words.List(cause.Pairs, w.namePair)
		return text{
			message: "first contact failed once, and worked on a second try, between " + pairs + ".",
			next:    "Run again. If it recurs, look for a flapping link.",
		}
	case verdict.BrokenLaunch:
		return brokenLaunch(cause)
	}
	return text{}
}

// sidesOf names the hosts on the two sides of a cut.
func (w wording) sidesOf(cut reach.Cut) (near, far string) {
	if cut.Link {
		return w.Survey.Hosts[cut.Hosts[0]], w.Survey.Hosts[cut.Hosts[1]]
	}
	return w.nameHosts(cut.Hosts), "the other hosts"
}

func failedContacts(cut reach.Cut) string {
	return fmt.Sprintf("first contact failed for %s, in up to %s",
		words.Count(cut.Pairs, "pair"), words.Count(cut.Launches, "launch"))
}

func (w wording) noContact(cut reach.Cut) text {
	near, far := w.sidesOf(cut)
	t := text{
		message:  fmt.Sprintf("%s cannot reach %s.", near, far) + w.twoHostsCaveat(),
		evidence: []string{failedContacts(cut)},
	}
	switch {
	case cut.Link:
		t.next = "Check the switches, routes and firewall rules between the two."
	case len(cut.Hosts) == 1:
		t.next = "Check its cable, switch port, routes and firewall."
	default:
		t.next = "They reach each other: check the uplink of the switch that they share."
	}
	return t
}

func (w wording) blackHole(cut reach.Cut) text {
	near, far := w.sidesOf(cut)
	t := text{
		message:  fmt.Sprintf("%s is behind an MTU black hole from %s: ", near, far),
		evidence: []string{failedContacts(cut)},
		next:     "Set the same MTU on the interfaces and on every switch port between them.",
	}
	if cut.Passed <= results.FirstContactBytes {
		t.message += fmt.Sprintf("%d bytes pass, and a larger message vanishes. ", cut.Passed)
		t.message += "No size in between was tried, so the link could also be very slow or lossy."
	} else {
		t.message += fmt.Sprintf("the largest message that passes is %d bytes, and larger ones vanish.", cut.Passed)
		t.evidence = append(t.evidence, "that size is MPI's payload; the packet has about 100 bytes of headers more")
	}
	t.message += w.twoHostsCaveat()
	return t
}

func (w wording) crawling(cut reach.Cut) text {
	detail := fmt.Sprintf(", which is %s each way, at a steady rate", words.Volume(cut.Bytes))
	return w.degraded(cut, "is far too slow to be measured.", detail)
}

func (w wording) stalling(cut reach.Cut) text {
	stalled := fmt.Sprintf("; %d of them stalled", cut.Stalls)
	if cut.Resent > 0 {
		return w.degraded(cut, "loses too many packets to be measured.", stalled+", and packets were resent")
	}
	trouble := "stalls too often to be measured. " + lossOrPauses
	return w.degraded(cut, trouble, stalled+", and no known counter showed a packet resent")
}

// degraded describes a host, a group or a link that cannot be measured at all.
// trouble completes the message, and detail completes the first line of evidence.
func (w wording) degraded(cut reach.Cut, trouble, detail string) text {
	near, far := w.sidesOf(cut)
	subject := "the path between " + near + " and " + far
	var t text
	switch {
	case cut.Link:
		t.next = "Check the switch ports on that path: their speed and their error counters."
	case len(cut.Hosts) == 1:
		subject = near
		t.next = "Check its cable, transceiver and switch port, their negotiated speed and their error counters."
	default:
		t.next = "They reach each other well: check the uplink of the switch that they share, and its error counters."
	}
	t.message = subject + " " + trouble + w.twoHostsCaveat()
	elapsed := words.Duration(float64(cut.ElapsedNs) / 1e3)
	progress := fmt.Sprintf("%s got through only %s of small messages in %s",
		words.Count(cut.Pairs, "pair"), words.Count(cut.Trips, "round trip"), elapsed)
	t.evidence = []string{progress + detail}
	if !cut.Link {
		t.evidence = append(t.evidence,
			"that was a second look, in a launch of its own, in which the other hosts did well")
	}
	return t
}

func duplicateAddress(duplicate *results.DuplicateAddress) text {
	return text{
		message: fmt.Sprintf("%s all have the address %s on %s, so MPI reaches its own host when it dials another.",
			notation.Compress(duplicate.Hosts), duplicate.Address, duplicate.Interface),
		evidence: []string{"first contact failed between every two of them, though the launcher reaches them all"},
		next:     contact.Remedy(duplicate) + ".",
	}
}

func brokenLaunch(cause verdict.BrokenLaunch) text {
	f := runinfo.FaultFinding(cause.Launch, cause.Fault)
	t := text{message: f.Message, evidence: f.Evidence, next: f.Next}
	if cause.Restarted {
		t.message = "one launch broke off, and the ranks were started again: " + t.message
	}
	return t
}
