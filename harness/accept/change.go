package accept

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/change"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/notation"
	"commbench/harness/stats"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

const checkChanges = "Check what has changed there since: cable, port, firmware, driver and power settings."

func (w wording) describeChange(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case change.SlowerHost:
		return slowerHost(f.Hosts[0], cause)
	case change.SlowerTogether:
		return text{
			message: fmt.Sprintf("%s have all degraded, to %s of their earlier bandwidth or less.",
				notation.Compress(f.Suspects), words.Percent(cause.Share)),
			evidence: []string{"they met no host that has kept its speed, so some of them may be healthy"},
			next:     "Look first for what they share: a switch, a setting, a driver.",
		}
	case change.SlowerLinks:
		return w.slowerLinks(cause)
	case change.LaterHost:
		return text{
			message: fmt.Sprintf("the latency of %s has risen from %s to %s.",
				f.Hosts[0], words.Duration(float64(cause.Then.LatencyUs)), words.Duration(cause.LatencyUs)),
			evidence: []string{"it rose with every partner, and far more than between the other hosts"},
			next:     "Check its power saving, interrupt coalescing and firmware, and what else runs on it.",
		}
	case change.WorsePort:
		return text{
			message: fmt.Sprintf("port %s of %s is %s. In the baseline it was %s.",
				f.Port, f.Hosts[0], portState(cause.Now), portState(cause.Then)),
			next: checkChanges,
		}
	}
	return text{}
}

// portState completes the words "the port is".
func portState(port results.Port) string {
	switch {
	case port.Name == "":
		return "missing"
	case port.Down:
		return "down"
	}
	state := []string{"active"}
	if port.Mbit > 0 {
		state[0] += fmt.Sprintf(" at %d Mbit/s", port.Mbit)
	}
	if port.MTU > 0 {
		state = append(state, fmt.Sprint("MTU ", port.MTU))
	}
	if port.PCIe.Lanes > 0 {
		state = append(state, ports.PCIeName(port))
	}
	return strings.Join(state, ", ")
}

func slowerHost(name string, cause change.SlowerHost) text {
	var rates []string
	for _, direction := range cause.Directions {
		rates = append(rates, fmt.Sprintf("%s at %s MB/s, %s of its earlier %s", directionVerbs[direction],
			words.Number(cause.Now[direction].Best), words.Percent(cause.Share(direction)),
			words.Number(float64(cause.Then.BestMBPerS[direction]))))
	}
	partners := words.Count(cause.Now[cause.Directions[0]].Partners, "partner")
	return text{
		message:  fmt.Sprintf("%s has degraded: it %s.", name, strings.Join(rates, ", and ")),
		evidence: []string{"that is its best with any of " + partners + ", and not all of those have degraded"},
		next:     checkChanges,
	}
}

func (w wording) slowerLinks(cause change.SlowerLinks) text {
	names := words.List(cause.Links, func(l change.Link) string { return w.nameEdge(l.Edge) })
	t := text{
		message: fmt.Sprintf("%s degraded, and their hosts did not: %s.", words.Count(len(cause.Links), "link"), names),
		evidence: examples(cause.Links, func(l change.Link) string {
			return fmt.Sprintf("%s carries %s MB/s, %s of its earlier %s", w.nameEdge(l.Edge),
				words.Number(l.MBPerS), words.Percent(l.Share()), words.Number(float64(l.Then.MBPerS)))
		}),
		next: "Check the paths between them: routes, switch ports and the links of a trunk.",
	}
	if !cause.Confirmed {
		t.message = fmt.Sprintf("%s looked slower than before, and no retest has confirmed or cleared that: %s.",
			words.Count(len(cause.Links), "link"), names)
		t.next = "Run 'commbench accept --baseline' on these and a few other hosts."
	}
	return t
}

// changePercent is a cell that says by how much a figure has risen.
func changePercent(then float32, now float64) any {
	if then == 0 || now == 0 {
		return nil
	}
	const tenths = 10
	return float64(int(math.Round(100*tenths*(now/float64(then)-1)))) / tenths
}

func (w wording) changeHeadline() []string {
	if w.Changes == nil || w.Changes.Hosts == nil {
		return nil
	}
	var shares []float64
	for _, h := range w.Changes.Hosts {
		shares = append(shares, h.Share(blame.Sending), h.Share(blame.Receiving))
	}
	return []string{fmt.Sprintf("Against the baseline of %s, a typical host has %s of its bandwidth, and the worst %s.",
		w.run.Header.Acceptance.Baseline.Started.Format(time.DateOnly),
		words.Percent(stats.Median(shares)), words.Percent(slices.Min(shares)))}
}

func (w wording) changeSections() []report.Section {
	if w.Changes == nil || w.Changes.Hosts == nil {
		return nil
	}
	sections := []report.Section{w.hostChanges()}
	if w.Changes.Links != nil {
		const highIsBad = false
		heat := report.NewHeatmap("Bandwidth against the baseline", "%", w.Survey.Hosts, highIsBad)
		for _, l := range w.Changes.Links {
			heat.Worsen(l.Src, l.Dst, float32(100*l.Share()))
		}
		sections = append(sections, report.Section{Title: heat.Title, Heat: report.FitScale(heat)})
	}
	return sections
}

func (w wording) hostChanges() report.Section {
	type host = *change.Host
	columns := []report.Column[host]{{Name: "host", Cell: func(h host) any { return w.Survey.Hosts[h.Number] }}}
	for _, direction := range blame.Directions {
		verb := directionVerbs[direction]
		columns = append(columns,
			report.Column[host]{Name: verb + " MB/s", Cell: func(h host) any { return h.Now[direction].Best }},
			report.Column[host]{Name: verb + " change %", Cell: func(h host) any {
				return changePercent(h.Then.BestMBPerS[direction], h.Now[direction].Best)
			}})
	}
	columns = append(columns,
		report.Column[host]{Name: "latency us", Cell: func(h host) any { return h.LatencyUs }},
		report.Column[host]{Name: "latency change %", Cell: func(h host) any {
			return changePercent(h.Then.LatencyUs, h.LatencyUs)
		}})
	listed, notes := worstOf(w.Changes.Hosts, "hosts", func(h host) float64 {
		return -min(h.Share(blame.Sending), h.Share(blame.Receiving))
	})
	return report.Section{
		Title:   "Each host against the baseline",
		Table:   report.TableOf(columns, slices.Values(listed)),
		Notes:   notes,
		Answers: true,
	}
}

// changeColumns follow those of linkTable. They are empty for a link that the baseline lacks.
func changeColumns(changes *change.Changes) []report.Column[graph.Edge] {
	column := func(name string, cell func(change.Link) any) report.Column[graph.Edge] {
		return report.Column[graph.Edge]{Name: name, Cell: func(e graph.Edge) any {
			if link, found := changes.LinkOf(e); found {
				return cell(link)
			}
			return nil
		}}
	}
	return []report.Column[graph.Edge]{
		column("baseline_latency_us", func(l change.Link) any { return positiveCell(float64(l.Then.LatencyUs)) }),
		column("baseline_mb_per_s", func(l change.Link) any { return float64(l.Then.MBPerS) }),
		column("latency_change_percent", func(l change.Link) any {
			return changePercent(l.Then.LatencyUs, l.LatencyUs)
		}),
		column("bandwidth_change_percent", func(l change.Link) any { return changePercent(l.Then.MBPerS, l.MBPerS) }),
	}
}
