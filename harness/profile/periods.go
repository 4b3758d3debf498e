package profile

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"commbench/results"
)

// A period is a stretch of time in which one job ran, or several that overlap.
type period struct {
	start, end time.Time
	worlds     []*world
}

// period is the time for which a world's longest-running rank ran, by this host's clock.
func (w *world) period() period {
	bySeconds := func(a, b *member) int { return cmp.Compare(a.Seconds, b.Seconds) }
	longest := slices.MaxFunc(slices.Collect(maps.Values(w.members)), bySeconds)
	length := time.Duration(longest.Seconds * float64(time.Second))
	return period{start: longest.heard.Add(-length), end: longest.heard, worlds: []*world{w}}
}

// periodsOf joins the jobs that overlap, since their ranks all read the same interface counters.
func periodsOf(worlds []*world) []period {
	var each []period
	for _, w := range worlds {
		each = append(each, w.period())
	}
	slices.SortFunc(each, func(a, b period) int { return a.start.Compare(b.start) })

	var joined []period
	for _, next := range each {
		last := len(joined) - 1
		if last < 0 || next.start.After(joined[last].end) {
			joined = append(joined, next)
		} else {
			joined[last].join(next)
		}
	}
	return joined
}

// join takes in a period that starts within this one.
func (p *period) join(other period) {
	p.worlds = append(p.worlds, other.worlds...)
	if other.end.After(p.end) {
		p.end = other.end
	}
}

// sentByHost returns what each host's interfaces sent. Of the ranks that read one counter, the largest rise counts.
func (p *period) sentByHost() map[string]results.Counters {
	sent := map[string]results.Counters{}
	for _, w := range p.worlds {
		for _, m := range w.members {
			if sent[m.Host] == nil {
				sent[m.Host] = results.Counters{}
			}
			for port, bytes := range m.Interfaces {
				sent[m.Host][port] = max(sent[m.Host][port], bytes)
			}
		}
	}
	return sent
}

// addPeriods gives a profile its running time, and each of its ranks what the rank's host sent.
func addPeriods(p *results.Profile, periods []period) {
	sent := map[string]results.Counters{}
	for _, period := range periods {
		p.Seconds += period.end.Sub(period.start).Seconds()
		for host, counters := range period.sentByHost() {
			sent[host] = sent[host].Plus(counters)
		}
	}
	for i := range p.Seen {
		p.Seen[i].Interfaces = sent[p.Seen[i].Host]
	}
}
