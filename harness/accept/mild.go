package accept

import (
	"fmt"
	"strings"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/mild"
	"commbench/harness/stats"
	"commbench/results/words"
)

func (w wording) describeMild(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case mild.SlowHost:
		return mildlySlowHost(f, cause)
	case mild.NoisyHost:
		return text{
			message: fmt.Sprintf("%s is noisy: it delays a small allreduce for %s of the time, against its peers' %s.",
				f.Hosts[0], words.Percent(1-stats.Median(cause.Own)), words.Percent(1-stats.Median(cause.Controls))),
			evidence: []string{trialsOf(cause.Suspect), "every rank of a collective waits for such a delay"},
			next:     "Look for what else runs there: daemons, monitoring, a job's leftovers, and interrupts.",
		}
	}
	return text{}
}

func mildlySlowHost(f claim.Finding, cause mild.SlowHost) text {
	var rates []string
	for _, slow := range cause.Directions {
		verb := directionVerbs[blame.Direction(slow.Ability)]
		rates = append(rates, fmt.Sprintf("%s at %s MB/s", verb, words.Number(stats.Median(slow.Own))))
	}
	worst := cause.Directions[0]
	t := text{
		message: fmt.Sprintf("%s %s, %s of its peers' %s.", f.Hosts[0], strings.Join(rates, " and "),
			words.Percent(worst.Share()), words.Number(stats.Median(worst.Controls))),
		evidence: []string{trialsOf(worst)},
		next:     "Check its cable and port, its PCIe link and memory, and its power settings.",
	}
	if !f.Fails() {
		t.evidence = append(t.evidence, "a host fails if it is about 10% slow")
	}
	return t
}

func trialsOf(suspect *mild.Suspect) string {
	return fmt.Sprintf("in %d trials, it took turns with a healthy host at the same partner", len(suspect.Own))
}
