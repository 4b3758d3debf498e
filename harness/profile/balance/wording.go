package balance

import (
	"fmt"
	"slices"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// Report adds the ranks that the others wait for. The steady part gives a finding, and the other parts a sentence.
// It adds nothing for a balanced run. Each text starts with the prefix.
func Report(r *report.Report, p *results.Profile, prefix string) {
	if !p.Timed || p.Mixed || len(p.Seen) < 2 {
		return
	}
	isThreaded := func(rank results.RankProfile) bool { return rank.Slices != nil && rank.Slices.Threaded }
	if slices.ContainsFunc(p.Seen, isThreaded) {
		r.Untested = append(r.Untested, prefix+"the balance of the ranks, since several threads of a rank call MPI")
		return
	}
	for _, im := range judge(p) {
		if im.part.Phase == Steady {
			r.Findings = append(r.Findings, findingOf(&im, prefix))
		} else {
			r.Conclusions = append(r.Conclusions, prefix+describeEdge(&im))
		}
	}
}

func findingOf(im *imbalance, prefix string) report.Finding {
	finding := report.Finding{
		Kind:     report.Imbalance,
		Severity: report.SeverityWarn,
		Message:  prefix + describeDelay(im) + " " + describeGain(im),
		Evidence: []string{describeTimes(im), describeCause(im)},
		Next:     adviseOn(im),
	}
	for _, rank := range im.late {
		finding.Ranks = append(finding.Ranks, rank.Rank)
	}
	if im.cause.isOfHost() {
		// One run cannot confirm a host, since the rank was never tried on another.
		finding.Suspects = []string{im.late[0].Host}
	}
	if len(im.relays) > 0 {
		const relayed = "Some ranks wait for others, but that is the same delay, passed on by "
		finding.Evidence = append(finding.Evidence, relayed+words.NameRanks(im.relays, nil)+".")
	}
	return finding
}

func nameLate(im *imbalance) string {
	return words.List(im.late, func(rank *results.RankProfile) string {
		return fmt.Sprintf("rank %d on %s", rank.Rank, rank.Host)
	})
}

func describeDelay(im *imbalance) string {
	verb, them := "computes", "it"
	if len(im.late) > 1 {
		verb, them = "compute up to", "them"
	}
	return fmt.Sprintf("%s %s %s the others; they wait for %s%s.",
		nameLate(im), verb, describeFactor(im), them, describeWaits(im.waits))
}

func describeFactor(im *imbalance) string {
	// Beyond this factor the others hardly compute, and the factor is mostly chance.
	const largestFactor = 50
	const twice = 2
	const digits = 2
	factor := im.worstSeconds / im.typicalSeconds
	switch {
	case factor > largestFactor:
		return words.Seconds(im.delaySeconds()) + " longer than"
	case factor >= twice:
		return words.Rounded(factor, digits) + " times as long as"
	}
	return words.Percent(factor-1) + " longer than"
}

func describeWaits(waits []call) string {
	var places []string
	for _, w := range waits {
		place := " in " + w.function
		if w.site != "" {
			place += " at " + w.site
		}
		places = append(places, place)
	}
	return strings.Join(places, " and")
}

func describeGain(im *imbalance) string {
	cure := "Balance"
	if im.cause.isOfHost() {
		cure = "Curing that"
	}
	whole := "the run"
	if im.part.From > 0 {
		whole = "the steady part"
	}
	share := words.Percent(im.gainSeconds / im.part.Seconds)
	return fmt.Sprintf("%s would gain up to %s, %s of %s.", cure, words.Seconds(im.gainSeconds), share, whole)
}

func describeTimes(im *imbalance) string {
	text := fmt.Sprintf("Rank %d is outside MPI for %s of %s, and the typical rank for %s.",
		im.late[0].Rank, words.Seconds(im.worstSeconds), words.Seconds(im.part.Seconds),
		words.Seconds(im.typicalSeconds))
	if im.part.From > 0 {
		text += " That leaves out the first " + words.Seconds(im.part.From) + ", which is start-up."
	}
	return text
}

// describeProcessor is for a rank whose processor does not explain its delay.
func describeProcessor(c cause) string {
	switch {
	case c.asleepShare >= mostlyAsleepShare:
		return fmt.Sprintf("It sleeps or waits for files in %s of that time, so its processor is not the cause.",
			words.Percent(c.asleepShare))
	case c.probeFactor >= 1+slowProbeShare:
		return fmt.Sprintf("Its processor takes %s longer for the same arithmetic, which is not the whole cause.",
			words.Percent(c.probeFactor-1))
	}
	return "Its processor is as fast as the others at a fixed piece of arithmetic."
}

func describeCause(im *imbalance) string {
	c, host := im.cause, im.late[0].Host
	processor := describeProcessor(c)
	switch c.reason {
	case sharedCore:
		return fmt.Sprintf("It is slowed by its host: for %s of that time, something else on %s has its core.",
			words.Percent(c.preemptedShare), host)
	case slowProcessor:
		return fmt.Sprintf("It is slowed by its host: its processor on %s takes %s longer for the same arithmetic.",
			host, words.Percent(c.probeFactor-1))
	case wholeHost:
		return fmt.Sprintf("All %d ranks on %s are slow, which points to the host's memory or disk, "+
			"unless just those ranks have more work. %s", c.ranksOnHost, host, processor)
	case moreWork:
		return fmt.Sprintf("It has more work, since other ranks on %s keep pace. %s", host, processor)
	case workOrMemory:
		return fmt.Sprintf("It has more work, unless the memory or disk of %s is slow. %s", host, processor)
	default:
		return "This profile cannot tell more work from a slow host."
	}
}

func adviseOn(im *imbalance) string {
	rank, host := im.late[0].Rank, im.late[0].Host
	switch im.cause.reason {
	case sharedCore:
		return fmt.Sprintf("Look on %s for another process, a CPU quota, or ranks that are bound to one core.", host)
	case slowProcessor:
		return fmt.Sprintf("Check the processor's model, clock rate and cooling on %s, "+
			"and what else runs on the core's other hardware threads.", host)
	case moreWork:
		return fmt.Sprintf("Move work from rank %d to the others. A faster network would not remove this wait.", rank)
	default:
		return fmt.Sprintf("Run again with the hosts in another order. If rank %d stays late, give it less work. "+
			"If the delay stays on %s, check that host.", rank, host)
	}
}

// describeEdge tells of a start-up or an ending.
func describeEdge(im *imbalance) string {
	return fmt.Sprintf("In the %s, which takes %s, the others wait %s for %s%s. That is not part of the main loop.",
		im.part.Phase, words.Seconds(im.part.Seconds), words.Seconds(im.delaySeconds()),
		nameLate(im), describeWaits(im.waits))
}
