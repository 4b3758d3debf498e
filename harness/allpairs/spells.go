package allpairs

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const (
	// A pair had a slow spell if one pass of a soak took spellFactor times as long as its quickest.
	spellFactor = 2
	// Below leastSteadyBytes, a healthy pair's time can jump that far as the scheduler moves its ranks.
	leastSteadyBytes = 64 << 10
)

// slowSpells returns the slowest pass of each pair between hosts that was at times far slower than at others.
func slowSpells(run *results.Run) (slow []pair) {
	if !isSoak(run) {
		return nil
	}
	type key struct {
		src, dst int
		bytes    int64
	}
	type extremes struct{ quickest, slowest pair }
	var order []key
	seen := map[key]extremes{}
	for p := range pairsOf(run) {
		if p.round.Bytes < leastSteadyBytes || p.locality() == results.IntraNode {
			continue
		}
		k := key{p.src, p.dst, p.round.Bytes}
		known, isKnown := seen[k]
		if !isKnown {
			order = append(order, k)
			known = extremes{p, p}
		}
		if p.us < known.quickest.us {
			known.quickest = p
		}
		if p.us > known.slowest.us {
			known.slowest = p
		}
		seen[k] = known
	}
	for _, k := range order {
		if seen[k].slowest.us >= spellFactor*seen[k].quickest.us {
			slow = append(slow, seen[k].slowest)
		}
	}
	return slow
}

// isSoak reports whether the first round was made again, which spares a single pass the memory for all its pairs.
func isSoak(run *results.Run) bool {
	var first *results.Measurement
	for _, round := range surveyRounds(run) {
		if first == nil {
			first = round
			continue
		}
		isSame := round.Kernel == first.Kernel && round.Bytes == first.Bytes
		if isSame && slices.Equal(round.Src, first.Src) && slices.Equal(round.Dst, first.Dst) {
			return true
		}
	}
	return false
}

// spellFinding only suspects, since a soak meets each pair too seldom to retest it while the spell lasts.
func spellFinding(slow []pair) report.Finding {
	hostsOf := func(p pair) []string { return results.HostsOf(p.start, []int{p.src, p.dst}) }
	common := hostsOf(slow[0])
	for _, p := range slow {
		common = slices.DeleteFunc(common, func(name string) bool { return !slices.Contains(hostsOf(p), name) })
	}
	byTime := func(a, b pair) int { return cmp.Compare(a.round.Ended.UnixNano(), b.round.Ended.UnixNano()) }
	f := report.Finding{
		Kind:     report.SlowLink,
		Severity: report.SeverityWarn,
		Suspects: common,
		From:     slices.MinFunc(slow, byTime).round.Ended,
		To:       slices.MaxFunc(slow, byTime).round.Ended,
		Next:     "Run 'commbench accept --duration', which watches every host all the time and retests it at once.",
	}
	f.Message = fmt.Sprintf("%s of the soak took at least twice as long as the same pair did at other times, "+
		"between %s and %s UTC.", words.Count(len(slow), "measurement"),
		f.From.Format(time.DateTime), f.To.Format(time.DateTime))
	if len(common) > 0 {
		f.Evidence = []string{"all of them were with " + words.Names(common)}
	}
	return f
}
